//===- MathFunctions.h - More functions of scalars --------------*- C++ -*-===//

#ifndef MLIRD_PASSES_LOWERING_CORE_MATHFUNCTIONS_H
#define MLIRD_PASSES_LOWERING_CORE_MATHFUNCTIONS_H

#include "passes/lowering/Core/ScalarFunctions.h"

namespace mlird::lowering {

Scalar tan(Scalar x);
Scalar asin(Scalar x);
Scalar acos(Scalar x);
Scalar atan(Scalar x);
Scalar atan2(Scalar y, Scalar x);
Scalar sinh(Scalar x);
Scalar cosh(Scalar x);
Scalar asinh(Scalar x);
Scalar acosh(Scalar x);
Scalar atanh(Scalar x);
Scalar expm1(Scalar x);
Scalar log1p(Scalar x);
Scalar erfc(Scalar x);
Scalar reciprocal(Scalar x);
Scalar isInfinite(Scalar x);

/// -1, 0 or 1. NaN stays.
Scalar sign(Scalar x);

/// Integers wrap, and a negative exponent rounds toward zero.
Scalar power(Scalar base, Scalar exponent);

/// Like / and %, but defined for all integers: the program checks that `y` is
/// not zero, and the least value divided by -1 wraps.
Scalar checkedDiv(Scalar x, Scalar y);
Scalar checkedMod(Scalar x, Scalar y);
/// The same, rounding down. The remainder has the sign of `y`.
Scalar floorDiv(Scalar x, Scalar y);
Scalar floorMod(Scalar x, Scalar y);

/// Flips every bit of an integer.
Scalar invertBits(Scalar x);
/// `count` must be below the width. A signed value keeps its sign to the right.
Scalar shiftLeft(Scalar x, Scalar count);
Scalar shiftRight(Scalar x, Scalar count);
/// The bits of `x` as another integer or float type of the same width.
Scalar bitcast(Emitter &b, Scalar x, mlir::Type type);

Scalar sigmoid(Scalar x);
Scalar softplus(Scalar x);
Scalar softsign(Scalar x);
Scalar elu(Scalar x, Scalar alpha);
Scalar leakyRelu(Scalar x, Scalar slope);
Scalar selu(Scalar x, Scalar alpha, Scalar scale);
Scalar hardSigmoid(Scalar x, Scalar alpha, Scalar beta);
Scalar thresholdedRelu(Scalar x, Scalar threshold);

/// `Erfc` keeps the digits of a negative result, which the 1 + erf(x) of `Erf`
/// cancels.
enum class GeluForm { Erfc, Erf, Tanh };
Scalar gelu(Scalar x, GeluForm form);

} // namespace mlird::lowering

#endif // MLIRD_PASSES_LOWERING_CORE_MATHFUNCTIONS_H
