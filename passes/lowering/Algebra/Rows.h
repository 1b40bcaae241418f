//===- Rows.h - Operations on the rows of a matrix --------------*- C++ -*-===//
//
// Nearly all the time goes into these. Their inner loops run along rows and
// carry no sum, so they are vectorized without reordering any arithmetic.
//
//===----------------------------------------------------------------------===//

#ifndef MLIRD_PASSES_LOWERING_ALGEBRA_ROWS_H
#define MLIRD_PASSES_LOWERING_ALGEBRA_ROWS_H

#include "passes/lowering/Algebra/Numbers.h"
#include "passes/lowering/Algebra/Routine.h"

namespace mlird::lowering {

/// The positions [from, to).
struct Interval {
  Dim from, to;
};

void copyMatrix(Routine &r, const Array &target, const Array &source);
void setIdentity(Routine &r, const Array &matrix);
void swapRows(Routine &r, const Array &matrix, Dim p, Dim q);

/// In `columns`, subtracts `factor` times the vector `source` from `target`.
void subtractMultiple(Routine &r, const Array &target, const Array &source,
                      Scalar factor, Interval columns);

/// The same for each row i in `rows` of `matrix`, with the factor `weight(i)`.
/// `target` may be another row of `matrix`.
void subtractRows(Routine &r, const Array &target, const Array &matrix,
                  Interval rows, Interval columns,
                  llvm::function_ref<Scalar(Dim)> weight);

/// Multiplies `matrix` by a `Scaling` for its largest element. It also tells
/// whether all elements are finite.
std::pair<Scaling, Scalar> normalize(Routine &r, const Array &matrix);

} // namespace mlird::lowering

#endif // MLIRD_PASSES_LOWERING_ALGEBRA_ROWS_H
