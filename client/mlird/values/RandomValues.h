//===- RandomValues.h - The numbers in a made-up input ----------*- C++ -*-===//

#ifndef MLIRD_CLIENT_MLIRD_VALUES_RANDOMVALUES_H
#define MLIRD_CLIENT_MLIRD_VALUES_RANDOMVALUES_H

#include "client/mlird/model/Description.h"

#include <random>

namespace mlird::client {

/// The standard fixes this engine's numbers, but not those of a distribution.
using Engine = std::mt19937_64;

enum class Floats {
  /// Small, so that sums are exact in any order.
  Whole,
  PositiveWhole,
  /// Exact too, with ties for rounding.
  Quarters,
  Fractions,
  /// Below 1, where a root, a logarithm or a probability is valid.
  PositiveFractions,
  /// Of many magnitudes, to reach both ends of a clamp.
  Spread,
  /// Some are NaN, infinite or a negative zero.
  NonFinite,
  /// Zeros, and so few of 1 and -1 that a long sum is small and exact even in a
  /// narrow float: one of products along an axis, or one of a whole tensor.
  Sparse,
  Rare,
  /// All of one magnitude, so that none hides another.
  Scaled,
  /// Just past where `exp` overflows, and half of it does not.
  PastExp,
};

/// For Scaled and PastExp.
struct Magnitude {
  /// Of two. It is brought into the range of each type.
  int exponent = 0;
  /// 1, -1, or 0 for both.
  int sign = 0;
};

enum class Integers {
  Zeros,
  Ones,
  Bits,
  /// Below a bound.
  Indices,
  /// Small and positive, as a trip count or a divisor is.
  Counts,
  Signed,
  /// Up to a little past what a byte holds.
  Hundreds,
  /// At and near the ends of the type, and powers of two.
  Extremes,
  Any,
};

struct ValueStyle {
  Floats floats;
  Integers integers;
  int64_t indexBound = 1;
  Magnitude magnitude;
};

void fillRandomly(Tensor &tensor, const ValueStyle &style, Engine &engine);

} // namespace mlird::client

#endif // MLIRD_CLIENT_MLIRD_VALUES_RANDOMVALUES_H
