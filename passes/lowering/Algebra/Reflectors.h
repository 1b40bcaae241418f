//===- Reflectors.h - Householder reflectors --------------------*- C++ -*-===//
//
// A reflector is I - scale v v^H. `v` is zero before the position `first` and 1
// there, so only what follows is stored, in the place of the zeros it made.
//
//===----------------------------------------------------------------------===//

#ifndef MLIRD_PASSES_LOWERING_ALGEBRA_REFLECTORS_H
#define MLIRD_PASSES_LOWERING_ALGEBRA_REFLECTORS_H

#include "passes/lowering/Algebra/Rows.h"

namespace mlird::lowering {

/// Makes the reflector whose adjoint clears the vector `x` after `first`, and
/// gives its scale. What remains at `first` is real, with the opposite sign of
/// what was there, unless there was nothing to do.
Scalar makeReflector(Routine &r, const Array &x, Dim first);

/// Multiplies `columns` of `matrix` from the left. `sums` is space for a row.
void reflectColumns(Routine &r, const Array &matrix, Interval columns,
                    const Array &v, Dim first, Scalar scale, const Array &sums);

/// Replaces column `k` of `a` by its reflector, which it applies to the columns
/// after it. Gives the scale.
Scalar clearColumn(Routine &r, const Array &a, Dim k, const Array &sums);

/// Multiplies `matrix` from the left by the product of the reflectors in the
/// first `count` columns of `vectors`, which start `shift` below the diagonal.
void applyReflectors(Routine &r, const Array &matrix, const Array &vectors,
                     const Array &scales, Dim count, Dim shift);

} // namespace mlird::lowering

#endif // MLIRD_PASSES_LOWERING_ALGEBRA_REFLECTORS_H
