//===- LayoutOperators.cpp - Reshaping, joining and splitting -------------===//

#include "passes/lowering/Builders/Shapes.h"
#include "passes/lowering/TFCommon/Operators.h"
#include "passes/tf/ToLinalg/Attributes.h"
#include "passes/tf/ToLinalg/Operators.h"

using namespace mlir;
using namespace mlird::lowering;
using namespace mlird::lowering::tfcommon;

namespace mlird::tf {

static Tensors lowerIdentity(Emitter &, Node &node) { return node.inputs(); }

static Tensors lowerPreventGradient(Emitter &, Node &node) {
  node.ignore("message");
  return {node.input(0)};
}

/// For an attribute that repeats the number of results.
static Lowering ignoring(StringRef name, const Lowering &lower) {
  return [=](Emitter &b, Node &node) {
    node.ignore(name);
    return lower(b, node);
  };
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

static Tensors lowerParallelConcat(Emitter &b, Node &node) {
  return {concatenate(b, node.inputs(), 0)};
}

void addLayoutOperators(FrontEnd &frontEnd) {
  frontEnd.addOperators({
      {"tf.AccumulateNV2", ignoring("shape", lowerAddN)},
      {"tf.BroadcastTo", lowerBroadcastTo},
      {"tf.Concat", lowerConcat},
      {"tf.ConcatV2", lowerConcatV2},
      {"tf.DeepCopy", lowerIdentity},
      {"tf.ExpandDims", lowerExpandDims},
      {"tf.GuaranteeConst", lowerIdentity},
      {"tf.Identity", lowerIdentity},
      {"tf.IdentityN", lowerIdentity},
      {"tf.NoOp", lowerIdentity},
      {"tf.Pack", lowerPack},
      {"tf.ParallelConcat", ignoring("shape", lowerParallelConcat)},
      {"tf.PlaceholderWithDefault", ignoring("shape", lowerIdentity)},
      {"tf.PreventGradient", lowerPreventGradient},
      {"tf.Reshape", lowerReshape},
      {"tf.Snapshot", lowerIdentity},
      {"tf.Split", ignoring("num_split", lowerSplit)},
      {"tf.SplitV", ignoring("num_split", lowerSplitV)},
      {"tf.Squeeze", lowerSqueeze},
      {"tf.StopGradient", lowerIdentity},
      {"tf.Transpose", lowerTranspose},
      {"tf.Unpack", ignoring("num", lowerUnpack)},
  });
}

} // namespace mlird::tf
