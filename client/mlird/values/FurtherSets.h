//===- FurtherSets.h - Inputs beyond the usual range ------------*- C++ -*-===//

// The usual sets are small in every way. These go further in one way at a time:
// in size, in magnitude, or in the number of calls. Each way has a small share
// of processor time, so a slow module gets none of them.

#ifndef MLIRD_CLIENT_MLIRD_VALUES_FURTHERSETS_H
#define MLIRD_CLIENT_MLIRD_VALUES_FURTHERSETS_H

#include "client/mlird/values/InputSets.h"

namespace mlird::client {

struct FurtherSet {
  Calls calls;
  /// Whether its floats are such as few modules are meant for.
  bool hasOddFloats = false;
};

struct FurtherReception {
  Reception reception;
  /// The processor time of the original, if it was taken.
  double seconds = 0;
};

/// The sets are variations of `base`, which the original takes in `seconds`.
void drawFurtherSets(const Subject &subject, const Recipe &base, double seconds,
                     const DrawingOptions &options,
                     const std::function<FurtherReception(FurtherSet)> &take);

} // namespace mlird::client

#endif // MLIRD_CLIENT_MLIRD_VALUES_FURTHERSETS_H
