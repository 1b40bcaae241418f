//===- OutputNames.h - Where --out-dir puts each result ---------*- C++ -*-===//

#ifndef MLIRD_CLIENT_COMMON_OUTPUTNAMES_H
#define MLIRD_CLIENT_COMMON_OUTPUTNAMES_H

#include "support/Status.h"

#include <filesystem>
#include <vector>

namespace mlird::client {

/// Gives each input a path of its own in `folder`: its base name with
/// `extension`. Inputs that would share one keep as much more as they need:
///
///   a/x.mlir b/x.mlir c/y.onnx  ->  a/x.mlir b/x.mlir y.mlir
///   x.mlir x.onnx               ->  x.mlir.mlir x.onnx.mlir
absl::StatusOr<std::vector<std::string>>
nameOutputs(const std::vector<std::string> &inputs,
            const std::filesystem::path &folder, const std::string &extension);

} // namespace mlird::client

#endif // MLIRD_CLIENT_COMMON_OUTPUTNAMES_H
