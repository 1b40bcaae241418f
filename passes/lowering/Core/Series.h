//===- Series.h - What special functions are made of ------------*- C++ -*-===//

#ifndef MLIRD_PASSES_LOWERING_CORE_SERIES_H
#define MLIRD_PASSES_LOWERING_CORE_SERIES_H

#include "passes/lowering/Core/Scalar.h"

namespace mlird::lowering {

/// To f64, and back to the type of `original`.
Scalar toDouble(Scalar x);
Scalar inTypeOf(Scalar original, Scalar result);

/// The sum of coefficients[k] * x^k.
Scalar polynomial(Scalar x, llvm::ArrayRef<double> coefficients);

/// The same for k below `terms`. The coefficients are asked for in order.
Scalar polynomial(Scalar x, int terms,
                  llvm::function_ref<double(int)> coefficient);

/// first + a(1) / (b(1) + a(2) / (b(2) + ...)) in f64, where `term` gives a(n)
/// and b(n). It stops when the value has settled or is NaN.
Scalar
continuedFraction(Scalar first,
                  llvm::function_ref<std::pair<Scalar, Scalar>(Scalar n)> term);

} // namespace mlird::lowering

#endif // MLIRD_PASSES_LOWERING_CORE_SERIES_H
