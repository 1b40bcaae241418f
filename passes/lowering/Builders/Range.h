//===- Range.h - Evenly spaced numbers --------------------------*- C++ -*-===//

#ifndef MLIRD_PASSES_LOWERING_BUILDERS_RANGE_H
#define MLIRD_PASSES_LOWERING_BUILDERS_RANGE_H

#include "passes/lowering/Core/Emitter.h"

namespace mlird::lowering {

/// How a range of floats rounds, which differs between frameworks.
struct RangeRounding {
  /// The type of the distance to the limit, and of the elements' arithmetic.
  mlir::Type arithmetic;
  /// The type of the distance over the step. It decides the length where the
  /// limit is nearly met.
  mlir::Type quotient;
  /// Whether each element is the one before plus the step, errors and all.
  bool accumulates = false;
};

/// The numbers from `start` up to but not including `limit`, `step` apart. The
/// three have one type.
Tensor range(Emitter &b, Scalar start, Scalar limit, Scalar step,
             RangeRounding rounding);

} // namespace mlird::lowering

#endif // MLIRD_PASSES_LOWERING_BUILDERS_RANGE_H
