//===- TensorText.h - Tensors, for a person to read -------------*- C++ -*-===//

#ifndef MLIRD_CLIENT_MLIRD_TENSORS_TENSORTEXT_H
#define MLIRD_CLIENT_MLIRD_TENSORS_TENSORTEXT_H

#include "client/mlird/tensors/Tensor.h"

#include <span>

namespace mlird::client {

/// Gives "[2, ?]", or "[2, batch]" where `sizeNames` has a name.
std::string formatShape(const Shape &shape,
                        std::span<const std::string> sizeNames = {});

std::string formatElement(const Tensor &tensor, size_t index);

/// Gives the values if they are few, and otherwise the first of them and a line
/// of statistics. Each line is indented.
std::string summarizeValues(const Tensor &tensor);

} // namespace mlird::client

#endif // MLIRD_CLIENT_MLIRD_TENSORS_TENSORTEXT_H
