//===- Phases.h - Convolves a spread input without its zeros ----*- C++ -*-===//
//
// With an input that is spread by s, result q * s + r meets only every s-th tap
// of the filter. The phase r says which. So the phases can be further features
// of a plain convolution, whose results are then interleaved:
//
//   input   a 0 b 0 c            phase 0:  (a b c) * (u w)
//   filter  u v w          =>    phase 1:  (a b c) * (v)
//
//===----------------------------------------------------------------------===//

#ifndef MLIRD_PASSES_LOWERING_BUILDERS_PHASES_H
#define MLIRD_PASSES_LOWERING_BUILDERS_PHASES_H

#include "passes/lowering/Builders/Convolution.h"

namespace mlird::lowering {

/// Whether `slide` spreads its input, in a way that `convolveByPhase` takes.
bool hasPhases(const Slide &slide);

/// `convolve`, for operands that it has checked. Splits the slide `index`.
Tensor convolveByPhase(Emitter &b, const Convolution &convolution, size_t index,
                       const Tensor &input, const Tensor &filter,
                       mlir::Type resultType);

} // namespace mlird::lowering

#endif // MLIRD_PASSES_LOWERING_BUILDERS_PHASES_H
