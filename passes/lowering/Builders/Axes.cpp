//===- Axes.cpp - A set of dimensions, static or not ----------------------===//

#include "passes/lowering/Builders/Axes.h"

#include "passes/lowering/Builders/LoopNest.h"
#include "passes/lowering/Core/Checks.h"
#include "passes/lowering/Core/ScalarFunctions.h"

using namespace mlir;

namespace mlird::lowering {

Scalar namesDimension(Dim axis, int64_t dimension, int64_t rank) {
  return (axis == dimension) | (axis == dimension - rank);
}

static Scalar isInRange(Dim axis, int64_t rank) {
  return (axis >= -rank) & (axis < rank);
}

Axes Axes::of(Emitter &b, int64_t rank, ArrayRef<Dim> axes, bool keepDims) {
  Scalars isReduced(rank, false);
  int64_t dynamic = 0;
  for (const Dim &axis : axes) {
    if (std::optional<int64_t> constant = axis.getConstant()) {
      normalizeAxis(b, *constant, rank);
    } else {
      requireShowing(b, isInRange(axis, rank),
                     "an axis is out of range for rank {0} (got {1})",
                     {rank, axis});
      ++dynamic;
    }
    for (auto [dimension, reduced] : llvm::enumerate(isReduced))
      reduced = reduced | namesDimension(axis, dimension, rank);
  }
  int64_t open = llvm::count_if(
      isReduced, [](const Scalar &reduced) { return !reduced.is(true); });
  return {isReduced, keepDims, std::max<int64_t>(open - dynamic, 0)};
}

Axes Axes::of(Emitter &b, int64_t rank, const Tensor &axes, bool keepDims) {
  b.require(axes.getRank() <= 1 && isInteger(axes.getElementType()),
            "axes must be a list of integers");
  if (axes.getStaticCount())
    return of(b, rank, toDims(b, axes), keepDims);

  // One flag for each dimension, and a last one for an axis out of range.
  LoopNest nest(b);
  nest.read(axes, nest.reduction(axes.dim(0)));
  Tensors flags =
      nest.reduce(Scalars(rank + 1, b.scalar(false, b.getI1Type())),
                  [&](const LoopNest::Point &point) {
                    const Scalars &seen = point.accumulators;
                    Dim axis = convert(b, point.inputs[0], b.getIndexType());
                    Scalars next;
                    for (int64_t dimension = 0; dimension < rank; ++dimension)
                      next.push_back(seen[dimension] |
                                     namesDimension(axis, dimension, rank));
                    next.push_back(seen[rank] | !isInRange(axis, rank));
                    return next;
                  });
  Axes result{.keepDims = keepDims};
  for (const Tensor &flag : flags)
    result.isReduced.push_back(toScalar(b, flag));
  b.require(!result.isReduced.pop_back_val(),
            "an axis is out of range for rank {0}", rank);
  return result;
}

Axes Axes::distinct(Emitter &b, int64_t rank, ArrayRef<Dim> axes) {
  Axes named = of(b, rank, axes, /*keepDims=*/false);
  Dim count = 0;
  for (const Scalar &isNamed : named.isReduced)
    count = count + select(isNamed, 1, 0);
  requireShowing(b, count == axes.size(), "the axes {0} repeat", {axes});
  return named;
}

bool Axes::isStatic() const {
  return llvm::all_of(isReduced, [](const Scalar &reduced) {
    return reduced.getConstant().has_value();
  });
}

Shape Axes::apply(Emitter &b, ArrayRef<Dim> shape) const {
  Shape result;
  if (keepDims || isStatic()) {
    for (auto [size, reduced] : llvm::zip_equal(shape, isReduced))
      if (keepDims || reduced.is(false))
        result.push_back(select(reduced, 1, size));
    return result;
  }
  if (!keptRank) {
    b.fail("the result stays unranked, because the number of axes is not "
           "known at compile time");
    return result;
  }
  // Each kept size goes to the place given by the number of kept ones before.
  result.assign(*keptRank, 1);
  Dim kept = 0;
  for (auto [size, reduced] : llvm::zip_equal(shape, isReduced)) {
    for (auto [place, resultSize] : llvm::enumerate(result))
      resultSize = select((!reduced) & (kept == place), size, resultSize);
    kept = kept + select(reduced, 0, 1);
  }
  requireShowing(b, kept == *keptRank,
                 "the axes must leave {0} dimensions, but leave {1}",
                 {*keptRank, kept});
  return result;
}

} // namespace mlird::lowering
