//===- Extremes.h - How far floats reach from zero --------------*- C++ -*-===//

#ifndef MLIRD_PASSES_LOWERING_BUILDERS_EXTREMES_H
#define MLIRD_PASSES_LOWERING_BUILDERS_EXTREMES_H

#include "passes/lowering/Builders/Axes.h"

namespace mlird::lowering {

struct Extremes {
  Tensor low, high;
};

/// The least and the greatest of 0 and the floats in `x`. A NaN shows in at
/// least one of the two.
Extremes findExtremesWithZero(Emitter &b, const Tensor &x, const Axes &axes);

} // namespace mlird::lowering

#endif // MLIRD_PASSES_LOWERING_BUILDERS_EXTREMES_H
