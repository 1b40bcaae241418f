//===- ResultFiles.h - Tensors as files in a folder -------------*- C++ -*-===//

#ifndef MLIRD_CLIENT_MLIRD_MODEL_RESULTFILES_H
#define MLIRD_CLIENT_MLIRD_MODEL_RESULTFILES_H

#include "client/mlird/model/Description.h"

namespace mlird::client {

/// Gives each result a path of its own, directly in `folder`. A name that suits
/// a file is kept, and the others yield to it:
///
///   a/b  a_b  ../c  ->  a_b_2.npy  a_b.npy  _._c.npy
std::vector<std::string> nameResultFiles(const std::vector<Port> &results,
                                         const std::string &folder);

/// Creates the file's folder too. If the program is killed meanwhile, nothing
/// is left of the file.
absl::Status writeResultFile(const std::string &path, const Tensor &tensor);

} // namespace mlird::client

#endif // MLIRD_CLIENT_MLIRD_MODEL_RESULTFILES_H
