//===- Comparison.h - Two modules on many sets of inputs --------*- C++ -*-===//

#ifndef MLIRD_CLIENT_MLIRD_VALUES_COMPARISON_H
#define MLIRD_CLIENT_MLIRD_VALUES_COMPARISON_H

#include "client/mlird/values/InputSets.h"
#include "client/mlird/values/Trial.h"

namespace mlird::client {

struct ComparisonOptions {
  Tolerance tolerance;
  DrawingOptions drawing;
  /// The processor time of one run.
  double timeLimit;
  /// If set, a made-up input on which the original takes longer is given up.
  std::optional<double> patience;
};

/// What is to be called.
struct Plan {
  /// Without `calls`, these get made-up inputs beside those that are `given`.
  std::vector<const EntryPoint *> entries;
  PortValues given;
  std::optional<Calls> calls;
};

/// How many sets of inputs came to what.
struct Tally {
  size_t same = 0, rounded = 0, skipped = 0;
  /// For the dynamic axes of made-up inputs, the largest sizes that agreed.
  std::set<int64_t> largestSizes;
};

/// With neither a difference nor a doubt, the values are the same.
struct Finding {
  std::optional<Difference> difference;
  /// The inputs that show the difference.
  std::optional<Trial> trial;
  /// Whether it is between the original and the expected values.
  bool isFromExpected = false;
  /// Why the evidence is not enough.
  std::string doubt;
  Tally tally;
};

/// Stops at the first difference. `changedName` is what a doubt calls that
/// module.
Finding compare(Program &original, Program &changed,
                const std::string &changedName, const Plan &plan,
                const ComparisonOptions &options);

} // namespace mlird::client

#endif // MLIRD_CLIENT_MLIRD_VALUES_COMPARISON_H
