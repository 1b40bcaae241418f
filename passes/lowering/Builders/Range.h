//===- Range.h - Evenly spaced numbers --------------------------*- C++ -*-===//

#ifndef MLIRD_PASSES_LOWERING_BUILDERS_RANGE_H
#define MLIRD_PASSES_LOWERING_BUILDERS_RANGE_H

#include "passes/lowering/Core/Emitter.h"

namespace mlird::lowering {

/// The numbers from `start` up to but not including `limit`, `step` apart. The
/// three have one type. Floats are computed in `realType`, which decides the
/// length where `limit` is nearly met.
Tensor range(Emitter &b, Scalar start, Scalar limit, Scalar step,
             mlir::Type realType);

} // namespace mlird::lowering

#endif // MLIRD_PASSES_LOWERING_BUILDERS_RANGE_H
