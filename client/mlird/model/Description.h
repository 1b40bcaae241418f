//===- Description.h - What a compiled model says of itself -----*- C++ -*-===//

#ifndef MLIRD_CLIENT_MLIRD_MODEL_DESCRIPTION_H
#define MLIRD_CLIENT_MLIRD_MODEL_DESCRIPTION_H

#include "client/mlird/tensors/Tensor.h"

namespace mlird::client {

/// An input or a result of an entry point.
struct Port {
  std::string name;
  const ElementType *type;
  Shape shape;
  /// For each axis, the name of its size, which may be empty.
  std::vector<std::string> sizeNames;
  /// Empty, or such as "scale 0.5 and zero point 128".
  std::string quantization;
  /// Whether it is a memref argument, in which a call may leave values.
  bool isInPlace = false;

  bool isDynamic() const;
  bool accepts(const Shape &sizes) const;
  /// Gives "float32[batch, 4]".
  std::string formatType() const;
};

struct EntryPoint {
  std::string name, symbol;
  std::vector<Port> inputs, results;

  /// The results, and then the inputs that are in place.
  std::vector<const Port *> listOutputs() const;
};

struct Description {
  std::string prefix;
  bool hasState = false;
  std::vector<EntryPoint> entries;
  /// The name of each entry point that cannot be called, and why.
  std::vector<std::pair<std::string, std::string>> skipped;

  /// Reads the library's `mlird_description`.
  static absl::StatusOr<Description> parse(const std::string &text);

  /// With an empty name, gives the only one. The error is NotFound if the name
  /// is at fault.
  absl::StatusOr<const EntryPoint *> findEntry(const std::string &name) const;
};

} // namespace mlird::client

#endif // MLIRD_CLIENT_MLIRD_MODEL_DESCRIPTION_H
