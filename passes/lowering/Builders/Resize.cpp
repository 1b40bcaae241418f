//===- Resize.cpp - Resampling, one dimension at a time -------------------===//

#include "passes/lowering/Builders/Resize.h"

#include "passes/lowering/Builders/Elementwise.h"
#include "passes/lowering/Builders/Indexing.h"
#include "passes/lowering/Builders/LoopNest.h"
#include "passes/lowering/Builders/Reduction.h"
#include "passes/lowering/Builders/Shapes.h"
#include "passes/lowering/Core/Checks.h"
#include "passes/lowering/Core/ScalarFunctions.h"

using namespace mlir;

namespace mlird::lowering {

Scalar Kernel::weigh(Scalar distance) const {
  Scalar d = abs(distance);
  if (kind != Kind::Cubic)
    return max(1 - d, 0);
  Scalar near = (d - 1) * (((cubicSlope + 2) * d - 1) * d - 1);
  Scalar far = cubicSlope * (d - 1) * (d - 2) * (d - 2);
  return select(d <= 1, near, select(d < 2, far, 0));
}

static Scalar clampedIndex(Emitter &b, Scalar coordinate, Dim size) {
  Dim index = convert(b, coordinate, b.getIndexType());
  return convert(b, max(min(index, size - 1), 0), b.getI64Type());
}

namespace {
/// For each position of the result, a row of source elements and their weights.
struct Taps {
  Tensor indices, weights;
};
} // namespace

static Taps getTaps(Emitter &b, const Kernel &kernel,
                    const Resampling &resampling, Dim sourceSize, Type type) {
  if (kernel.kind == Kernel::Kind::Nearest) {
    Shape shape = {resampling.size, 1};
    auto nearest = [&](ArrayRef<Dim> tap) {
      return clampedIndex(b, resampling.locate(tap[0]), sourceSize);
    };
    return {generate(b, shape, {}, nearest), fill(b, shape, b.scalar(1, type))};
  }
  Dim radius = kernel.getRadius();
  Scalar squeeze = 1;
  if (resampling.scale) {
    squeeze = min(*resampling.scale, 1);
    radius = convert(b, ceil(radius / squeeze), b.getIndexType());
    // A kernel is wider than this only where the result is empty.
    radius = min(radius, 2 * kernel.getRadius() * sourceSize + 2);
  }
  Shape shape = {resampling.size, 2 * radius};
  auto getNeighbor = [&](Scalar center, Dim tap) {
    return floor(center) + convert(b, tap + 1 - radius, center.getType());
  };
  Tensor indices = generate(b, shape, {}, [&](ArrayRef<Dim> tap) {
    return clampedIndex(b, getNeighbor(resampling.locate(tap[0]), tap[1]),
                        sourceSize);
  });
  Tensor weights = generate(b, shape, {}, [&](ArrayRef<Dim> tap) {
    Scalar center = resampling.locate(tap[0]),
           neighbor = getNeighbor(center, tap[1]);
    Scalar weight = kernel.weigh((neighbor - center) * squeeze);
    if (kernel.excludesOutside)
      weight = select((neighbor >= 0) &
                          (neighbor < convert(b, sourceSize, center.getType())),
                      weight, 0);
    return convert(b, weight, type);
  });
  if (resampling.scale || kernel.excludesOutside) {
    Tensor totals = reduce(b, Reduction::Sum, weights,
                           Axes::of(b, 2, Dim(1), /*keepDims=*/true));
    weights = elementwise(b, {weights, totals},
                          [](ArrayRef<Scalar> e) { return e[0] / e[1]; });
  }
  return {indices, weights};
}

static Scalar weighted(Scalar weight, Scalar element) {
  return select(weight == 0, 0, weight * widen(element));
}

/// The shape of the result. The axes must be below the rank.
static Shape getResizedShape(Emitter &b, ArrayRef<Dim> source,
                             ArrayRef<Resampling> dimensions) {
  Shape shape(source);
  for (const Resampling &resampling : dimensions) {
    Dim &size = shape[resampling.axis];
    requireShowing(
        b, (resampling.size == 0) | ((resampling.size > 0) & (size > 0)),
        "cannot resize a dimension of {0} to {1}", {size, resampling.size});
    size = resampling.size;
  }
  return shape;
}

static Tensor interpolate(Emitter &b, const Tensor &x, const Kernel &kernel,
                          const Resampling &resampling) {
  Type type = widenType(x.getElementType());
  Shape shape = x.getShape();
  Dim sourceSize = std::exchange(shape[resampling.axis], resampling.size);
  Taps taps = getTaps(b, kernel, resampling, sourceSize, type);
  LoopNest nest(b);
  SmallVector<AffineExpr> loops = nest.parallel(shape);
  AffineExpr tap = nest.reduction(taps.indices.dim(1));
  nest.read(taps.indices, {loops[resampling.axis], tap});
  nest.read(taps.weights, {loops[resampling.axis], tap});
  nest.capture(x);
  auto add = [&](const LoopNest::Point &point) -> Scalars {
    Shape source = point.indices(loops);
    source[resampling.axis] = convert(b, point.inputs[0], b.getIndexType());
    return {point.accumulators[0] +
            weighted(point.inputs[1], extract(b, x, source))};
  };
  return nest.reduce(b.scalar(0, type), add).front();
}

static bool requireFloats(Emitter &b, const Tensor &x) {
  return b.require(kindOf(x.getElementType()) == NumberKind::Float,
                   "cannot interpolate {0}", x.getElementType());
}

Tensor resize(Emitter &b, const Tensor &x, const Kernel &kernel,
              ArrayRef<Resampling> dimensions) {
  Shape shape = getResizedShape(b, x.getShape(), dimensions);
  if (kernel.kind == Kernel::Kind::Nearest)
    return generate(b, shape, x, [&](ArrayRef<Dim> position) {
      Shape source(position);
      for (const Resampling &resampling : dimensions) {
        Dim &index = source[resampling.axis];
        index = convert(
            b,
            clampedIndex(b, resampling.locate(index), x.dim(resampling.axis)),
            b.getIndexType());
      }
      return extract(b, x, source);
    });
  Tensor result = x;
  for (const Resampling &resampling : dimensions)
    if (requireFloats(b, result))
      result = interpolate(b, result, kernel, resampling);
  return convert(b, result, widenType(x.getElementType()));
}

/// Hands each element of `gradient` back to its taps.
static Tensor distribute(Emitter &b, const Tensor &gradient, Dim sourceSize,
                         const Kernel &kernel, const Resampling &resampling) {
  Type type = widenType(gradient.getElementType());
  int64_t axis = resampling.axis;
  Taps taps = getTaps(b, kernel, resampling, sourceSize, type);
  Shape shape = gradient.getShape();
  shape[axis] = sourceSize;
  Tensor zeros = fill(b, shape, b.scalar(0, type));
  Selection selection = Selection::slices(b, zeros, taps.indices, axis);
  if (b.hasFailed())
    return b.placeholder();
  LoopNest nest(b);
  SmallVector<AffineExpr> loops = nest.parallel(selection.shape);
  nest.read(taps.weights, {loops[axis], loops[axis + 1]});
  loops.erase(loops.begin() + axis + 1);
  nest.read(gradient, loops);
  Tensor shares = nest.map([](const LoopNest::Point &point) {
    return weighted(point.inputs[0], point.inputs[1]);
  });
  return scatter(b, zeros, selection, shares, Bounds::Clamp,
                 [](Scalar sum, Scalar share) { return sum + share; });
}

Tensor resizeGradient(Emitter &b, const Tensor &gradient, ArrayRef<Dim> shape,
                      const Kernel &kernel, ArrayRef<Resampling> dimensions) {
  Tensor result =
      requireShape(b, gradient, getResizedShape(b, shape, dimensions));
  for (const Resampling &resampling : dimensions)
    if (requireFloats(b, result))
      result =
          distribute(b, result, shape[resampling.axis], kernel, resampling);
  return result;
}

/// The steps are in f32 and in TensorFlow's order, since the last bit can
/// decide which element is the nearest.
static std::function<Scalar(Dim)> getImageLocator(Emitter &b, Kernel::Kind kind,
                                                  Alignment alignment, Dim from,
                                                  Dim to) {
  auto real = [&b](Dim value) { return convert(b, value, b.getF32Type()); };
  Dim trim = alignment == Alignment::Corners ? select(to > 1, 1, 0) : 0;
  Scalar step = real(from - trim) / real(to - trim);
  return [=](Dim index) {
    bool isCentered = alignment == Alignment::PixelCenters;
    Scalar place = (isCentered ? real(index) + 0.5 : real(index)) * step;
    if (kind == Kernel::Kind::Nearest) {
      Scalar below = floor(place);
      return alignment == Alignment::Corners
                 ? select(place - below < 0.5, below, below + 1)
                 : below;
    }
    if (isCentered)
      place = place - 0.5;
    // TensorFlow tabulates the cubic kernel.
    constexpr double tableSize = 1024;
    return kind == Kernel::Kind::Cubic
               ? roundToEven(place * tableSize) / tableSize
               : place;
  };
}

SmallVector<Resampling> imageResampling(Emitter &b, Kernel::Kind kind,
                                        Alignment alignment, ArrayRef<Dim> from,
                                        ArrayRef<Dim> to) {
  SmallVector<Resampling> dimensions;
  if (b.require(from.size() == 4 && to.size() == 4,
                "expected images of rank 4"))
    for (int64_t axis : {1, 2})
      dimensions.push_back(
          {axis, to[axis],
           getImageLocator(b, kind, alignment, from[axis], to[axis])});
  return dimensions;
}

} // namespace mlird::lowering
