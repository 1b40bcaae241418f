//===- FixedPoint.cpp - The functions of an integer LSTM ------------------===//

#include "passes/tflite/ToLinalg/FixedPoint.h"

#include "passes/lowering/Core/MathFunctions.h"
#include "passes/tflite/ToLinalg/QuantizedArithmetic.h"

#include <cmath>

using namespace mlird::lowering;

namespace mlird::tflite {

static int64_t toFixed(double real, int fractionBits = 15) {
  return std::llround(std::ldexp(real, fractionBits));
}

/// The product without its last `bits` bits. A half goes up.
static Scalar times(Scalar x, Scalar y, int bits = 15) {
  return shiftRight(x * y + (int64_t{1} << (bits - 1)), bits);
}

/// e^x for x < 0. A Taylor series around -1/8 covers the last quarter, and each
/// bit of the rest is a constant factor.
static Scalar expOfNegative(Scalar x, int wholeBits) {
  int fractionBits = 15 - wholeBits;
  int64_t quarter = toFixed(0.25, fractionBits);
  Scalar near = (x & (quarter - 1)) - quarter, rest = near - x;
  Scalar t = near * (1 << wholeBits) + toFixed(0.125), square = times(t, t);
  Scalar higher = shiftRounding(times(square, square), 2) + times(square, t);
  Scalar series =
      t + shiftRounding(times(higher, toFixed(1.0 / 3)) + square, 1);
  int64_t center = toFixed(std::exp(-0.125));
  Scalar result = min(times(series, center) + center, INT16_MAX);
  for (int power = -2; power < wholeBits; ++power)
    result =
        select((rest & (1 << (fractionBits + power))) != 0,
               times(result, toFixed(std::exp(-std::exp2(power)))), result);
  return result;
}

/// 2 / (1 + x) for x from 0 to 1, with 13 bits of fraction, by Newton's method.
static Scalar twoOverOnePlus(Scalar x) {
  Scalar half = shiftRight(x + (1 << 15), 1);
  Scalar guess = times(half, toFixed(-32.0 / 17, 13)) + toFixed(48.0 / 17, 13);
  for (int round = 0; round < 3; ++round)
    guess = guess + times(guess, (1 << 13) - times(half, guess)) * 4;
  return guess;
}

Scalar fixedSigmoid(Scalar x) {
  Scalar upper =
      min(twoOverOnePlus(expOfNegative(min(x, 0 - x), 3)) * 2, INT16_MAX);
  return select(x == 0, 1 << 14, select(x > 0, upper, INT16_MAX - upper));
}

Scalar fixedTanh(Scalar x, int wholeBits) {
  Scalar ratio = twoOverOnePlus(expOfNegative(min(x, 0 - x), wholeBits + 1));
  Scalar magnitude = min((ratio - (1 << 13)) * 4, INT16_MAX);
  return select(x == 0, 0, select(x > 0, magnitude, 0 - magnitude));
}

std::pair<Scalar, Scalar> fixedInverseRoot(Scalar x) {
  // Powers of 4 bring it to 28 or 29 bits.
  constexpr int64_t limit = 1 << 29;
  Scalar scaled = select(x >= limit, x / 4, x);
  Scalar exponent = convert(*x.getEmitter(), x < limit, x.getType()) - 12;
  for (int powers : {8, 4, 2, 1}) {
    Scalar larger = scaled * (1 << 2 * powers), fits = larger < limit;
    scaled = select(fits, larger, scaled);
    exponent = select(fits, exponent + powers, exponent);
  }
  auto saturate = [](Scalar y) { return clamp(y, INT32_MIN, INT32_MAX); };
  Scalar half = shiftRounding(shiftRight(scaled, 1), 1);
  Scalar guess = x.getEmitter()->scalar(toFixed(1, 28), x.getType());
  for (int round = 0; round < 5; ++round) {
    Scalar cube = saturate(times(times(guess, guess, 31), guess, 31) * 64);
    guess = saturate(
        (times(guess, toFixed(1.5, 28), 31) - times(half, cube, 31)) * 8);
  }
  Scalar significand = shiftLeft(times(guess, toFixed(std::sqrt(0.5), 31), 31),
                                 max(exponent, 0));
  return {select(x <= 1, INT32_MAX, significand),
          select(x <= 1, 0, min(exponent, 0))};
}

} // namespace mlird::tflite
