//===- Taps.h - Weighted sums of neighbors along an axis --------*- C++ -*-===//

#ifndef MLIRD_PASSES_LOWERING_BUILDERS_TAPS_H
#define MLIRD_PASSES_LOWERING_BUILDERS_TAPS_H

#include "passes/lowering/Core/Emitter.h"

namespace mlird::lowering {

/// For each position of the result, a row of source elements and their weights.
/// The indices are i64 and in range. A weight of 0 has no effect, even on an
/// element that is not finite.
struct Taps {
  Tensor indices, weights;
};

/// The weights and the result have `widenType` of the floats in `x`.
Tensor interpolate(Emitter &b, const Tensor &x, int64_t axis, const Taps &taps);

/// The gradient of that: hands each element of `gradient` back to its taps.
Tensor distribute(Emitter &b, const Tensor &gradient, int64_t axis,
                  Dim sourceSize, const Taps &taps);

} // namespace mlird::lowering

#endif // MLIRD_PASSES_LOWERING_BUILDERS_TAPS_H
