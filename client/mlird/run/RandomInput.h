//===- RandomInput.h - Inputs that the user did not give --------*- C++ -*-===//

#ifndef MLIRD_CLIENT_MLIRD_RUN_RANDOMINPUT_H
#define MLIRD_CLIENT_MLIRD_RUN_RANDOMINPUT_H

#include "client/mlird/model/Inputs.h"

namespace mlird::client {

/// Adds values that most models accept, and that depend only on the port. A
/// dynamic size is that of its name in a `given` input, or else 1.
absl::StatusOr<std::vector<Tensor>>
completeInputs(const std::vector<Port> &ports, PortValues given);

} // namespace mlird::client

#endif // MLIRD_CLIENT_MLIRD_RUN_RANDOMINPUT_H
