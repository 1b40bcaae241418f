//===- FastFourier.h - Fourier transforms in n log n ------------*- C++ -*-===//

#ifndef MLIRD_PASSES_LOWERING_BUILDERS_FASTFOURIER_H
#define MLIRD_PASSES_LOWERING_BUILDERS_FASTFOURIER_H

#include "passes/lowering/Core/Emitter.h"

namespace mlird::lowering {

/// The forward transform of each row of a matrix of complex<f64>. The rows have
/// any positive length, static or not.
Tensor transformRows(Emitter &b, const Tensor &rows);

} // namespace mlird::lowering

#endif // MLIRD_PASSES_LOWERING_BUILDERS_FASTFOURIER_H
