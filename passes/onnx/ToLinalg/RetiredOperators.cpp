//===- RetiredOperators.cpp - Operators that ONNX has dropped -------------===//

#include "passes/lowering/Builders/Elementwise.h"
#include "passes/lowering/Builders/Shapes.h"
#include "passes/lowering/Builders/Split.h"
#include "passes/lowering/Core/Checks.h"
#include "passes/onnx/ToLinalg/MLOperands.h"
#include "passes/onnx/ToLinalg/Operators.h"
#include "passes/onnx/ToLinalg/Windows.h"

using namespace mlir;
using namespace mlird::lowering;

namespace mlird::onnx {

static Tensors lowerAffine(Emitter &b, Node &node) {
  double alpha = node.getFloat("alpha", 1), beta = node.getFloat("beta", 0);
  return mapWidened(b, node.input(0),
                    [&](ArrayRef<Scalar> e) { return e[0] * alpha + beta; });
}

static Tensor getImages(Emitter &b, Node &node) {
  Tensor x = node.input(0);
  b.require(x.getRank() == 4, "expected rank 4, but got rank {0}", x.getRank());
  return x;
}

static Tensors lowerImageScaler(Emitter &b, Node &node) {
  Tensor x = getImages(b, node);
  double scale = node.getFloat("scale", 1);
  Tensors operands = {x};
  if (DenseElementsAttr bias = ml::getVector(b, node, "bias"))
    operands.push_back(
        reshape(b,
                convert(b, requireShape(b, constant(b, bias), x.dim(1)),
                        x.getElementType()),
                {x.dim(1), 1, 1}));
  return mapWidened(b, operands, [&](ArrayRef<Scalar> e) {
    return e.size() == 1 ? e[0] * scale : e[0] * scale + e[1];
  });
}

/// `border` is left, top, right and bottom. `scale` is the result's height and
/// width, and replaces the last two.
static Tensors lowerCrop(Emitter &b, Node &node) {
  Tensor x = getImages(b, node);
  SmallVector<int64_t> border = getAmounts(b, node, "border", 4);
  SmallVector<int64_t> sizes = getAmounts(b, node, "scale", 2);
  for (int64_t side : {0, 1}) {
    Dim start = border[1 - side], room = x.dim(2 + side) - start;
    Dim size =
        node.getInts("scale") ? Dim(sizes[side]) : room - border[3 - side];
    if (!requireShowing(b, (room >= 0) & (size >= 0) & (size <= room),
                        "the crop does not fit the shape {0}",
                        {node.input(0).getShape()}))
      return {b.placeholder()};
    x = sliceAxis(b, x, 2 + side, start, size);
  }
  return {x};
}

void addRetiredOperators(FrontEnd &frontEnd) {
  frontEnd.addOperators({
      {"onnx.Affine", lowerAffine},
      {"onnx.Crop", lowerCrop},
      {"onnx.ImageScaler", lowerImageScaler},
  });
}

} // namespace mlird::onnx
