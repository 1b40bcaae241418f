//===- RandomInput.h - Inputs that the user did not give --------*- C++ -*-===//

#ifndef MLIRD_CLIENT_MLIRD_RUN_RANDOMINPUT_H
#define MLIRD_CLIENT_MLIRD_RUN_RANDOMINPUT_H

#include "client/mlird/run/Description.h"

#include <map>

namespace mlird::client {

/// Gives values that most models accept, and that depend only on the port. A
/// dynamic size is that of its name in `namedSizes`, or else 1.
absl::StatusOr<Tensor>
makeRandomInput(const Port &port,
                const std::map<std::string, int64_t> &namedSizes);

} // namespace mlird::client

#endif // MLIRD_CLIENT_MLIRD_RUN_RANDOMINPUT_H
