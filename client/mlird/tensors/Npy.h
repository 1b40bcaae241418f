//===- Npy.h - numpy's .npy files -------------------------------*- C++ -*-===//

// numpy lacks bfloat16 and the 8-bit floats. They are written as float32, and
// read from float32 that needs no rounding, or from the untyped bytes that
// numpy saves for an array of the package ml_dtypes.

#ifndef MLIRD_CLIENT_MLIRD_TENSORS_NPY_H
#define MLIRD_CLIENT_MLIRD_TENSORS_NPY_H

#include "client/mlird/tensors/Tensor.h"

namespace mlird::client {

/// Reads a file or a pipe to its end. It takes either byte order and either
/// order of axes, but no other type than `type`, for which the error is
/// FailedPrecondition. A message calls the file "it".
absl::StatusOr<Tensor> readNpy(int descriptor, const ElementType &type);

/// The whole content of the file.
std::string formatNpy(const Tensor &tensor);

} // namespace mlird::client

#endif // MLIRD_CLIENT_MLIRD_TENSORS_NPY_H
