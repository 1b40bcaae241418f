//===- Fourier.h - Discrete Fourier transforms ------------------*- C++ -*-===//

#ifndef MLIRD_PASSES_LOWERING_BUILDERS_FOURIER_H
#define MLIRD_PASSES_LOWERING_BUILDERS_FOURIER_H

#include "passes/lowering/Core/Emitter.h"

namespace mlird::lowering {

/// The transform of each f32 matrix in `x`, as in numpy.fft.rfft2. The matrices
/// are cropped or padded to the two `lengths`.
Tensor realFourier2D(Emitter &b, Tensor x, llvm::ArrayRef<Dim> lengths);

} // namespace mlird::lowering

#endif // MLIRD_PASSES_LOWERING_BUILDERS_FOURIER_H
