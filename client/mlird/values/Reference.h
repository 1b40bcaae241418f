//===- Reference.h - How far a tensor is from the original's ----*- C++ -*-===//

#ifndef MLIRD_CLIENT_MLIRD_VALUES_REFERENCE_H
#define MLIRD_CLIENT_MLIRD_VALUES_REFERENCE_H

#include "client/mlird/tensors/Tensor.h"

#include <optional>

namespace mlird::client {

/// A float may be off by `absolute + relative * unit`.
struct Tolerance {
  /// By default, it follows from the type.
  std::optional<double> relative;
  double absolute = 0;
  /// Multiplies that default.
  double slack = 1;
};

/// A tensor of the original module, to measure others of its type and shape
/// against. An index is that of a number, as Tensor counts them.
class Reference {
public:
  Reference(const Tensor &tensor, const Tolerance &tolerance);

  const Tensor &getTensor() const { return tensor; }

  /// Zero for two NaNs, and infinite for a NaN and anything else.
  static Number getDistance(const Tensor &one, const Tensor &other,
                            size_t index);
  Number getDistance(const Tensor &other, size_t index) const {
    return getDistance(tensor, other, index);
  }
  /// The distance as a share of the unit.
  Number getError(const Tensor &other, size_t index) const {
    return getDistance(other, index) / getUnit(index);
  }
  Number getAllowed(size_t index) const {
    return absolute + relative * getUnit(index);
  }

  /// The numbers that are further off than is allowed.
  std::vector<size_t> findOutliers(const Tensor &other) const;

private:
  /// A float's own magnitude, or the tensor's scale if that is larger.
  Number getUnit(size_t index) const;

  const Tensor &tensor;
  Number scale = 1, relative = 0, absolute = 0;
};

} // namespace mlird::client

#endif // MLIRD_CLIENT_MLIRD_VALUES_REFERENCE_H
