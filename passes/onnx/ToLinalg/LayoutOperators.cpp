//===- LayoutOperators.cpp - Splitting and regrouping ---------------------===//

#include "passes/lowering/Builders/Rearrange.h"
#include "passes/lowering/Builders/Shapes.h"
#include "passes/lowering/Builders/Split.h"
#include "passes/onnx/IR/OnnxDialect.h"
#include "passes/onnx/ToLinalg/Operators.h"

using namespace mlir;
using namespace mlird::lowering;

namespace mlird::onnx {

static Tensors lowerSplit(Emitter &b, Node &node) {
  Tensor x = node.input(0);
  int64_t axis = node.getInt("axis", 0), count = node.getOp()->getNumResults();
  if (Tensor list = getIntegerList(b, node, "split", 1, /*inputSince=*/13)) {
    Shape sizes = toDims(b, list);
    b.require(std::ssize(sizes) == count,
              "there must be a size for each output");
    return split(b, x, axis, sizes);
  }
  Dim size = ceilDiv(x.dim(axis), count);
  Shape sizes(count, size);
  if (getOpset(node.getOp()) >= 18 &&
      b.require(count > 0 && node.getInt("num_outputs", count) == count,
                "num_outputs differs from the number of outputs"))
    sizes.back() = x.dim(axis) - size * (count - 1);
  return split(b, x, axis, sizes);
}

static Tensors lowerFlatten(Emitter &b, Node &node) {
  Tensor x = node.input(0);
  int64_t axis = node.getInt("axis", 1);
  if (axis != x.getRank())
    axis = normalizeAxis(b, axis, x.getRank());
  ArrayRef<Dim> shape = x.getShape();
  return {reshape(
      b, x,
      {product(shape.take_front(axis)), product(shape.drop_front(axis))})};
}

static Tensors lowerDepthToSpace(Emitter &b, Node &node) {
  Tensor x = node.input(0);
  int64_t block = node.getInt("blocksize");
  StringRef mode = node.getString("mode", "DCR");
  b.require(mode == "DCR" || mode == "CRD", "the mode '{0}' is not supported",
            mode);
  if (mode == "CRD" && block > 0) {
    // The channel runs slowest, where the builder has it fastest.
    Dim area = Dim(block) * block;
    Tensor parts =
        reshape(b, x, {x.dim(0), x.dim(1) / area, area, x.dim(2), x.dim(3)});
    x = reshape(b, transpose(b, parts, {0, 2, 1, 3, 4}), x.getShape());
  }
  return {depthToSpace(b, x, block, Channels::First)};
}

static Tensors lowerSpaceToDepth(Emitter &b, Node &node) {
  return {spaceToDepth(b, node.input(0), node.getInt("blocksize"),
                       Channels::First)};
}

void addLayoutOperators(FrontEnd &frontEnd) {
  frontEnd.addOperators({
      {"onnx.DepthToSpace", lowerDepthToSpace},
      {"onnx.Flatten", lowerFlatten},
      {"onnx.SpaceToDepth", lowerSpaceToDepth},
      {"onnx.Split", lowerSplit},
  });
}

} // namespace mlird::onnx
