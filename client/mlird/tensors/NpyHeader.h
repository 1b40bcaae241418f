//===- NpyHeader.h - The text that begins a .npy file -----------*- C++ -*-===//

#ifndef MLIRD_CLIENT_MLIRD_TENSORS_NPYHEADER_H
#define MLIRD_CLIENT_MLIRD_TENSORS_NPYHEADER_H

#include "client/mlird/tensors/Tensor.h"

#include <optional>

namespace mlird::client {

struct NpyHeader {
  /// Such as "<f4". It is empty for a structured type, and the rest is then
  /// not read.
  std::string descr;
  bool isFortranOrder = false;
  Shape shape;
};

/// Reads {'descr': '<f4', 'fortran_order': False, 'shape': (2, 3), }.
std::optional<NpyHeader> parseNpyHeader(std::string_view text);

} // namespace mlird::client

#endif // MLIRD_CLIENT_MLIRD_TENSORS_NPYHEADER_H
