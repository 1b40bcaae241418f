//===- Fourier.h - Discrete Fourier transforms ------------------*- C++ -*-===//

#ifndef MLIRD_PASSES_LOWERING_BUILDERS_FOURIER_H
#define MLIRD_PASSES_LOWERING_BUILDERS_FOURIER_H

#include "passes/lowering/Core/Emitter.h"

namespace mlird::lowering {

struct Fourier {
  bool isInverse = false;
  /// Whether the signal is real, and its spectrum has only the first
  /// `length / 2 + 1` frequencies.
  bool isOnesided = false;
};

/// The transform of `length` samples along `axis`, which is cropped or padded
/// with zeros to fit. `x` and the result hold floats. Their last dimension has
/// a real part and, if its size is 2, an imaginary one.
Tensor fourierOfParts(Emitter &b, const Tensor &x, int64_t axis, Dim length,
                      Fourier kind);

/// The transform of real or complex numbers along the last dimensions, one for
/// each of `lengths`, as in numpy's fftn, ifftn, rfftn and irfftn.
Tensor fourier(Emitter &b, const Tensor &x, llvm::ArrayRef<Dim> lengths,
               Fourier kind);

} // namespace mlird::lowering

#endif // MLIRD_PASSES_LOWERING_BUILDERS_FOURIER_H
