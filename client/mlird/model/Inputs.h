//===- Inputs.h - The tensors that a model is run on ------------*- C++ -*-===//

#ifndef MLIRD_CLIENT_MLIRD_MODEL_INPUTS_H
#define MLIRD_CLIENT_MLIRD_MODEL_INPUTS_H

#include "client/mlird/model/Description.h"

#include <map>
#include <optional>

namespace mlird::client {

/// Gives each port the file that a `flag` names as NAME=FILE, or as FILE if
/// there is only one port. A port without one gets an empty path. The error is
/// NotFound. `noun` is what a port is called.
absl::StatusOr<std::vector<std::string>>
assignFiles(const std::vector<Port> &ports,
            const std::vector<std::string> &values, const std::string &flag,
            const std::string &noun);

/// A value for each port, where there is one.
using PortValues = std::vector<std::optional<Tensor>>;

/// Reads the files, which `assignFiles` gave. The error is InvalidArgument.
absl::StatusOr<PortValues> readPortFiles(const std::vector<Port> &ports,
                                         const std::vector<std::string> &files,
                                         const std::string &noun);

/// The size that `values` give to each name of a size.
std::map<std::string, int64_t> findNamedSizes(const std::vector<Port> &ports,
                                              const PortValues &values);

} // namespace mlird::client

#endif // MLIRD_CLIENT_MLIRD_MODEL_INPUTS_H
