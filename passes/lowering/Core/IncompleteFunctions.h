//===- IncompleteFunctions.h - Incomplete gamma and beta --------*- C++ -*-===//
//
// Each is regularized, so it is a probability. It takes floats of one type,
// computes in f64, and is NaN outside its domain.
//
//===----------------------------------------------------------------------===//

#ifndef MLIRD_PASSES_LOWERING_CORE_INCOMPLETEFUNCTIONS_H
#define MLIRD_PASSES_LOWERING_CORE_INCOMPLETEFUNCTIONS_H

#include "passes/lowering/Core/Scalar.h"

namespace mlird::lowering {

/// The shares of the gamma distribution below and above `x`, for a > 0 and
/// x >= 0. As in TensorFlow, the share below 0 is 0 for any `a`.
Scalar lowerGamma(Scalar a, Scalar x);
Scalar upperGamma(Scalar a, Scalar x);

/// The share of the beta distribution below `x`, for a, b > 0 and x in [0, 1].
Scalar incompleteBeta(Scalar a, Scalar b, Scalar x);

} // namespace mlird::lowering

#endif // MLIRD_PASSES_LOWERING_CORE_INCOMPLETEFUNCTIONS_H
