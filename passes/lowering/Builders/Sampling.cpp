//===- Sampling.cpp - Reading images between their pixels -----------------===//

#include "passes/lowering/Builders/Sampling.h"

#include "passes/lowering/Builders/Elementwise.h"
#include "passes/lowering/Builders/Indexing.h"
#include "passes/lowering/Builders/LoopNest.h"
#include "passes/lowering/Builders/Padding.h"
#include "passes/lowering/Builders/Shapes.h"
#include "passes/lowering/Builders/Updates.h"
#include "passes/lowering/Core/Checks.h"
#include "passes/lowering/Core/ScalarFunctions.h"

using namespace mlir;

namespace mlird::lowering {

namespace {
/// One of the two pixels around a coordinate. The index is always in bounds.
struct Tap {
  Dim index;
  Scalar weight;
};

/// How one side of a box is cut into bins, and each bin into samples.
struct Side {
  Side(Emitter &b, Scalar from, Scalar to, int64_t bins, Dim pixels,
       const RegionPooling &pooling);

  std::array<Tap, 2> getTaps(Emitter &b, Dim bin, Dim sample) const;

  Scalar start, binSize;
  Dim samples, pixels;
};
} // namespace

/// So that a wild box fails, and does not run for hours.
constexpr int64_t maxSamples = 1 << 14;

Side::Side(Emitter &b, Scalar from, Scalar to, int64_t bins, Dim pixels,
           const RegionPooling &pooling)
    : samples(pooling.samples), pixels(pixels) {
  double shift = pooling.isHalfPixel ? 0.5 : 0;
  start = from * pooling.scale - shift;
  Scalar size = to * pooling.scale - shift - start;
  binSize = (pooling.isHalfPixel ? size : max(size, 1)) / bins;
  if (pooling.samples == 0)
    samples = max(convert(b, ceil(binSize), b.getIndexType()), 0);
  requireShowing(b, (samples >= 0) & (samples <= maxSamples),
                 "a bin cannot have {0} samples along a side", {samples});
}

std::array<Tap, 2> Side::getTaps(Emitter &b, Dim bin, Dim sample) const {
  auto toReal = [&](Dim index) { return convert(b, index, start.getType()); };
  Scalar place = start + toReal(bin) * binSize +
                 (toReal(sample) + 0.5) * binSize / toReal(samples);
  Scalar isOutside = (place < -1) | (place > toReal(pixels));
  place = clamp(place, 0, toReal(pixels - 1));
  Dim low = min(convert(b, place, b.getIndexType()), pixels - 1);
  Scalar fraction = place - toReal(low);
  return {{{low, select(isOutside, 0, 1 - fraction)},
           {min(low + 1, pixels - 1), select(isOutside, 0, fraction)}}};
}

/// The bins of one box in the NHWC `images`, as [height, width, C].
static Tensor poolRegion(Emitter &b, const Tensor &images, Dim owner,
                         const Side &down, const Side &across,
                         const RegionPooling &pooling) {
  Type type = images.getElementType();
  LoopNest nest(b);
  AffineExpr row = nest.parallel(pooling.height);
  AffineExpr column = nest.parallel(pooling.width);
  AffineExpr i = nest.reduction(down.samples),
             j = nest.reduction(across.samples);
  AffineExpr channel = nest.parallel(images.dim(3));
  nest.capture(images);
  Tensors totals = nest.reduce(
      pooling.takesMaximum ? lowest(b, type) : b.scalar(0, type),
      [&](const LoopNest::Point &p) -> Scalars {
        Scalar total = p.accumulators[0];
        std::array<Tap, 2> ys = down.getTaps(b, p.index(row), p.index(i));
        std::array<Tap, 2> xs = across.getTaps(b, p.index(column), p.index(j));
        for (const Tap &y : ys)
          for (const Tap &x : xs) {
            Scalar term =
                y.weight * x.weight *
                extract(b, images, {owner, y.index, x.index, p.index(channel)});
            total = pooling.takesMaximum ? max(total, term) : total + term;
          }
        return {total};
      });
  Dim count = down.samples * across.samples;
  Scalar divisor = convert(b, max(count, 1), type);
  return elementwise(b, totals, [&](ArrayRef<Scalar> e) {
    return pooling.takesMaximum ? select(count == 0, 0, e[0]) : e[0] / divisor;
  });
}

Tensor alignRegions(Emitter &b, const Tensor &images, const Tensor &boxes,
                    const Tensor &owners, const RegionPooling &pooling) {
  b.require(images.getRank() == 4 &&
                kindOf(images.getElementType()) == NumberKind::Float,
            "expected images of floats, with rank 4");
  b.require(pooling.height > 0 && pooling.width > 0,
            "the output's height and width must be positive");
  requireShowing(b, (images.dim(2) > 0) & (images.dim(3) > 0),
                 "the images {0} have no pixels", {images.getShape()});
  Dim count = boxes.dim(0);
  Type type = widenType(images.getElementType());
  Tensor corners = convert(b, requireShape(b, boxes, {count, 4}), type);
  Tensor indices = requireShape(b, owners, count);
  requireInRange(b, indices, 0, images.dim(0));
  Tensor pixels = transpose(b, convert(b, images, type), {0, 2, 3, 1});
  Shape shape = {count, images.dim(1), pooling.height, pooling.width};
  auto step = [&](ArrayRef<Dim> box, ArrayRef<Tensor> state) -> Tensors {
    auto get = [&](Dim index) { return extract(b, corners, {box[0], index}); };
    Side down(b, get(1), get(3), pooling.height, images.dim(2), pooling);
    Side across(b, get(0), get(2), pooling.width, images.dim(3), pooling);
    Dim owner = convert(b, extract(b, indices, box), b.getIndexType());
    Tensor bins = poolRegion(b, pixels, owner, down, across, pooling);
    bins = unsqueeze(b, transpose(b, bins, {2, 0, 1}), Dim(0));
    return {insertSlice(b, state[0], bins, {box[0], 0, 0, 0})};
  };
  Tensors pooled = iterate(b, count, uninitialized(b, shape, type),
                           {pixels, corners, indices}, step);
  return convert(b, pooled.front(), images.getElementType());
}

/// Interpolates `x` linearly at `places`, in the dimensions between `front` and
/// `back`. Each of those has a rim of zeros, which the places do not count.
static Scalar interpolate(Emitter &b, const Tensor &x, const Shape &front,
                          ArrayRef<Scalar> places, Dim back) {
  if (places.empty()) {
    Shape position = front;
    position.push_back(back);
    return widen(extract(b, x, position));
  }
  Dim size = x.dim(std::ssize(front));
  Scalar below = floor(places[0]), fraction = places[0] - below;
  Dim low = clamp(convert(b, below, b.getIndexType()), -2, size) + 1;
  auto getNeighbor = [&](Dim index) {
    Shape position = front;
    position.push_back(clamp(index, 0, size - 1));
    return interpolate(b, x, position, places.drop_front(), back);
  };
  Scalar first = getNeighbor(low), second = getNeighbor(low + 1);
  return first * (1 - fraction) + second * fraction;
}

Tensor sampleMovedWindows(Emitter &b, const Tensor &x, ArrayRef<Slide> window,
                          int64_t groups, const Tensor &offsets,
                          const Tensor &mask) {
  int64_t rank = std::ssize(window);
  if (!b.require(
          rank >= 1 && rank <= 3 && x.getRank() == rank + 2,
          "expected an image and a kernel with 1 to 3 spatial dimensions") ||
      !b.require(groups > 0, "the number of groups must be positive"))
    return b.placeholder();
  ArrayRef<Dim> extents = ArrayRef(x.getShape()).drop_front(2);
  requireShowing(b, x.dim(1) % groups == 0, "cannot sample {0} in {1} groups",
                 {x.getShape(), groups});
  Shape sizes = llvm::map_to_vector<4>(window, std::mem_fn(&Slide::size));
  Shape counts = getWindowCounts(b, extents, window);
  auto withChannels = [](Dim batch, Dim channel, ArrayRef<Dim> rest) {
    Shape dims = {batch, channel};
    llvm::append_range(dims, rest);
    return dims;
  };
  Dim elements = product(sizes) * groups;
  Tensors captures = {
      x, requireShape(b, offsets,
                      withChannels(x.dim(0), elements * rank, counts))};
  if (mask)
    captures.push_back(
        requireShape(b, mask, withChannels(x.dim(0), elements, counts)));
  if (b.hasFailed())
    return b.placeholder();

  // With the channels innermost, a group of them shares the work on
  // coordinates.
  SmallVector<int64_t> order = llvm::to_vector(llvm::seq(rank + 2));
  std::rotate(order.begin() + 1, order.begin() + 2, order.end());
  SmallVector<Margin> rim(rank + 2, {1, 1});
  rim.front() = rim.back() = {};
  captures[0] =
      pad(b, transpose(b, x, order), rim, b.scalar(0, x.getElementType()));
  Dim members = x.dim(1) / groups;
  Shape shape = {x.dim(0)};
  shape.append(counts);
  shape.append(sizes);
  shape.append({groups, members});
  return generate(b, shape, captures, [&](ArrayRef<Dim> at) {
    ArrayRef<Dim> outer = at.slice(1, rank), inner = at.slice(1 + rank, rank);
    Dim group = at[1 + 2 * rank], element = group;
    for (auto [index, size] : llvm::zip_equal(inner, sizes))
      element = element * size + index;
    Scalars places;
    for (auto [axis, slide] : llvm::enumerate(window)) {
      Scalar offset = widen(extract(
          b, captures[1], withChannels(at[0], element * rank + axis, outer)));
      Dim regular = outer[axis] * slide.stride + inner[axis] * slide.dilation -
                    slide.before;
      places.push_back(convert(b, regular, widenType(x.getElementType())) +
                       offset);
    }
    Scalar value = interpolate(b, captures[0], {at[0]}, places,
                               group * members + at.back());
    if (!mask)
      return value;
    return value *
           widen(extract(b, captures[2], withChannels(at[0], element, outer)));
  });
}

} // namespace mlird::lowering
