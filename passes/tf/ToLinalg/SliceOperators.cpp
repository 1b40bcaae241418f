//===- SliceOperators.cpp - Slices, padding and rearranging ---------------===//

#include "passes/lowering/Builders/Indexing.h"
#include "passes/lowering/Builders/LoopNest.h"
#include "passes/lowering/Builders/Rearrange.h"
#include "passes/lowering/Builders/StridedSlice.h"
#include "passes/lowering/Builders/Updates.h"
#include "passes/lowering/Core/Checks.h"
#include "passes/lowering/Core/ScalarFunctions.h"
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

/// Adds each element of the padding to the one that it mirrors.
static Tensors lowerMirrorPadGrad(Emitter &b, Node &node) {
  Tensor x = node.input(0);
  SmallVector<Margin> margins = getMargins(b, node.input(1));
  bool reflects = node.getChoice("mode", {"SYMMETRIC", "REFLECT"}) == 1;
  b.require(std::ssize(margins) == x.getRank(),
            "expected a row of amounts for each dimension");
  for (int64_t axis = 0; axis < x.getRank() && !b.hasFailed(); ++axis) {
    Margin margin = margins[axis];
    if (margin.low.is(0) && margin.high.is(0))
      continue;
    Shape shape = x.getShape();
    Dim size = shape[axis] = x.dim(axis) - margin.low - margin.high;
    b.require(max(margin.low, margin.high) + (reflects ? 1 : 0) <= size,
              "the padding is wider than what it mirrors");
    Tensor places = generate(b, x.dim(axis), {}, [&](ArrayRef<Dim> at) {
      return convert(b,
                     foldIndex(reflects ? Border::Reflect : Border::Symmetric,
                               at[0] - margin.low, max(size, 1)),
                     b.getI64Type());
    });
    Tensor zeros = fill(b, shape, b.scalar(0, x.getElementType()));
    x = scatter(b, zeros, Selection::slices(b, zeros, places, axis), x,
                Bounds::Clamp, [](Scalar sum, Scalar y) { return sum + y; });
  }
  return {x};
}

/// A window of `x` with `sizes`, whose start moves until it fits.
static SmallVector<Span> getClampedSpans(Emitter &b, const Tensor &x,
                                         const Tensor &starts,
                                         ArrayRef<Dim> sizes) {
  Shape offsets = toDims(b, starts);
  b.require(std::ssize(offsets) == x.getRank() &&
                offsets.size() == sizes.size(),
            "expected a start and a size for each dimension");
  SmallVector<Span> spans;
  for (auto [offset, size, room] : llvm::zip(offsets, sizes, x.getShape())) {
    requireShowing(b, size <= room,
                   "a slice of the shape {0} does not fit into {1}",
                   {sizes, x.getShape()});
    spans.push_back({clamp(offset, 0, room - size), size});
  }
  return spans;
}

static Tensors lowerDynamicSlice(Emitter &b, Node &node) {
  Tensor x = node.input(0);
  Shape sizes = toShape(b, node.input(2));
  return {slice(b, x, getClampedSpans(b, x, node.input(1), sizes))};
}

static Tensors lowerDynamicUpdateSlice(Emitter &b, Node &node) {
  Tensor x = node.input(0), part = node.input(1);
  return {updateSlice(b, x, part,
                      getClampedSpans(b, x, node.input(2), part.getShape()))};
}

/// The first version, for square blocks of images.
static Lowering squareBlocks(decltype(spaceToBatch) *move) {
  return [=](Emitter &b, Node &node) -> Tensors {
    Shape blocks(2, node.getInt("block_size"));
    return {move(b, node.input(0), blocks, getMargins(b, node.input(1)))};
  };
}

void addSliceOperators(FrontEnd &frontEnd) {
  frontEnd.addOperators({
      {"tf.BatchToSpace", squareBlocks(batchToSpace)},
      {"tf.BatchToSpaceND", batchBlocks(batchToSpace)},
      {"tf.DepthToSpace", depthBlocks(depthToSpace)},
      {"tf.MatrixBandPart", lowerMatrixBandPart},
      {"tf.MirrorPad", lowerMirrorPad},
      {"tf.MirrorPadGrad", lowerMirrorPadGrad},
      {"tf.Pad", lowerPad},
      {"tf.PadV2", lowerPadV2},
      {"tf.Reverse", lowerReverse},
      {"tf.ReverseSequence", lowerReverseSequence},
      {"tf.ReverseV2", lowerReverseV2},
      {"tf.Roll", lowerRoll},
      {"tf.Slice", lowerSlice},
      {"tf.SpaceToBatch", squareBlocks(spaceToBatch)},
      {"tf.SpaceToBatchND", batchBlocks(spaceToBatch)},
      {"tf.SpaceToDepth", depthBlocks(spaceToDepth)},
      {"tf.StridedSlice", lowerStridedSlice},
      {"tf.StridedSliceGrad", lowerStridedSliceGrad},
      {"tf.TensorStridedSliceUpdate", lowerStridedSliceUpdate},
      {"tf.Tile", lowerTile},
      {"tf.XlaDynamicSlice", lowerDynamicSlice},
      {"tf.XlaDynamicUpdateSlice", lowerDynamicUpdateSlice},
  });
}

} // namespace mlird::tf
