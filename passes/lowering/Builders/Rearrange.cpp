//===- Rearrange.cpp - Repeating, reversing and regrouping ----------------===//

#include "passes/lowering/Builders/Rearrange.h"

#include "passes/lowering/Builders/Indexing.h"
#include "passes/lowering/Builders/LoopNest.h"
#include "passes/lowering/Builders/Shapes.h"
#include "passes/lowering/Core/Checks.h"
#include "passes/lowering/Core/ScalarFunctions.h"

using namespace mlir;

namespace mlird::lowering {

/// A broadcast of [m, n] to [r, m, s, n], collapsed to [r * m, s * n].
Tensor tile(Emitter &b, const Tensor &x, ArrayRef<Dim> repeats) {
  if (!b.require(std::ssize(repeats) == x.getRank(),
                 "expected {0} repeat counts, but got {1}", x.getRank(),
                 repeats.size()))
    return b.placeholder();
  if (isSameShape(repeats, Shape(x.getRank(), 1)))
    return x;
  LoopNest nest(b);
  SmallVector<AffineExpr> position;
  Shape shape;
  for (auto [count, size] : llvm::zip_equal(repeats, x.getShape())) {
    requireShowing(b, (count >= 0) & (count <= INT32_MAX),
                   "a repeat count is out of range (got {0})", {count});
    if (!count.is(1))
      nest.parallel(count);
    position.push_back(size.is(1) && !count.is(1) ? b.getAffineConstantExpr(0)
                                                  : nest.parallel(size));
    shape.push_back(count * size);
  }
  requireCountable(
      b, llvm::to_vector(llvm::concat<const Dim>(repeats, x.getShape())));
  nest.read(x, position);
  return reshape(
      b, nest.map([](const LoopNest::Point &point) { return point.inputs[0]; }),
      shape);
}

Tensor reverse(Emitter &b, const Tensor &x, const Axes &axes) {
  SmallVector<Span> spans;
  for (auto [isReversed, size] : llvm::zip(axes.isReduced, x.getShape()))
    spans.push_back(
        {select(isReversed, size - 1, 0), size, select(isReversed, -1, 1)});
  return slice(b, x, spans);
}

Tensor reverseSequences(Emitter &b, const Tensor &x, const Tensor &lengths,
                        int64_t batchAxis, int64_t timeAxis) {
  batchAxis = normalizeAxis(b, batchAxis, x.getRank());
  timeAxis = normalizeAxis(b, timeAxis, x.getRank());
  b.require(batchAxis != timeAxis, "the batch axis is the time axis");
  Dim steps = x.dim(timeAxis);
  Tensor checked = requireShape(b, lengths, x.dim(batchAxis));
  requireLengths(b, checked, steps);
  return generate(b, x.getShape(), {x, checked}, [&](ArrayRef<Dim> position) {
    Scalar given = extract(b, checked, position[batchAxis]);
    Dim length = min(convert(b, given, b.getIndexType()), steps);
    Shape source(position);
    Dim &time = source[timeAxis];
    time = select(time < length, length - 1 - time, time);
    return extract(b, x, source);
  });
}

Tensor keepBand(Emitter &b, const Tensor &x, Dim low, Dim high) {
  if (!b.require(x.getRank() >= 2, "expected matrices, but got rank {0}",
                 x.getRank()))
    return b.placeholder();
  LoopNest nest(b);
  SmallVector<AffineExpr> loops = nest.parallel(x.getShape());
  nest.read(x, loops);
  return nest.map([&](const LoopNest::Point &point) {
    Dim diagonal = point.index(loops.back()) - point.index(loops.end()[-2]);
    return select((diagonal >= low) & (diagonal <= high), point.inputs[0], 0);
  });
}

static Dim divideExactly(Emitter &b, Dim size, Dim block) {
  if (!b.require(block > 0, "a block size must be positive"))
    return 0;
  requireShowing(b, size % block == 0,
                 "the size {0} does not divide into blocks of {1}",
                 {size, block});
  return size / block;
}

namespace {
/// Puts an image's coordinates or sizes into the order N, H, W, C, and back.
struct ImageOrder {
  std::array<Dim, 4> unpack(ArrayRef<Dim> dims) const {
    if (channels == Channels::Last)
      return {dims[0], dims[1], dims[2], dims[3]};
    return {dims[0], dims[2], dims[3], dims[1]};
  }
  Shape pack(Dim n, Dim h, Dim w, Dim c) const {
    return channels == Channels::Last ? Shape{n, h, w, c} : Shape{n, c, h, w};
  }
  Channels channels;
};
} // namespace

static bool requireImages(Emitter &b, const Tensor &x) {
  return b.require(x.getRank() == 4, "expected rank 4, but got rank {0}",
                   x.getRank());
}

Tensor spaceToDepth(Emitter &b, const Tensor &x, int64_t block,
                    Channels channels) {
  if (!requireImages(b, x))
    return b.placeholder();
  ImageOrder order{channels};
  auto [batch, height, width, depth] = order.unpack(x.getShape());
  Shape shape =
      order.pack(batch, divideExactly(b, height, block),
                 divideExactly(b, width, block), depth * block * block);
  return generate(b, shape, x, [&](ArrayRef<Dim> position) {
    auto [n, h, w, c] = order.unpack(position);
    Dim divisor = max(depth, 1), pixel = c / divisor;
    return extract(b, x,
                   order.pack(n, h * block + pixel / block,
                              w * block + pixel % block, c % divisor));
  });
}

Tensor depthToSpace(Emitter &b, const Tensor &x, int64_t block,
                    Channels channels) {
  if (!requireImages(b, x))
    return b.placeholder();
  ImageOrder order{channels};
  auto [batch, height, width, stacked] = order.unpack(x.getShape());
  Dim depth = divideExactly(b, divideExactly(b, stacked, block), block);
  Shape shape = order.pack(batch, height * block, width * block, depth);
  return generate(b, shape, x, [&](ArrayRef<Dim> position) {
    auto [n, h, w, c] = order.unpack(position);
    Dim pixel = h % block * block + w % block;
    return extract(b, x,
                   order.pack(n, h / block, w / block, pixel * depth + c));
  });
}

static bool checkBlocks(Emitter &b, const Tensor &x, ArrayRef<Dim> blocks,
                        ArrayRef<Margin> margins) {
  b.require(blocks.size() == margins.size() && std::ssize(blocks) < x.getRank(),
            "{0} block sizes and {1} margins do not fit rank {2}",
            blocks.size(), margins.size(), x.getRank());
  for (auto [block, margin] : llvm::zip(blocks, margins))
    requireShowing(b, (block > 0) & (margin.low >= 0) & (margin.high >= 0),
                   "block sizes must be positive, and margins not negative "
                   "(got {0}, {1} and {2})",
                   {block, margin.low, margin.high});
  requireCountable(
      b, llvm::to_vector(llvm::concat<const Dim>(blocks, x.getShape())));
  return !b.hasFailed();
}

Tensor spaceToBatch(Emitter &b, const Tensor &x, ArrayRef<Dim> blocks,
                    ArrayRef<Margin> margins) {
  if (!checkBlocks(b, x, blocks, margins))
    return b.placeholder();
  SmallVector<Margin> all(x.getRank());
  llvm::copy(margins, all.begin() + 1);
  Tensor padded = pad(b, x, all, 0);
  if (!padded)
    return padded;
  Shape shape = padded.getShape();
  Dim batch = max(shape[0], 1);
  shape[0] = shape[0] * product(blocks);
  for (auto [size, block] : llvm::zip(llvm::drop_begin(shape), blocks))
    size = divideExactly(b, size, block);
  return generate(b, shape, padded, [&](ArrayRef<Dim> position) {
    Shape source(position);
    source[0] = position[0] % batch;
    Dim within = position[0] / batch;
    for (size_t i = blocks.size(); i-- > 0; within = within / blocks[i])
      source[i + 1] = position[i + 1] * blocks[i] + within % blocks[i];
    return extract(b, padded, source);
  });
}

Tensor batchToSpace(Emitter &b, const Tensor &x, ArrayRef<Dim> blocks,
                    ArrayRef<Margin> crops) {
  if (!checkBlocks(b, x, blocks, crops))
    return b.placeholder();
  Shape shape = x.getShape();
  for (auto [size, block, crop] :
       llvm::zip(llvm::drop_begin(shape), blocks, crops)) {
    shape[0] = divideExactly(b, shape[0], block);
    Dim rest = size * block - crop.low;
    requireShowing(
        b, crop.high <= rest,
        "the crops leave a negative size (got {0} and {1} for size {2})",
        {crop.low, crop.high, size * block});
    size = rest - crop.high;
  }
  return generate(b, shape, x, [&](ArrayRef<Dim> position) {
    Shape source(position);
    Dim within = 0;
    for (auto [index, block, crop] :
         llvm::zip(llvm::drop_begin(source), blocks, crops)) {
      Dim uncropped = index + crop.low;
      within = within * block + uncropped % block;
      index = uncropped / block;
    }
    source[0] = within * shape[0] + position[0];
    return extract(b, x, source);
  });
}

} // namespace mlird::lowering
