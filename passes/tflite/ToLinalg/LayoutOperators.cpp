//===- LayoutOperators.cpp - Constants, shapes, slices and pads -----------===//

#include "passes/lowering/Builders/Shapes.h"
#include "passes/lowering/Core/Checks.h"
#include "passes/lowering/TFCommon/Operands.h"
#include "passes/lowering/TFCommon/Operators.h"
#include "passes/tflite/ToLinalg/Activation.h"
#include "passes/tflite/ToLinalg/Operators.h"

using namespace mlir;
using namespace mlird::lowering;
using namespace mlird::lowering::tfcommon;

namespace mlird::tflite {

static Tensors lowerConst(Emitter &b, Node &node) {
  return {constant(b, node.get<ElementsAttr>("value"))};
}

static Tensors lowerNoValue(Emitter &, Node &node) {
  node.ignore("value");
  return {};
}

static Tensors lowerConcatenation(Emitter &b, Node &node) {
  Tensor joined = concatenate(b, node.inputs(), node.getInt("axis"));
  return {Activation::of(b, node).apply(b, joined)};
}

/// For an op whose attribute `name` repeats how many inputs or results it has.
static Lowering counted(StringRef name, unsigned (Operation::*getCount)(),
                        const Lowering &lower) {
  return [=](Emitter &b, Node &node) {
    int64_t count = (node.getOp()->*getCount)();
    b.require(node.getInt(name, count) == count, "attribute '{0}' must be {1}",
              name, count);
    return lower(b, node);
  };
}

/// With `offset`, each end is a distance from its begin. The kernel sizes its
/// result by that alone, so the slice must not be cut short by the input.
static StridedSlice sliceByDistance(Emitter &b, const Tensor &x,
                                    Subscript subscript) {
  b.require(!subscript.ellipsisMask && !subscript.newAxisMask,
            "'offset' with an ellipsis or a new axis is not supported");
  int64_t endMask = std::exchange(subscript.endMask, -1);
  StridedSlice result = StridedSlice::of(b, x.getShape(), subscript);
  if (b.hasFailed())
    return result;
  Dim *size = result.shape.begin();
  for (auto [axis, distance] : llvm::enumerate(subscript.ends)) {
    if (subscript.shrinkMask >> axis & 1)
      continue;
    Span &span = result.spans[axis];
    Dim length = max(ceilDiv(distance, span.stride), 0);
    requireShowing(
        b, endMask >> axis & 1 ? length == span.size : length <= span.size,
        "the offsets {0} do not fit the shape {1}",
        {subscript.ends, x.getShape()});
    *size++ = span.size = length;
  }
  return result;
}

static Tensors lowerStridedSlice(Emitter &b, Node &node) {
  Tensor x = node.input(0);
  Subscript subscript = getSubscript(b, node);
  // Unlike TensorFlow, TFLite lets `begin_mask` override a single index.
  uint64_t overridden = subscript.beginMask & subscript.shrinkMask;
  for (Dim &begin : subscript.begins) {
    if (overridden & 1)
      begin = 0;
    overridden >>= 1;
  }
  StridedSlice place = node.getBool("offset", false)
                           ? sliceByDistance(b, x, subscript)
                           : StridedSlice::of(b, x.getShape(), subscript);
  return {place.read(b, x)};
}

static Tensors lowerPadWithValue(Emitter &b, Node &node) {
  return node.has(2) ? lowerPadV2(b, node) : lowerPad(b, node);
}

/// The mode is spelled `#tfl<mirror_pad_attr REFLECT>`.
static Tensors lowerMirrorPad(Emitter &b, Node &node) {
  auto attribute = node.get<OpaqueAttr>("mode");
  StringRef mode = attribute ? attribute.getAttrData() : "";
  mode.consume_front("mirror_pad_attr");
  return padMirrored(b, node, mode.trim());
}

static Lowering depthBlocks(decltype(spaceToDepth) *move) {
  return [=](Emitter &b, Node &node) -> Tensors {
    return {move(b, node.input(0), node.getInt("block_size"), Channels::Last)};
  };
}

void addLayoutOperators(FrontEnd &frontEnd) {
  frontEnd.addOperators({
      {"tfl.batch_to_space_nd", batchBlocks(batchToSpace)},
      {"tfl.broadcast_args", lowerBroadcastArgs},
      {"tfl.broadcast_to", lowerBroadcastTo},
      {"tfl.concatenation", lowerConcatenation},
      {"tfl.depth_to_space", depthBlocks(depthToSpace)},
      {"tfl.expand_dims", lowerExpandDims},
      {"tfl.fill", lowerFill},
      {"tfl.mirror_pad", lowerMirrorPad},
      {"tfl.no_value", lowerNoValue},
      {"tfl.pack",
       counted("values_count", &Operation::getNumOperands, lowerPack)},
      {"tfl.pad", lowerPad},
      {"tfl.padv2", lowerPadWithValue},
      {"tfl.pseudo_const", lowerConst},
      {"tfl.range", sequence(/*accumulates=*/true)},
      {"tfl.rank", lowerRank},
      {"tfl.reshape", lowerReshape},
      {"tfl.reverse_sequence", lowerReverseSequence},
      {"tfl.reverse_v2", lowerReverseV2},
      {"tfl.shape", lowerShapes},
      {"tfl.slice", lowerSlice},
      {"tfl.space_to_batch_nd", batchBlocks(spaceToBatch)},
      {"tfl.space_to_depth", depthBlocks(spaceToDepth)},
      {"tfl.split",
       counted("num_splits", &Operation::getNumResults, lowerSplit)},
      {"tfl.split_v",
       counted("num_splits", &Operation::getNumResults, lowerSplitV)},
      {"tfl.squeeze", lowerSqueeze},
      {"tfl.strided_slice", lowerStridedSlice},
      {"tfl.tile", lowerTile},
      {"tfl.transpose", lowerTranspose},
      {"tfl.unpack", counted("num", &Operation::getNumResults, lowerUnpack)},
      {"tfl.zeros_like", fillLike(0)},
  });
}

} // namespace mlird::tflite
