//===- Inputs.h - The tensors that a model is run on ------------*- C++ -*-===//

#ifndef MLIRD_CLIENT_MLIRD_RUN_INPUTS_H
#define MLIRD_CLIENT_MLIRD_RUN_INPUTS_H

#include "client/mlird/run/Description.h"

namespace mlird::client {

/// Gives each port the file that a `flag` names as NAME=FILE, or as FILE if
/// there is only one port. A port without one gets an empty path. The error is
/// NotFound. `noun` is what a port is called.
absl::StatusOr<std::vector<std::string>>
assignFiles(const std::vector<Port> &ports,
            const std::vector<std::string> &values, const std::string &flag,
            const std::string &noun);

/// Reads the files, which `assignFiles` gave, and makes the other inputs up.
absl::StatusOr<std::vector<Tensor>>
prepareInputs(const std::vector<Port> &ports,
              const std::vector<std::string> &files);

} // namespace mlird::client

#endif // MLIRD_CLIENT_MLIRD_RUN_INPUTS_H
