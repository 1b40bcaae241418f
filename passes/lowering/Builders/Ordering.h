//===- Ordering.h - Running totals, sorting and top-k -----------*- C++ -*-===//

#ifndef MLIRD_PASSES_LOWERING_BUILDERS_ORDERING_H
#define MLIRD_PASSES_LOWERING_BUILDERS_ORDERING_H

#include "passes/lowering/Builders/Reduction.h"

namespace mlird::lowering {

struct Scan {
  /// The total of no elements. The totals are kept in its type.
  Scalar initial;
  llvm::function_ref<Scalar(Scalar total, Scalar element)> combine;
  /// As in `Accumulation`.
  bool isExclusive = false, isReversed = false;
};

/// The running totals along `axis`, with one step for each element.
Tensor scan(Emitter &b, const Tensor &x, Dim axis, const Scan &how,
            mlir::Type resultType);

struct Accumulation {
  /// Reduction::Sum or Reduction::Prod.
  Reduction kind;
  /// Whether an element is left out of its own total.
  bool isExclusive = false;
  /// Whether the totals run from the end.
  bool isReversed = false;
};

/// The running totals along `axis`. Narrow floats accumulate in f32.
Tensor cumulate(Emitter &b, const Tensor &x, Dim axis, Accumulation how);

/// The positions of the elements that are not zero, in row-major order: an i64
/// matrix with a row for each.
Tensor findNonZero(Emitter &b, const Tensor &x);

/// Whether the elements `x`, one of each key, go strictly before `y`.
using Comparator = llvm::function_ref<Scalar(llvm::ArrayRef<Scalar> x,
                                             llvm::ArrayRef<Scalar> y)>;

/// The i64 positions that sort `keys`, which have one shape, along `axis`. The
/// sort is stable and takes O(n log n). Apply it with `Selection::elements`.
Tensor sortedOrder(Emitter &b, llvm::ArrayRef<Tensor> keys, int64_t axis,
                   Comparator precedes);

/// The `k` greatest or least elements along `axis`, in order, and their i64
/// positions. The earlier one wins a tie, and NaN is greater than any number.
Tensors topK(Emitter &b, Extreme extreme, const Tensor &x, Dim k, int64_t axis);

/// The distinct values of a list. All but `values` are i64.
struct UniqueValues {
  Tensor values;
  /// Where each value first is, and how often it occurs.
  Tensor firsts, counts;
  /// For each element of the list, its place in `values`.
  Tensor inverse;
};

/// The values are ascending if `isSorted`, and else in the order of the list.
/// No NaN equals another.
UniqueValues findUnique(Emitter &b, const Tensor &list, bool isSorted);

/// The same for the slices of `x` along `axis`, which compare
/// lexicographically.
UniqueValues findUniqueSlices(Emitter &b, const Tensor &x, int64_t axis,
                              bool isSorted);

} // namespace mlird::lowering

#endif // MLIRD_PASSES_LOWERING_BUILDERS_ORDERING_H
