//===- ResizeOperators.cpp - Resizing images ------------------------------===//

#include "passes/lowering/Builders/Elementwise.h"
#include "passes/lowering/Builders/Resize.h"
#include "passes/lowering/TFCommon/Operators.h"
#include "passes/tf/ToLinalg/Attributes.h"
#include "passes/tf/ToLinalg/Operators.h"

using namespace mlir;
using namespace mlird::lowering;
using namespace mlird::lowering::tfcommon;

namespace mlird::tf {

using Kind = Kernel::Kind;

static Lowering resizing(Kind kind) {
  return [=](Emitter &b, Node &node) -> Tensors {
    Tensor x = node.input(0);
    if (kind != Kind::Nearest)
      x = convert(b, x, b.getF32Type());
    return {resizeImages(b, node, x, kind)};
  };
}

/// Input 1 is the source, or for the nearest neighbor its height and width.
static Lowering resizingGradient(Kind kind) {
  return [=](Emitter &b, Node &node) -> Tensors {
    Tensor gradient = node.input(0);
    Shape shape = kind == Kind::Nearest ? withSize(b, gradient, node.input(1))
                                        : node.input(1).getShape();
    Alignment alignment = getAlignment(b, node);
    Tensor result = resizeGradient(
        b, gradient, shape, getKernel(kind, alignment),
        imageResampling(b, kind, alignment, shape, gradient.getShape()));
    return {convert(b, result, getResultElementType(b, node))};
  };
}

void addResizeOperators(FrontEnd &frontEnd) {
  frontEnd.addOperators({
      {"tf.ResizeBicubic", resizing(Kind::Cubic)},
      {"tf.ResizeBicubicGrad", resizingGradient(Kind::Cubic)},
      {"tf.ResizeBilinear", resizing(Kind::Linear)},
      {"tf.ResizeBilinearGrad", resizingGradient(Kind::Linear)},
      {"tf.ResizeNearestNeighbor", resizing(Kind::Nearest)},
      {"tf.ResizeNearestNeighborGrad", resizingGradient(Kind::Nearest)},
  });
}

} // namespace mlird::tf
