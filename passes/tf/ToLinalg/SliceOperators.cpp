//===- SliceOperators.cpp - Slices, padding and rearranging ---------------===//

#include "passes/lowering/Builders/LoopNest.h"
#include "passes/lowering/Builders/Rearrange.h"
#include "passes/lowering/Builders/StridedSlice.h"
#include "passes/tf/ToLinalg/Attributes.h"
#include "passes/tf/ToLinalg/Operators.h"

using namespace mlir;
using namespace mlird::lowering;

namespace mlird::tf {

static StridedSlice getStridedSlice(Emitter &b, Node &node,
                                    ArrayRef<Dim> source) {
  return StridedSlice::of(b, source,
                          {.begins = toDims(b, node.input(1)),
                           .ends = toDims(b, node.input(2)),
                           .strides = toDims(b, node.input(3)),
                           .beginMask = node.getInt("begin_mask", 0),
                           .endMask = node.getInt("end_mask", 0),
                           .ellipsisMask = node.getInt("ellipsis_mask", 0),
                           .newAxisMask = node.getInt("new_axis_mask", 0),
                           .shrinkMask = node.getInt("shrink_axis_mask", 0)});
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

static Tensors lowerSlice(Emitter &b, Node &node) {
  Tensor x = node.input(0);
  Shape begins = toDims(b, node.input(1)), sizes = toDims(b, node.input(2));
  b.require(std::ssize(begins) == x.getRank() && sizes.size() == begins.size(),
            "expected {0} begins and sizes", x.getRank());
  SmallVector<Span> spans;
  for (auto [begin, size, room] : llvm::zip(begins, sizes, x.getShape())) {
    Dim rest = room - begin, length = select(size == -1, rest, size);
    b.require((begin >= 0) & (length >= 0) & (length <= rest),
              "the slice of {0} from {1} is out of range for {2}",
              describe(sizes), describe(begins), describe(x.getShape()));
    spans.push_back({begin, length});
  }
  return {slice(b, x, spans)};
}

/// Reads a matrix with a row of two amounts for each dimension.
static SmallVector<Margin> getMargins(Emitter &b, const Tensor &matrix) {
  b.require(matrix.getRank() == 2 && matrix.dim(1).is(2),
            "expected two amounts in each row, but got the shape {0}",
            describe(matrix.getShape()));
  Shape amounts = toDims(b, matrix);
  SmallVector<Margin> margins;
  for (size_t i = 0; i + 1 < amounts.size(); i += 2) {
    b.require((amounts[i] >= 0) & (amounts[i + 1] >= 0),
              "an amount is negative");
    margins.push_back({amounts[i], amounts[i + 1]});
  }
  return margins;
}

static Tensors lowerPad(Emitter &b, Node &node) {
  return {pad(b, node.input(0), getMargins(b, node.input(1)), 0)};
}

static Tensors lowerPadV2(Emitter &b, Node &node) {
  return {pad(b, node.input(0), getMargins(b, node.input(1)),
              toScalar(b, node.input(2)))};
}

static Tensors lowerMirrorPad(Emitter &b, Node &node) {
  Tensor x = node.input(0);
  SmallVector<Margin> margins = getMargins(b, node.input(1));
  StringRef mode = node.getString("mode");
  bool reflects = mode == "REFLECT";
  b.require(reflects || mode == "SYMMETRIC", "the mode '{0}' is not supported",
            mode);
  for (auto [margin, size] : llvm::zip(margins, x.getShape()))
    b.require(max(margin.low, margin.high) <= max(size - (reflects ? 1 : 0), 0),
              "the padding is wider than what it mirrors");
  return {pad(b, x, margins, reflects ? Border::Reflect : Border::Symmetric)};
}

static Tensors lowerTile(Emitter &b, Node &node) {
  return {tile(b, node.input(0), toDims(b, node.input(1)))};
}

static Tensors lowerReverse(Emitter &b, Node &node) {
  Tensor x = node.input(0);
  Tensor flags = requireShape(b, node.input(1), Dim(x.getRank()));
  return {reverse(b, x, Axes{toScalars(b, flags)})};
}

static Tensors lowerReverseV2(Emitter &b, Node &node) {
  Tensor x = node.input(0);
  return {
      reverse(b, x, Axes::distinct(b, x.getRank(), toDims(b, node.input(1))))};
}

static Tensors lowerReverseSequence(Emitter &b, Node &node) {
  return {reverseSequences(b, node.input(0), node.input(1),
                           node.getInt("batch_dim", 0),
                           node.getInt("seq_dim"))};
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

static Lowering batchBlocks(decltype(spaceToBatch) *move) {
  return [=](Emitter &b, Node &node) -> Tensors {
    return {move(b, node.input(0), toDims(b, node.input(1)),
                 getMargins(b, node.input(2)))};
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
