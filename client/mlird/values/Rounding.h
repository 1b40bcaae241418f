//===- Rounding.h - Whether rounding explains a difference ------*- C++ -*-===//

// Some modules magnify the last bit: an argmax of nearly equal sums, a floor, a
// difference of large numbers. No tolerance suits those, so the module itself
// is asked. It runs again in the other rounding modes, which leave exact
// operations alone, and on inputs whose last digits are changed. What that
// moves, a reordered sum may move too.

#ifndef MLIRD_CLIENT_MLIRD_VALUES_ROUNDING_H
#define MLIRD_CLIENT_MLIRD_VALUES_ROUNDING_H

#include "client/mlird/values/Program.h"
#include "client/mlird/values/Reference.h"

namespace mlird::client {

/// The outcome in each of the three directed rounding modes.
std::vector<Outcome> runInOtherModes(Program &program, const Calls &calls,
                                     runner::Conditions conditions,
                                     double seconds);

/// The outcomes on inputs that are nearly the same. Round numbers stay, since
/// a fault that shows only on a tie must not be put down to rounding. There
/// are none where inputs of 0, 1 and -1 give whole floats, which is exact.
std::vector<Outcome> runOnNearbyInputs(Program &program, const Calls &calls,
                                       uint8_t unsetByte, double seconds);

/// One output of such runs, of those that got as far.
using Variants = std::vector<const Tensor *>;

/// Whether the `outliers` of `changed` are no larger, and no more, than those
/// that the original's rounding makes.
bool isWithinNoise(const Reference &reference, const Tensor &changed,
                   const std::vector<size_t> &outliers,
                   const Variants &ofOriginal);

/// Removes the outliers that the changed module's own rounding made, as where
/// 6 / 3 was exact and 6 * (1 / 3) is not.
void dropOwnNoise(const Reference &reference, const Tensor &changed,
                  std::vector<size_t> &outliers, const Variants &ofOriginal,
                  const Variants &ofChanged);

} // namespace mlird::client

#endif // MLIRD_CLIENT_MLIRD_VALUES_ROUNDING_H
