//===- ScalarFunctions.h - Mathematics and casts on scalars -----*- C++ -*-===//

#ifndef MLIRD_PASSES_LOWERING_CORE_SCALARFUNCTIONS_H
#define MLIRD_PASSES_LOWERING_CORE_SCALARFUNCTIONS_H

#include "passes/lowering/Core/Scalar.h"

namespace mlird::lowering {

Scalar abs(Scalar x);
Scalar ceil(Scalar x);
Scalar floor(Scalar x);
Scalar roundToEven(Scalar x);
Scalar sqrt(Scalar x);
Scalar exp(Scalar x);
Scalar log(Scalar x);
Scalar sin(Scalar x);
Scalar cos(Scalar x);
Scalar tanh(Scalar x);
Scalar erf(Scalar x);
Scalar isNaN(Scalar x);
Scalar isFinite(Scalar x);

/// Converts between any two kinds of number, `index` included.
///   - To bool: whether `x` is not zero.
///   - Integer to integer: wraps.
///   - Float to integer: toward zero, saturating, and NaN gives 0.
///   - Complex to real: the real part.
Scalar convert(Emitter &b, Scalar x, mlir::Type type);

/// `x` as an f32 if it is a narrower float.
Scalar widen(Scalar x);

/// The least and the greatest value of a type; infinities, for floats.
Scalar lowest(Emitter &b, mlir::Type type);
Scalar highest(Emitter &b, mlir::Type type);

} // namespace mlird::lowering

#endif // MLIRD_PASSES_LOWERING_CORE_SCALARFUNCTIONS_H
