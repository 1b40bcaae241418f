//===- LayoutOperators.cpp - Operators that only move elements ------------===//

#include "passes/lowering/Builders/Elementwise.h"
#include "passes/lowering/Builders/Shapes.h"
#include "passes/lowering/Builders/Split.h"
#include "passes/lowering/Core/Checks.h"
#include "passes/lowering/TFCommon/Operands.h"
#include "passes/lowering/TFCommon/Operators.h"

using namespace mlir;

namespace mlird::lowering::tfcommon {

Tensors lowerReshape(Emitter &b, Node &node) {
  Tensor x = node.input(0);
  return {reshape(b, x, resolveWildcard(b, x, toDims(b, node.input(1))))};
}

Tensors lowerExpandDims(Emitter &b, Node &node) {
  return {unsqueeze(b, node.input(0), getDimInput(b, node, 1))};
}

Tensors lowerSqueeze(Emitter &b, Node &node) {
  Tensor x = node.input(0);
  std::optional<SmallVector<int64_t>> axes = node.getInts("squeeze_dims");
  if (axes && !axes->empty())
    return {squeeze(b, x, Shape(axes->begin(), axes->end()))};
  return {squeezeAll(b, x)};
}

Tensors lowerTranspose(Emitter &b, Node &node) {
  Tensor x = node.input(0);
  SmallVector<int64_t> permutation = toConstants(b, node.input(1), "perm");
  for (int64_t &axis : permutation)
    axis = normalizeAxis(b, axis, x.getRank());
  return {transpose(b, x, permutation)};
}

Tensors lowerBroadcastTo(Emitter &b, Node &node) {
  return {broadcastTo(b, node.input(0), toShape(b, node.input(1)))};
}

Tensors lowerPack(Emitter &b, Node &node) {
  int64_t axis = node.getInt("axis", 0);
  Tensors parts = node.inputs();
  for (Tensor &part : parts)
    part = unsqueeze(b, part, Dim(axis));
  return {concatenate(b, parts, axis)};
}

Tensors lowerUnpack(Emitter &b, Node &node) {
  int64_t axis = node.getInt("axis", 0);
  Tensors parts =
      split(b, node.input(0), axis, Shape(node.getOp()->getNumResults(), 1));
  for (Tensor &part : parts)
    part = squeeze(b, part, Dim(axis));
  return parts;
}

Tensors lowerSplit(Emitter &b, Node &node) {
  int64_t axis = getConstantInput(b, node, 0, "split_dim");
  Tensor x = node.input(1);
  unsigned count = node.getOp()->getNumResults();
  if (!b.require(count > 0, "there are no results"))
    return {};
  return split(b, x, axis, Shape(count, x.dim(axis) / count));
}

Tensors lowerSplitV(Emitter &b, Node &node) {
  Tensor x = node.input(0);
  Shape sizes = toDims(b, node.input(1));
  int64_t axis = getConstantInput(b, node, 2, "split_dim");
  b.require(sizes.size() == node.getOp()->getNumResults(),
            "there must be a size for each result");
  Dim rest = x.dim(axis);
  for (const Dim &size : sizes)
    rest = rest - max(size, 0);
  for (Dim &size : sizes)
    size = select(size == -1, rest, size);
  return split(b, x, axis, sizes);
}

Tensors lowerSlice(Emitter &b, Node &node) {
  Tensor x = node.input(0);
  Shape begins = toDims(b, node.input(1)), sizes = toDims(b, node.input(2));
  b.require(std::ssize(begins) == x.getRank() && sizes.size() == begins.size(),
            "expected {0} begins and sizes", x.getRank());
  SmallVector<Span> spans;
  for (auto [begin, size, room] : llvm::zip(begins, sizes, x.getShape())) {
    Dim rest = room - begin, length = select(size == -1, rest, size);
    requireShowing(b, (begin >= 0) & (length >= 0) & (length <= rest),
                   "the slice of {0} from {1} is out of range for {2}",
                   {sizes, begins, x.getShape()});
    spans.push_back({begin, length});
  }
  return {slice(b, x, spans)};
}

Tensors lowerPad(Emitter &b, Node &node) {
  return {pad(b, node.input(0), getMargins(b, node.input(1)), 0)};
}

Tensors lowerPadV2(Emitter &b, Node &node) {
  return {pad(b, node.input(0), getMargins(b, node.input(1)),
              toScalar(b, node.input(2)))};
}

Tensors padMirrored(Emitter &b, Node &node, StringRef mode) {
  Tensor x = node.input(0);
  SmallVector<Margin> margins = getMargins(b, node.input(1));
  bool reflects = mode == "REFLECT";
  b.require(reflects || mode == "SYMMETRIC", "the mode '{0}' is not supported",
            mode);
  for (auto [margin, size] : llvm::zip(margins, x.getShape()))
    requireShowing(
        b, max(margin.low, margin.high) <= max(size - (reflects ? 1 : 0), 0),
        "the padding is wider than what it mirrors (got {0} and {1} for size "
        "{2})",
        {margin.low, margin.high, size});
  return {pad(b, x, margins, reflects ? Border::Reflect : Border::Symmetric)};
}

Tensors lowerTile(Emitter &b, Node &node) {
  return {tile(b, node.input(0), toDims(b, node.input(1)))};
}

Tensors lowerReverseV2(Emitter &b, Node &node) {
  Tensor x = node.input(0);
  return {
      reverse(b, x, Axes::distinct(b, x.getRank(), toDims(b, node.input(1))))};
}

Tensors lowerReverseSequence(Emitter &b, Node &node) {
  return {reverseSequences(b, node.input(0), node.input(1),
                           node.getInt("batch_dim", 0),
                           node.getInt("seq_dim"))};
}

Lowering batchBlocks(decltype(spaceToBatch) *move) {
  return [=](Emitter &b, Node &node) -> Tensors {
    return {move(b, node.input(0), toDims(b, node.input(1)),
                 getMargins(b, node.input(2)))};
  };
}

} // namespace mlird::lowering::tfcommon
