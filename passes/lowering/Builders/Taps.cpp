//===- Taps.cpp - Weighted sums of neighbors along an axis ----------------===//

#include "passes/lowering/Builders/Taps.h"

#include "passes/lowering/Builders/Indexing.h"
#include "passes/lowering/Builders/LoopNest.h"
#include "passes/lowering/Core/ScalarFunctions.h"

using namespace mlir;

namespace mlird::lowering {

static Scalar weighted(Scalar weight, Scalar element) {
  return select(weight == 0, 0, weight * widen(element));
}

Tensor interpolate(Emitter &b, const Tensor &x, int64_t axis,
                   const Taps &taps) {
  if (b.hasFailed())
    return b.placeholder();
  Type type = widenType(x.getElementType());
  Shape shape = x.getShape();
  shape[axis] = taps.indices.dim(0);

  LoopNest nest(b);
  SmallVector<AffineExpr> loops = nest.parallel(shape);
  AffineExpr tap = nest.reduction(taps.indices.dim(1));
  nest.read(taps.indices, {loops[axis], tap});
  nest.read(taps.weights, {loops[axis], tap});
  nest.capture(x);
  auto add = [&](const LoopNest::Point &point) -> Scalars {
    Shape source = point.indices(loops);
    source[axis] = convert(b, point.inputs[0], b.getIndexType());
    return {point.accumulators[0] +
            weighted(point.inputs[1], extract(b, x, source))};
  };
  return nest.reduce(b.scalar(0, type), add).front();
}

Tensor distribute(Emitter &b, const Tensor &gradient, int64_t axis,
                  Dim sourceSize, const Taps &taps) {
  if (b.hasFailed())
    return b.placeholder();
  Type type = widenType(gradient.getElementType());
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

} // namespace mlird::lowering
