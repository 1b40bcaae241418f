//===- Reduction.cpp - Reductions over any set of axes --------------------===//

#include "passes/lowering/Builders/Reduction.h"

#include "passes/lowering/Builders/Elementwise.h"
#include "passes/lowering/Builders/LoopNest.h"
#include "passes/lowering/Builders/Shapes.h"
#include "passes/lowering/Core/Checks.h"
#include "passes/lowering/Core/ScalarFunctions.h"

using namespace mlir;

namespace mlird::lowering {

/// A dimension that is decided at run time gets both a parallel and a
/// reduction loop. One of them has the extent 1, so their sum is the index.
Tensors reduce(Emitter &b, ArrayRef<Tensor> inputs, const Axes &axes,
               ArrayRef<Scalar> initial, Combiner combine) {
  const Shape &shape = inputs.front().getShape();
  b.require(shape.size() == axes.isReduced.size(),
            "expected rank {0}, but got rank {1}", axes.isReduced.size(),
            shape.size());
  for (const Tensor &x : inputs.drop_front())
    requireShape(b, x, shape);
  if (b.hasFailed())
    return Tensors(initial.size(), b.placeholder());

  LoopNest nest(b);
  SmallVector<AffineExpr> position;
  for (auto [size, reduced] : llvm::zip_equal(shape, axes.isReduced)) {
    AffineExpr index = b.getAffineConstantExpr(0);
    if (!reduced.is(true))
      index = index + nest.parallel(select(reduced, 1, size));
    if (!reduced.is(false))
      index = index + nest.reduction(select(reduced, size, 1));
    position.push_back(index);
  }
  for (const Tensor &x : inputs)
    nest.read(x, position);
  Tensors results = nest.reduce(initial, [&](const LoopNest::Point &point) {
    return combine(point.accumulators, point.inputs, point.indices(position));
  });
  Shape resultShape = axes.apply(b, shape);
  for (Tensor &result : results)
    result = reshape(b, result, resultShape);
  return results;
}

/// Folds `term(element)` into `initial`, whose type it computes in.
static Tensor accumulate(Emitter &b, const Tensor &x, const Axes &axes,
                         Scalar initial, Scalar (*combine)(Scalar, Scalar),
                         Scalar (*term)(Scalar) = nullptr) {
  auto step = [&](ArrayRef<Scalar> accumulators, ArrayRef<Scalar> elements,
                  ArrayRef<Dim>) -> Scalars {
    Scalar element = convert(b, elements[0], initial.getType());
    return {combine(accumulators[0], term ? term(element) : element)};
  };
  return reduce(b, x, axes, initial, step).front();
}

/// log(sum(exp(x - m))) + m, where m is the maximum. An infinite maximum is
/// left out, or it would make NaN of itself.
static Tensor logSumExp(Emitter &b, const Tensor &x, const Axes &axes,
                        Type real) {
  Axes keeping{axes.isReduced, /*keepDims=*/true};
  Tensor peak = accumulate(b, x, keeping, lowest(b, real), max);
  auto shift = [](Scalar peak) { return select(isFinite(peak), peak, 0); };
  Tensor terms = elementwise(b, {x, peak}, [&](ArrayRef<Scalar> e) {
    return exp(convert(b, e[0], real) - shift(e[1]));
  });
  Tensor sum = accumulate(b, assumeShape(b, terms, x.getShape()), axes,
                          b.scalar(0, real), operator+);
  return elementwise(
      b, {sum, reshape(b, peak, sum.getShape())}, [&](ArrayRef<Scalar> e) {
        return convert(b, log(e[0]) + shift(e[1]), x.getElementType());
      });
}

static Tensor mean(Emitter &b, const Tensor &x, const Axes &axes) {
  Type type = x.getElementType(), wide = widenType(type);
  Dim count = 1;
  for (auto [size, reduced] : llvm::zip(x.getShape(), axes.isReduced))
    count = count * select(reduced, size, 1);
  if (isInteger(type)) {
    wide = b.getI64Type();
    if (kindOf(type) == NumberKind::Unsigned)
      wide = b.getIntegerType(64, /*isSigned=*/false);
    count = max(count, 1);
  }
  Scalar divisor = convert(b, count, wide);
  Tensor sum = accumulate(b, x, axes, b.scalar(0, wide), operator+);
  return elementwise(b, sum, [&](ArrayRef<Scalar> e) {
    return convert(b, e[0] / divisor, type);
  });
}

Tensor reduce(Emitter &b, Reduction kind, const Tensor &x, const Axes &axes) {
  Type type = x.getElementType(), wide = widenType(type);
  Type real = isInteger(type) ? b.getF64Type() : wide;
  auto square = [](Scalar value) { return value * value; };
  auto sum = [&](Type in, Scalar (*term)(Scalar) = nullptr) {
    return accumulate(b, x, axes, b.scalar(0, in), operator+, term);
  };
  auto finish = [&](const Tensor &total, Scalar (*last)(Scalar)) {
    return elementwise(b, total, [&](ArrayRef<Scalar> e) {
      return convert(b, last(e[0]), type);
    });
  };

  switch (kind) {
  case Reduction::Sum:
    return convert(b, sum(wide), type);
  case Reduction::Prod:
    return convert(b, accumulate(b, x, axes, b.scalar(1, wide), operator*),
                   type);
  case Reduction::Max:
    return convert(b, accumulate(b, x, axes, lowest(b, wide), max), type);
  case Reduction::Min:
    return convert(b, accumulate(b, x, axes, highest(b, wide), min), type);
  case Reduction::Mean:
    return mean(b, x, axes);
  case Reduction::L1:
    return convert(b, sum(wide, abs), type);
  case Reduction::L2:
    return finish(sum(real, square), sqrt);
  case Reduction::SumSquare:
    return convert(b, sum(wide, square), type);
  case Reduction::LogSum:
    return finish(sum(real), log);
  case Reduction::LogSumExp:
    return logSumExp(b, x, axes, real);
  }
}

Tensor argExtreme(Emitter &b, Extreme extreme, Tie tie, const Tensor &x,
                  Dim axis, bool keepDims, Type indexType, NaNRule nanRule) {
  Axes axes = Axes::of(b, x.getRank(), axis, keepDims);
  auto alongAxis = [&](ArrayRef<Dim> dims) {
    Dim result = 0;
    for (auto [dim, reduced] : llvm::zip(dims, axes.isReduced))
      result = select(reduced, dim, result);
    return result;
  };
  requireShowing(b, alongAxis(x.getShape()) > 0,
                 "the axis has no elements in the shape {0}", {x.getShape()});

  bool isMax = extreme == Extreme::Max;
  Type wide = widenType(x.getElementType()), i64 = b.getI64Type();
  // Ties are settled by position, so the order of the visits does not matter.
  auto step = [&](ArrayRef<Scalar> best, ArrayRef<Scalar> elements,
                  ArrayRef<Dim> position) -> Scalars {
    Scalar value = widen(elements[0]);
    Scalar index = convert(b, alongAxis(position), i64);
    Scalar better = isMax ? value > best[0] : value < best[0];
    Scalar equal = value == best[0];
    if (nanRule == NaNRule::Wins) {
      better = better | (isNaN(value) & !isNaN(best[0]));
      equal = equal | (isNaN(value) & isNaN(best[0]));
    }
    Scalar nearer = tie == Tie::First ? index < best[1] : index > best[1];
    Scalar wins = better | (equal & nearer);
    return {select(wins, value, best[0]), select(wins, index, best[1])};
  };
  Scalar worst = isMax ? lowest(b, wide) : highest(b, wide);
  return convert(b, reduce(b, x, axes, {worst, b.scalar(0, i64)}, step).back(),
                 indexType);
}

} // namespace mlird::lowering
