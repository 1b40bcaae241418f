//===- InputSets.h - The search for inputs that a module takes --*- C++ -*-===//

#ifndef MLIRD_CLIENT_MLIRD_VALUES_INPUTSETS_H
#define MLIRD_CLIENT_MLIRD_VALUES_INPUTSETS_H

#include "client/mlird/values/InputDrawer.h"

#include <functional>

namespace mlird::client {

/// What became of a set of inputs.
enum class Reception {
  Taken,
  /// It proved nothing, so a more cautious one is to follow.
  Refused,
  /// The same, and others like it would cost as much time.
  TooSlow,
  /// No more are wanted.
  Enough,
};

struct DrawingOptions {
  uint64_t seed = 0;
  bool drawsNonFinite = false;
  /// Whether the further sets have very large and very small floats.
  bool drawsExtremes = true;
};

/// Offers `take` varied sets of inputs, and none twice. Nothing says which are
/// valid for a module, so each that is refused leads to a plainer one. Gives a
/// small recipe that was taken, and that chance did not choose the sizes of.
std::optional<Recipe>
drawInputSets(const Subject &subject, const DrawingOptions &options,
              const std::function<Reception(absl::StatusOr<Calls>)> &take);

} // namespace mlird::client

#endif // MLIRD_CLIENT_MLIRD_VALUES_INPUTSETS_H
