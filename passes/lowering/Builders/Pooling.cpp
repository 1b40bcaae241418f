//===- Pooling.cpp - Reductions over sliding windows ----------------------===//

#include "passes/lowering/Builders/Pooling.h"

#include "passes/lowering/Builders/Contraction.h"
#include "passes/lowering/Builders/Elementwise.h"
#include "passes/lowering/Builders/LoopNest.h"
#include "passes/lowering/Builders/Shapes.h"
#include "passes/lowering/Core/ScalarFunctions.h"

using namespace mlir;

namespace mlird::lowering {

/// Sees the position of the window, and that of the element in padded inputs.
using WindowBody = function_ref<Scalars(
    const LoopNest::Point &, ArrayRef<AffineExpr>, ArrayRef<AffineExpr>)>;

/// `counts` is the shape of the results.
static Tensors visitWindows(Emitter &b, ArrayRef<Tensor> inputs,
                            ArrayRef<Scalar> padding, ArrayRef<Slide> window,
                            ArrayRef<Dim> counts, ArrayRef<Scalar> initial,
                            WindowBody body) {
  if (b.hasFailed() || product(counts).is(0))
    return llvm::map_to_vector<1>(
        initial, [&](const Scalar &value) { return fill(b, counts, value); });
  LoopNest nest(b);
  SmallVector<AffineExpr> result = nest.parallel(counts), position;
  for (auto [slide, index] : llvm::zip_equal(window, result)) {
    position.push_back(index * slide.stride);
    if (!slide.size.is(1))
      position.back() =
          position.back() + nest.reduction(slide.size) * slide.dilation;
  }
  for (auto [x, value] : llvm::zip_equal(inputs, padding))
    nest.read(padForWindow(b, x, window, value), position);
  return nest.reduce(initial, [&](const LoopNest::Point &point) {
    return body(point, result, position);
  });
}

Tensors reduceWindows(Emitter &b, ArrayRef<Tensor> inputs,
                      ArrayRef<Scalar> padding, ArrayRef<Slide> window,
                      ArrayRef<Scalar> initial, Combiner combine) {
  const Shape &shape = inputs.front().getShape();
  for (const Tensor &x : inputs.drop_front())
    requireShape(b, x, shape);
  return visitWindows(b, inputs, padding, window,
                      getWindowCounts(b, shape, window), initial,
                      [&](const LoopNest::Point &point, ArrayRef<AffineExpr>,
                          ArrayRef<AffineExpr> position) {
                        return combine(point.accumulators, point.inputs,
                                       point.indices(position));
                      });
}

/// Folds each window into `initial`, whose type it computes in.
static Tensor accumulate(Emitter &b, const Tensor &x, ArrayRef<Slide> window,
                         Scalar initial, Scalar (*combine)(Scalar, Scalar)) {
  return visitWindows(
             b, x, convert(b, initial, x.getElementType()), window,
             getWindowCounts(b, x.getShape(), window), initial,
             [&](const LoopNest::Point &point, auto, auto) -> Scalars {
               return {combine(point.accumulators[0],
                               convert(b, point.inputs[0], initial.getType()))};
             })
      .front();
}

Tensor sumPool(Emitter &b, const Tensor &x, ArrayRef<Slide> window,
               Type resultType) {
  Scalar zero = b.scalar(0, widenType(resultType));
  return convert(b, accumulate(b, x, window, zero, operator+), resultType);
}

Tensor maxPool(Emitter &b, const Tensor &x, ArrayRef<Slide> window) {
  Type type = x.getElementType();
  return convert(b, accumulate(b, x, window, widen(lowest(b, type)), max),
                 type);
}

Shape getRowMajorWeights(ArrayRef<Dim> shape) {
  Shape weights;
  for (size_t axis = 1; axis <= shape.size(); ++axis)
    weights.push_back(product(shape.drop_front(axis)));
  return weights;
}

static Scalar getOffset(Emitter &b, ArrayRef<Dim> position,
                        ArrayRef<Dim> weights) {
  Dim offset = 0;
  for (auto [index, weight] : llvm::zip(position, weights))
    offset = offset + index * weight;
  return convert(b, offset, b.getI64Type());
}

Tensor chooseInWindows(Emitter &b, const Tensor &x, ArrayRef<Slide> window,
                       ArrayRef<Dim> weights,
                       function_ref<Scalar(Scalar, Scalar)> replaces) {
  auto step = [&](ArrayRef<Scalar> best, ArrayRef<Scalar> elements,
                  ArrayRef<Dim> padded) -> Scalars {
    Shape position;
    Scalar isInside = true;
    for (auto [index, slide, extent] :
         llvm::zip_equal(padded, window, x.getShape())) {
      position.push_back(index - slide.before);
      if (!slide.before.is(0) || !(slide.after + slide.overhang).is(0))
        isInside =
            isInside & (position.back() >= 0) & (position.back() < extent);
    }
    Scalar isBetter = replaces(best[0], elements[0]);
    Scalar wins = isInside & ((best[1] < 0) | isBetter);
    return {select(wins, elements[0], best[0]),
            select(wins, getOffset(b, position, weights), best[1])};
  };
  Scalar unused = b.scalar(0, x.getElementType());
  return reduceWindows(b, x, unused, window,
                       {unused, b.scalar(-1, b.getI64Type())}, step)
      .back();
}

Tensor argMaxPool(Emitter &b, const Tensor &x, ArrayRef<Slide> window,
                  ArrayRef<Dim> weights) {
  return chooseInWindows(b, x, window, weights, [](Scalar held, Scalar next) {
    held = widen(held);
    next = widen(next);
    return (next > held) | (isNaN(next) & !isNaN(held));
  });
}

static Window transposeWindow(ArrayRef<Slide> window, ArrayRef<Dim> shape) {
  Window transposed;
  for (auto [slide, extent] : llvm::zip(window, shape))
    transposed.push_back(slide.transposed(extent));
  return transposed;
}

Tensor maxPoolGradient(Emitter &b, const Tensor &x, ArrayRef<Slide> window,
                       const Tensor &gradient) {
  Type type = gradient.getElementType();
  Shape weights = getRowMajorWeights(x.getShape());
  Tensor winners = argMaxPool(b, x, window, weights);
  Tensors sums = visitWindows(
      b, {requireShape(b, gradient, winners.getShape()), winners},
      {b.scalar(0, type), b.scalar(-1, b.getI64Type())},
      transposeWindow(window, x.getShape()), x.getShape(),
      b.scalar(0, widenType(type)),
      [&](const LoopNest::Point &point, ArrayRef<AffineExpr> result,
          auto) -> Scalars {
        Scalar won =
            point.inputs[1] == getOffset(b, point.indices(result), weights);
        return {point.accumulators[0] + select(won, widen(point.inputs[0]), 0)};
      });
  return convert(b, sums.front(), type);
}

Tensor sharedMaxPoolGradient(Emitter &b, const Tensor &x,
                             ArrayRef<Slide> window, const Tensor &pooled,
                             const Tensor &gradient, double tolerance) {
  Type type = gradient.getElementType();
  Shape shape = maxPool(b, x, window).getShape();
  Tensors sums = visitWindows(
      b, {requireShape(b, gradient, shape), requireShape(b, pooled, shape)},
      {b.scalar(0, type), b.scalar(0, pooled.getElementType())},
      transposeWindow(window, x.getShape()), x.getShape(),
      b.scalar(0, widenType(type)),
      [&](const LoopNest::Point &point, ArrayRef<AffineExpr> result,
          auto) -> Scalars {
        Scalar distance = abs(widen(extract(b, x, point.indices(result))) -
                              widen(point.inputs[1]));
        return {point.accumulators[0] +
                select(distance < tolerance, widen(point.inputs[0]), 0)};
      });
  return convert(b, sums.front(), type);
}

/// How many elements of window `index` an average counts along one dimension.
static Dim countElements(const Slide &slide, Dim extent, Dim index,
                         bool countsPadding) {
  if (slide.overhang.is(0) &&
      (countsPadding || (slide.before.is(0) && slide.after.is(0))))
    return slide.size;
  auto countBelow = [&](Dim bound) {
    Dim distance = max(bound - index * slide.stride, 0);
    return min((distance + (slide.dilation - 1)) / slide.dilation, slide.size);
  };
  Dim end = slide.before + extent;
  return countsPadding ? countBelow(end + slide.after)
                       : countBelow(end) - countBelow(slide.before);
}

/// Divides each of `values` by the number of elements in its window.
static Tensor divideByCount(Emitter &b, const Tensor &values,
                            ArrayRef<Dim> inputShape, ArrayRef<Slide> window,
                            bool countsPadding, Type resultType) {
  b.require(kindOf(resultType) == NumberKind::Float,
            "expected floats, but got {0}", resultType);
  LoopNest nest(b);
  SmallVector<AffineExpr> loops = nest.parallel(values.getShape());
  nest.read(values, loops);
  return nest.map([&](const LoopNest::Point &point) {
    Dim count = 1;
    for (auto [slide, extent, loop] : llvm::zip(window, inputShape, loops))
      count = count *
              countElements(slide, extent, point.index(loop), countsPadding);
    Scalar value = widen(point.inputs[0]);
    return convert(b, value / convert(b, count, value.getType()), resultType);
  });
}

Tensor averagePool(Emitter &b, const Tensor &x, ArrayRef<Slide> window,
                   bool countsPadding) {
  Type type = x.getElementType();
  return divideByCount(b, sumPool(b, x, window, widenType(type)), x.getShape(),
                       window, countsPadding, type);
}

Tensor averagePoolGradient(Emitter &b, ArrayRef<Dim> inputShape,
                           ArrayRef<Slide> window, const Tensor &gradient) {
  Type type = gradient.getElementType();
  Tensor shares = divideByCount(
      b, requireShape(b, gradient, getWindowCounts(b, inputShape, window)),
      inputShape, window, /*countsPadding=*/false, widenType(type));
  return assumeShape(
      b, sumPool(b, shares, transposeWindow(window, inputShape), type),
      inputShape);
}

Tensor overlapWindows(Emitter &b, const Tensor &windows, ArrayRef<Dim> extents,
                      ArrayRef<Slide> window) {
  if (b.hasFailed())
    return b.placeholder();
  // The indices are the kept dimensions, those within a window, and the image.
  size_t rank = window.size(), kept = windows.getRank() - 2 * rank;
  Shape sizes = windows.getShape();
  SmallVector<AffineExpr> position, result;
  for (size_t axis = 0; axis < kept + rank; ++axis)
    position.push_back(b.getAffineDimExpr(axis));
  result.append(position.begin(), position.begin() + kept);
  SmallVector<Span> flipped = wholeSpans(windows);
  Window padding(kept + rank);
  for (auto [axis, slide, extent] : llvm::enumerate(window, extents)) {
    flipped[kept + axis] = {slide.size - 1, slide.size, -1};
    padding.push_back(slide.transposed(extent));
    sizes[kept + rank + axis] = extent;
    result.push_back(b.getAffineDimExpr(kept + rank + axis));
    position.push_back(result.back() + position[kept + axis] * slide.dilation);
  }
  Type type = windows.getElementType();
  Tensor padded =
      padForWindow(b, slice(b, windows, flipped), padding, b.scalar(0, type));
  return sumOfProducts(b, sizes, Factor{padded, position}, result, type);
}

} // namespace mlird::lowering
