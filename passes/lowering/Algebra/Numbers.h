//===- Numbers.h - Scalars of the factorizations ----------------*- C++ -*-===//

#ifndef MLIRD_PASSES_LOWERING_ALGEBRA_NUMBERS_H
#define MLIRD_PASSES_LOWERING_ALGEBRA_NUMBERS_H

#include "passes/lowering/Core/ComplexFunctions.h"
#include "passes/lowering/Core/Emitter.h"
#include "passes/lowering/Core/ScalarFunctions.h"

namespace mlird::lowering {

/// The type of the parts of a complex number; otherwise `type`.
mlir::Type getRealType(mlir::Type type);

/// For f32 and f64: the largest relative error of rounding, and the least
/// normal number.
double getRoundingError(mlir::Type type);
double getLeastNormal(mlir::Type type);

/// `x`, or NaN in each of its parts if `isInvalid`.
Scalar invalidateIf(Scalar isInvalid, Scalar x);

Scalar copySign(Scalar magnitude, Scalar sign);

/// These take a real or a complex `z`, and a real `x`.
Scalar multiplyParts(Scalar z, Scalar x);
Scalar divideParts(Scalar z, Scalar x);
Scalar getLargerPart(Scalar z);
Scalar getSquaredModulus(Scalar z);

/// A power of two that brings numbers up to `largest` into a range in which
/// their squares can be added, and the small ones keep their digits.
struct Scaling {
  explicit Scaling(Scalar largest);

  Scalar apply(Scalar z) const { return multiplyParts(z, factor); }
  Scalar undo(Scalar z) const { return multiplyParts(z, inverse); }

  Scalar factor, inverse;
};

} // namespace mlird::lowering

#endif // MLIRD_PASSES_LOWERING_ALGEBRA_NUMBERS_H
