//===- Verdict.h - What a check found ---------------------------*- C++ -*-===//

#ifndef MLIRD_CLIENT_MLIRD_CHECK_VERDICT_H
#define MLIRD_CLIENT_MLIRD_CHECK_VERDICT_H

#include "client/mlird/values/Comparison.h"

namespace mlird::client {

/// It points into the Check that gave it.
struct Verdict {
  enum class Kind { Same, Differs, NotChecked };
  /// What the original was compared with.
  enum class Other { AfterPasses, OptimizedCode, ExpectedValues };

  struct Pass {
    /// Its index in the trace, and its position in the pipeline, from 1.
    size_t step, position;
    std::string name;
  };

  /// "same", "differs" or "not-checked".
  const char *getName() const;
  /// The pass that changed the values. For a range, its passes with commas
  /// between them. Empty if no pass is to blame.
  std::string blame() const;

  Kind kind = Kind::NotChecked;
  Other other = Other::AfterPasses;
  size_t passCount = 0;
  /// The passes of which one changed the values, or that were not checked.
  std::vector<Pass> suspects;
  /// Why they were not checked, or why they cannot be told apart.
  std::string reason;
  Tally tally;

  // Where the values differ.
  std::optional<Difference> difference;
  Calls calls;
  /// The last step that is known to be right, and the first that is not.
  size_t before = 0, after = 0;
  double originalSeconds = 0;
};

} // namespace mlird::client

#endif // MLIRD_CLIENT_MLIRD_CHECK_VERDICT_H
