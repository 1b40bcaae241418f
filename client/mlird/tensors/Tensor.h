//===- Tensor.h - An input or a result of a model ---------------*- C++ -*-===//

#ifndef MLIRD_CLIENT_MLIRD_TENSORS_TENSOR_H
#define MLIRD_CLIENT_MLIRD_TENSORS_TENSOR_H

#include "client/mlird/tensors/ElementType.h"
#include "support/Status.h"

#include <cstring>

namespace mlird::client {

/// A size is `dynamicSize` where a model takes any.
using Shape = std::vector<int64_t>;
constexpr int64_t dynamicSize = -1;

/// It holds every float64 and every 64-bit integer.
using Number = long double;

struct Tensor {
  const ElementType *type;
  Shape shape;
  /// Dense, row-major and little-endian.
  std::string data;

  size_t countElements() const { return data.size() / type->size; }

  /// Reads `data` as an array of T.
  template <typename T>
  T get(size_t index) const {
    T value;
    std::memcpy(&value, data.data() + index * sizeof value, sizeof value);
    return value;
  }

  /// The bits of an element of at most 8 bytes.
  uint64_t getBits(size_t index) const;
  void setBits(size_t index, uint64_t bits);

  /// A complex element is two numbers, and any other is one.
  size_t countNumbers() const { return data.size() / type->getPartSize(); }
  Number getNumber(size_t index) const;
  /// For floats. It rounds to the nearest.
  void setFloat(size_t index, double value);
};

/// Refuses a size that could not fit in this machine's memory.
absl::StatusOr<size_t> countBytes(const ElementType &type, const Shape &shape);

/// Gives a tensor of zeros, if `countBytes` allows it.
absl::StatusOr<Tensor> createTensor(const ElementType &type, Shape shape);

/// Gives a tensor of narrow floats as float32, which holds each of them.
Tensor widen(const Tensor &tensor);

/// The reverse. It refuses a value that it would have to round.
absl::StatusOr<Tensor> narrowExactly(const Tensor &tensor,
                                     const ElementType &type);

} // namespace mlird::client

#endif // MLIRD_CLIENT_MLIRD_TENSORS_TENSOR_H
