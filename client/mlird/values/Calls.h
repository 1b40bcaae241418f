//===- Calls.h - A sequence of calls, and its files -------------*- C++ -*-===//

#ifndef MLIRD_CLIENT_MLIRD_VALUES_CALLS_H
#define MLIRD_CLIENT_MLIRD_VALUES_CALLS_H

#include "client/mlird/model/Inputs.h"

namespace mlird::client {

struct Call {
  /// That of the original module, whose program must outlive the call.
  const EntryPoint *entry;
  std::vector<Tensor> inputs;
  /// Empty, or what the user expects of each result.
  PortValues expected;
};

/// They are made in order, on one new instance.
using Calls = std::vector<Call>;

/// Reads a file of this form. Its paths start from its folder, and `outputs`
/// and any of its items may be left out or null.
///
///   {"calls": [{"entry": "f", "inputs": ["x.npy"], "outputs": ["y.npy"]}]}
absl::StatusOr<Calls> readCalls(const std::string &path,
                                const Description &description);

/// Writes such a file, and the tensors beside it.
absl::Status writeCalls(const std::string &path, const Calls &calls);

} // namespace mlird::client

#endif // MLIRD_CLIENT_MLIRD_VALUES_CALLS_H
