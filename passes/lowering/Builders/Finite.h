//===- Finite.h - Whether a tensor is free of NaN and infinity --*- C++ -*-===//

#ifndef MLIRD_PASSES_LOWERING_BUILDERS_FINITE_H
#define MLIRD_PASSES_LOWERING_BUILDERS_FINITE_H

#include "passes/lowering/Core/Emitter.h"

namespace mlird::lowering {

/// The answer is a constant for integers, and for weights of any size that are
/// finite, also after they were reshaped, transposed or widened.
Scalar isAllFinite(Emitter &b, const Tensor &x);

} // namespace mlird::lowering

#endif // MLIRD_PASSES_LOWERING_BUILDERS_FINITE_H
