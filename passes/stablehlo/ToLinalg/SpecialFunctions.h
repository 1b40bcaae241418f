//===- SpecialFunctions.h - Functions that no upstream op computes -*- C++
//-*-===//
//
// Each takes a float, and computes in f64.
//
//===----------------------------------------------------------------------===//

#ifndef MLIRD_PASSES_STABLEHLO_TOLINALG_SPECIALFUNCTIONS_H
#define MLIRD_PASSES_STABLEHLO_TOLINALG_SPECIALFUNCTIONS_H

#include "passes/lowering/Core/Scalar.h"

namespace mlird::stablehlo {

/// The logarithm of the gamma function's magnitude. It is infinite at a pole.
lowering::Scalar logGamma(lowering::Scalar x);

/// The derivative of `logGamma`. It is NaN at a pole.
lowering::Scalar digamma(lowering::Scalar x);

lowering::Scalar inverseErf(lowering::Scalar x);

/// The modified Bessel function I1, times exp(-|x|).
lowering::Scalar scaledBesselI1(lowering::Scalar x);

} // namespace mlird::stablehlo

#endif // MLIRD_PASSES_STABLEHLO_TOLINALG_SPECIALFUNCTIONS_H
