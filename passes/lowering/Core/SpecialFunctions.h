//===- SpecialFunctions.h - Gamma, Bessel and inverse erf -------*- C++ -*-===//
//
// Each takes a float, and computes in f64.
//
//===----------------------------------------------------------------------===//

#ifndef MLIRD_PASSES_LOWERING_CORE_SPECIALFUNCTIONS_H
#define MLIRD_PASSES_LOWERING_CORE_SPECIALFUNCTIONS_H

#include "passes/lowering/Core/Scalar.h"

namespace mlird::lowering {

/// The logarithm of the gamma function's magnitude. It is infinite at a pole.
Scalar logGamma(Scalar x);

/// The derivative of `logGamma`. It is NaN at a pole.
Scalar digamma(Scalar x);

/// This one computes floats of up to 32 bits in f32.
Scalar inverseErf(Scalar x);

/// The modified Bessel function I1, times exp(-|x|).
Scalar scaledBesselI1(Scalar x);

} // namespace mlird::lowering

#endif // MLIRD_PASSES_LOWERING_CORE_SPECIALFUNCTIONS_H
