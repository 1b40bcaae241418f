//===- Resize.cpp - Resampling, one dimension at a time -------------------===//

#include "passes/lowering/Builders/Resize.h"

#include "passes/lowering/Builders/Elementwise.h"
#include "passes/lowering/Builders/LoopNest.h"
#include "passes/lowering/Builders/Reduction.h"
#include "passes/lowering/Builders/Shapes.h"
#include "passes/lowering/Builders/Taps.h"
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
      result = interpolate(b, result, resampling.axis,
                           getTaps(b, kernel, resampling,
                                   result.dim(resampling.axis),
                                   widenType(x.getElementType())));
  return convert(b, result, widenType(x.getElementType()));
}

Tensor resizeGradient(Emitter &b, const Tensor &gradient, ArrayRef<Dim> shape,
                      const Kernel &kernel, ArrayRef<Resampling> dimensions) {
  Tensor result =
      requireShape(b, gradient, getResizedShape(b, shape, dimensions));
  for (const Resampling &resampling : dimensions)
    if (requireFloats(b, result))
      result = distribute(b, result, resampling.axis, shape[resampling.axis],
                          getTaps(b, kernel, resampling, shape[resampling.axis],
                                  widenType(gradient.getElementType())));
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
