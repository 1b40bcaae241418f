//===- LayoutOperators.cpp - Reshaping, joining and splitting -------------===//

#include "passes/lowering/Builders/Elementwise.h"
#include "passes/lowering/Builders/Shapes.h"
#include "passes/lowering/Builders/Split.h"
#include "passes/tf/ToLinalg/Attributes.h"
#include "passes/tf/ToLinalg/Operators.h"

using namespace mlir;
using namespace mlird::lowering;

namespace mlird::tf {

static Tensors lowerIdentity(Emitter &, Node &node) { return node.inputs(); }

static Tensors lowerPreventGradient(Emitter &, Node &node) {
  node.ignore("message");
  return {node.input(0)};
}

static Tensors lowerReshape(Emitter &b, Node &node) {
  Tensor x = node.input(0);
  return {reshape(b, x, resolveWildcard(b, x, toDims(b, node.input(1))))};
}

static Tensors lowerExpandDims(Emitter &b, Node &node) {
  return {unsqueeze(b, node.input(0), getDimInput(b, node, 1))};
}

static Tensors lowerSqueeze(Emitter &b, Node &node) {
  Tensor x = node.input(0);
  std::optional<SmallVector<int64_t>> axes = node.getInts("squeeze_dims");
  if (axes && !axes->empty())
    return {squeeze(b, x, Shape(axes->begin(), axes->end()))};
  return {squeezeAll(b, x)};
}

static Tensors lowerTranspose(Emitter &b, Node &node) {
  Tensor x = node.input(0);
  SmallVector<int64_t> permutation = toConstants(b, node.input(1), "perm");
  for (int64_t &axis : permutation)
    axis = normalizeAxis(b, axis, x.getRank());
  return {transpose(b, x, permutation)};
}

static Tensors lowerBroadcastTo(Emitter &b, Node &node) {
  return {broadcastTo(b, node.input(0), toShape(b, node.input(1)))};
}

static Tensors lowerConcat(Emitter &b, Node &node) {
  return {concatenate(b, node.inputs(1),
                      getConstantInput(b, node, 0, "concat_dim"))};
}

static Tensors lowerConcatV2(Emitter &b, Node &node) {
  Tensors parts = node.inputs();
  if (parts.empty())
    return {b.fail("the axis is missing")};
  parts.pop_back();
  return {
      concatenate(b, parts, getConstantInput(b, node, parts.size(), "axis"))};
}

static Tensors lowerPack(Emitter &b, Node &node) {
  int64_t axis = node.getInt("axis", 0);
  Tensors parts = node.inputs();
  for (Tensor &part : parts)
    part = unsqueeze(b, part, Dim(axis));
  return {concatenate(b, parts, axis)};
}

static Tensors lowerUnpack(Emitter &b, Node &node) {
  node.ignore("num");
  int64_t axis = node.getInt("axis", 0);
  Tensors parts =
      split(b, node.input(0), axis, Shape(node.getOp()->getNumResults(), 1));
  for (Tensor &part : parts)
    part = squeeze(b, part, Dim(axis));
  return parts;
}

static Tensors lowerSplit(Emitter &b, Node &node) {
  node.ignore("num_split");
  int64_t axis = getConstantInput(b, node, 0, "split_dim");
  Tensor x = node.input(1);
  unsigned count = node.getOp()->getNumResults();
  return split(b, x, axis, Shape(count, x.dim(axis) / count));
}

/// One size may be -1, and then takes the rest.
static Tensors lowerSplitV(Emitter &b, Node &node) {
  node.ignore("num_split");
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

void addLayoutOperators(FrontEnd &frontEnd) {
  frontEnd.addOperators({
      {"tf.BroadcastTo", lowerBroadcastTo},
      {"tf.Concat", lowerConcat},
      {"tf.ConcatV2", lowerConcatV2},
      {"tf.ExpandDims", lowerExpandDims},
      {"tf.Identity", lowerIdentity},
      {"tf.IdentityN", lowerIdentity},
      {"tf.NoOp", lowerIdentity},
      {"tf.Pack", lowerPack},
      {"tf.PreventGradient", lowerPreventGradient},
      {"tf.Reshape", lowerReshape},
      {"tf.Snapshot", lowerIdentity},
      {"tf.Split", lowerSplit},
      {"tf.SplitV", lowerSplitV},
      {"tf.Squeeze", lowerSqueeze},
      {"tf.StopGradient", lowerIdentity},
      {"tf.Transpose", lowerTranspose},
      {"tf.Unpack", lowerUnpack},
  });
}

} // namespace mlird::tf
