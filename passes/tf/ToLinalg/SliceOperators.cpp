//===- SliceOperators.cpp - Slices, padding and rearranging ---------------===//

#include "passes/lowering/Builders/LoopNest.h"
#include "passes/lowering/Builders/Rearrange.h"
#include "passes/lowering/Builders/StridedSlice.h"
#include "passes/lowering/TFCommon/Operators.h"
#include "passes/tf/ToLinalg/Attributes.h"
#include "passes/tf/ToLinalg/Operators.h"

using namespace mlir;
using namespace mlird::lowering;
using namespace mlird::lowering::tfcommon;

namespace mlird::tf {

static StridedSlice getStridedSlice(Emitter &b, Node &node,
                                    ArrayRef<Dim> source) {
  return StridedSlice::of(b, source, getSubscript(b, node));
}

static Tensors lowerStridedSlice(Emitter &b, Node &node) {
  Tensor x = node.input(0);
  return {getStridedSlice(b, node, x.getShape()).read(b, x)};
}

static Tensors lowerStridedSliceUpdate(Emitter &b, Node &node) {
  Tensor x = node.input(0);
  return {getStridedSlice(b, node, x.getShape()).write(b, x, node.input(4))};
}

static Tensors lowerStridedSliceGrad(Emitter &b, Node &node) {
  Shape shape = toShape(b, node.input(0));
  StridedSlice place = getStridedSlice(b, node, shape);
  Tensor gradient = requireShape(b, node.input(4), place.shape);
  return {place.write(b, fill(b, shape, b.scalar(0, gradient.getElementType())),
                      gradient)};
}

static Tensors lowerMirrorPad(Emitter &b, Node &node) {
  return padMirrored(b, node, node.getString("mode"));
}

static Tensors lowerReverse(Emitter &b, Node &node) {
  Tensor x = node.input(0);
  Tensor flags = requireShape(b, node.input(1), Dim(x.getRank()));
  return {reverse(b, x, Axes{toScalars(b, flags)})};
}

static Tensors lowerRoll(Emitter &b, Node &node) {
  Tensor x = node.input(0);
  Shape shifts = toDims(b, node.input(1)), axes = toDims(b, node.input(2));
  b.require(shifts.size() == axes.size(), "expected a shift for each axis");
  Axes named = Axes::of(b, x.getRank(), axes, /*keepDims=*/true);
  return {generate(b, x.getShape(), x, [&](ArrayRef<Dim> position) {
    Shape source(position);
    for (auto [dimension, index] : llvm::enumerate(source)) {
      if (named.isReduced[dimension].is(false))
        continue;
      Dim size = max(x.dim(dimension), 1);
      for (auto [shift, axis] : llvm::zip_equal(shifts, axes))
        index = index - select(namesDimension(axis, dimension, x.getRank()),
                               shift % size, 0);
      index = foldIndex(Border::Wrap, index, size);
    }
    return extract(b, x, source);
  })};
}

static Tensors lowerMatrixBandPart(Emitter &b, Node &node) {
  Dim below = getDimInput(b, node, 1), above = getDimInput(b, node, 2);
  return {keepBand(b, node.input(0),
                   select(below < 0, INT64_MIN, -max(below, 0)),
                   select(above < 0, INT64_MAX, above))};
}

static Lowering depthBlocks(decltype(spaceToDepth) *move) {
  return [=](Emitter &b, Node &node) -> Tensors {
    return {move(b, node.input(0), node.getInt("block_size"),
                 isChannelsFirst(b, node) ? Channels::First : Channels::Last)};
  };
}

void addSliceOperators(FrontEnd &frontEnd) {
  frontEnd.addOperators({
      {"tf.BatchToSpaceND", batchBlocks(batchToSpace)},
      {"tf.DepthToSpace", depthBlocks(depthToSpace)},
      {"tf.MatrixBandPart", lowerMatrixBandPart},
      {"tf.MirrorPad", lowerMirrorPad},
      {"tf.Pad", lowerPad},
      {"tf.PadV2", lowerPadV2},
      {"tf.Reverse", lowerReverse},
      {"tf.ReverseSequence", lowerReverseSequence},
      {"tf.ReverseV2", lowerReverseV2},
      {"tf.Roll", lowerRoll},
      {"tf.Slice", lowerSlice},
      {"tf.SpaceToBatchND", batchBlocks(spaceToBatch)},
      {"tf.SpaceToDepth", depthBlocks(spaceToDepth)},
      {"tf.StridedSlice", lowerStridedSlice},
      {"tf.StridedSliceGrad", lowerStridedSliceGrad},
      {"tf.TensorStridedSliceUpdate", lowerStridedSliceUpdate},
      {"tf.Tile", lowerTile},
  });
}

} // namespace mlird::tf
