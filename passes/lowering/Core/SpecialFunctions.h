//===- SpecialFunctions.h - Gamma, Bessel and inverse erf -------*- C++ -*-===//
//
// Each takes floats, and computes in f64.
//
//===----------------------------------------------------------------------===//

#ifndef MLIRD_PASSES_LOWERING_CORE_SPECIALFUNCTIONS_H
#define MLIRD_PASSES_LOWERING_CORE_SPECIALFUNCTIONS_H

#include "passes/lowering/Core/Scalar.h"

namespace mlird::lowering {

/// The logarithm of the gamma function's magnitude. It is infinite at a pole.
Scalar logGamma(Scalar x);

/// What `logGamma` of a positive f64 exceeds Stirling's formula by.
Scalar stirlingError(Scalar z);

/// The derivative of `logGamma`. It is NaN at a pole.
Scalar digamma(Scalar x);

/// Derivative number `n` of `digamma`. It is NaN unless `n` is a natural
/// number.
Scalar polygamma(Scalar n, Scalar x);

/// Hurwitz's: the sum of (q + k)^-x over k from 0 on. It is NaN for x < 1, and
/// for q <= 0 unless `x` is whole. A pole is infinite if `x` is even, else NaN.
Scalar zeta(Scalar x, Scalar q);

/// This one computes floats of up to 32 bits in f32.
Scalar inverseErf(Scalar x);

/// The point below which the standard normal distribution has the share `p`.
Scalar inverseNormal(Scalar p);

/// The modified Bessel functions of the first kind, and those times exp(-|x|).
Scalar besselI0(Scalar x);
Scalar besselI1(Scalar x);
Scalar scaledBesselI0(Scalar x);
Scalar scaledBesselI1(Scalar x);

} // namespace mlird::lowering

#endif // MLIRD_PASSES_LOWERING_CORE_SPECIALFUNCTIONS_H
