//===- Reference.cpp - How far a tensor is from the original's ------------===//

#include "client/mlird/values/Reference.h"

#include <algorithm>
#include <cmath>

using namespace mlird;
using namespace mlird::client;

static double getDefaultTolerance(const ElementType &type) {
  switch (type.getPartSize()) {
  case sizeof(double):
    return 1e-12;
  case sizeof(float):
    return 1e-5;
  case 2:
    return 2 * getEpsilon(type);
  default:
    // One step of an 8-bit float is a large share of it.
    return 0;
  }
}

/// The largest magnitude. One that dwarfs the rest, such as the -1e9 of a mask,
/// would hide them, and so does not count.
static double findScale(const Tensor &tensor) {
  std::vector<double> magnitudes;
  for (size_t i = 0, count = tensor.countNumbers(); i < count; ++i)
    if (double number = tensor.getNumber(i);
        std::isfinite(number) && number != 0)
      magnitudes.push_back(std::abs(number));
  if (magnitudes.empty())
    return 0;
  auto quartile = magnitudes.begin() + (magnitudes.size() - 1) / 4;
  std::ranges::nth_element(magnitudes, quartile);
  double cutoff = std::max(1000 * *quartile, 1.0), scale = 0;
  for (double magnitude : magnitudes)
    if (magnitude <= cutoff)
      scale = std::max(scale, magnitude);
  return scale;
}

Reference::Reference(const Tensor &tensor, const Tolerance &tolerance)
    : tensor(tensor) {
  const ElementType &type = *tensor.type;
  if (!type.hasFloats())
    return;
  scale = std::max(findScale(tensor), getLeastNormal(type));
  relative =
      tolerance.relative.value_or(tolerance.slack * getDefaultTolerance(type));
  absolute = tolerance.absolute;
  // Fast math functions give zero in place of a subnormal number.
  if (!tolerance.relative && !type.isNarrowFloat())
    absolute += getLeastNormal(type);
}

Number Reference::getUnit(size_t index) const {
  if (!tensor.type->hasFloats())
    return 1;
  Number magnitude = std::abs(tensor.getNumber(index));
  return std::isfinite(magnitude) ? std::max(magnitude, scale) : scale;
}

Number Reference::getDistance(const Tensor &one, const Tensor &other,
                              size_t index) {
  Number first = one.getNumber(index), second = other.getNumber(index);
  if (std::isnan(first) || std::isnan(second))
    return std::isnan(first) == std::isnan(second) ? 0 : INFINITY;
  return first == second ? 0 : std::abs(first - second);
}

std::vector<size_t> Reference::findOutliers(const Tensor &other) const {
  std::vector<size_t> outliers;
  for (size_t i = 0, count = tensor.countNumbers(); i < count; ++i)
    if (getDistance(other, i) > getAllowed(i))
      outliers.push_back(i);
  return outliers;
}
