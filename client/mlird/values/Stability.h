//===- Stability.h - Whether odd floats suit a module -----------*- C++ -*-===//

#ifndef MLIRD_CLIENT_MLIRD_VALUES_STABILITY_H
#define MLIRD_CLIENT_MLIRD_VALUES_STABILITY_H

#include "client/mlird/values/Program.h"

namespace mlird::client {

/// On floats far from those that it is meant for, a module may overflow,
/// underflow or cancel, and a right pass may make it do so in another order. A
/// difference there counts only if this holds: the original's results are
/// finite, and hardly move in the other rounding modes. Those also show an
/// overflow on the way, which rounding towards zero turns into a finite number.
bool isStable(Program &original, Program &changed, const Calls &calls,
              double seconds);

} // namespace mlird::client

#endif // MLIRD_CLIENT_MLIRD_VALUES_STABILITY_H
