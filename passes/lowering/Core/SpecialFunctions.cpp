//===- SpecialFunctions.cpp - Functions that no upstream op computes ------===//

#include "passes/lowering/Core/SpecialFunctions.h"

#include "passes/lowering/Core/Emitter.h"
#include "passes/lowering/Core/MathFunctions.h"

#include <cmath>
#include <numbers>

using namespace mlir;

namespace mlird::lowering {

using std::numbers::pi;

/// The Bernoulli numbers B2, B4 and so on, for Stirling's series.
static constexpr double bernoulli[] = {
    1.0 / 6, -1.0 / 30, 1.0 / 42, -1.0 / 30, 5.0 / 66, -691.0 / 2730, 7.0 / 6};

/// From here on, those terms give the precision of f64.
static constexpr int stirlingFrom = 10;

static Scalar toDouble(Scalar x) {
  return convert(*x.getEmitter(), x, x.getEmitter()->getF64Type());
}

static Scalar inTypeOf(Scalar original, Scalar result) {
  return convert(*original.getEmitter(), result, original.getType());
}

/// The sum of coefficient(k) * x^k for k below `terms`. The coefficients are
/// asked for in order.
static Scalar polynomial(Scalar x, int terms,
                         function_ref<double(int)> coefficient) {
  SmallVector<double> coefficients;
  for (int k = 0; k < terms; ++k)
    coefficients.push_back(coefficient(k));
  Scalar sum = coefficients.pop_back_val();
  for (double next : llvm::reverse(coefficients))
    sum = sum * x + next;
  return sum;
}

/// pi * x, less the nearest multiple of pi. The subtraction is exact.
static Scalar reducedAngle(Scalar x) { return pi * (x - roundToEven(x)); }

/// Reflects an argument below 1/2, and raises a small one with
/// gamma(z + 1) = z * gamma(z) until the series holds.
Scalar logGamma(Scalar x) {
  Scalar given = toDouble(x), isReflected = given < 0.5;
  Scalar z = select(isReflected, 1 - given, given), isSmall = z < stirlingFrom;
  Scalar rising = z;
  for (int step = 1; step < stirlingFrom; ++step)
    rising = rising * (z + step);
  Scalar w = select(isSmall, z + stirlingFrom, z);
  Scalar series = polynomial(1 / (w * w), std::size(bernoulli), [](int k) {
    return bernoulli[k] / ((2 * k + 2) * (2 * k + 1));
  });
  Scalar result = (w - 0.5) * (log(w) - 1) + (std::log(2 * pi) - 1) / 2 +
                  series / w - log(select(isSmall, rising, 1));
  result = select((z == 1) | (z == 2), 0, result);
  Scalar reflected = std::log(pi) - log(abs(sin(reducedAngle(given)))) - result;
  result = select(isReflected, reflected, result);
  return inTypeOf(x, select(isInfinite(given), INFINITY, result));
}

/// In the same way as `logGamma`.
Scalar digamma(Scalar x) {
  Scalar given = toDouble(x), isReflected = given < 0.5;
  Scalar z = select(isReflected, 1 - given, given), w = z + stirlingFrom;
  Scalar inverseSquare = 1 / (w * w);
  Scalar series = polynomial(inverseSquare, std::size(bernoulli),
                             [](int k) { return bernoulli[k] / (2 * k + 2); });
  Scalar result = log(w) - 0.5 / w - series * inverseSquare;
  for (int step = 0; step < stirlingFrom; ++step)
    result = result - 1 / (z + step);
  result = select(isReflected, result - pi / tan(reducedAngle(given)), result);
  Scalar isPole = isReflected & (given == floor(given));
  return inTypeOf(x, select(isPole, NAN, result));
}

/// For f32 and narrower floats. The result over x is smooth in w = -log(1 -
/// x^2) up to 5, and in the root of w beyond. The coefficients are minimax
/// fits.
static Scalar inverseErfInF32(Scalar x) {
  constexpr float central[] = {1.5014094f,      0.24664028f,    -0.004177666f,
                               -0.0012527552f,  0.00021857496f, -4.94393e-06f,
                               -3.5230473e-06f, 4.6007315e-07f, 2.8138608e-08f,
                               -8.246936e-09f};
  constexpr float outer[] = {2.8329768f,    1.0016752f,     0.009445346f,
                             -0.007641144f, 0.0056847213f,  -0.003581573f,
                             0.0014928052f, -8.259284e-05f, -0.00031646623f,
                             0.00013066625f};
  Scalar given = widen(x), below = 1 - given;
  Scalar w = -log(below * (1 + given));
  Scalar near = polynomial(w - 2.5, std::size(central),
                           [&](int k) { return central[k]; });
  Scalar far = polynomial(sqrt(w) - 3, std::size(outer),
                          [&](int k) { return outer[k]; });
  return inTypeOf(x, select(w < 5, near, far) * given);
}

/// Winitzki's approximation has three digits, and each of Halley's steps about
/// triples them.
Scalar inverseErf(Scalar x) {
  if (!x.getType().isF64())
    return inverseErfInF32(x);
  constexpr double winitzki = 0.147;
  Scalar goal = abs(x);
  Scalar logarithm = log1p(-goal * goal);
  Scalar middle = 2 / (pi * winitzki) + logarithm / 2;
  Scalar y = sqrt(sqrt(middle * middle - logarithm / winitzki) - middle);
  for (int steps = 3; steps > 0; --steps) {
    Scalar excess = select(goal < 0.5, erf(y) - goal, (1 - goal) - erfc(y));
    Scalar newton = excess * exp(y * y) * (std::sqrt(pi) / 2);
    y = y - newton / (1 + y * newton);
  }
  y = select(goal == 1, INFINITY, y);
  return sign(x) * y;
}

/// The power series near zero, and the asymptotic one further out.
Scalar scaledBesselI1(Scalar x) {
  constexpr int asymptoticFrom = 18, powerTerms = 34, asymptoticTerms = 26;
  Scalar given = toDouble(x), distance = abs(given);
  double term = 1;
  Scalar near = polynomial(given * given / 4, powerTerms, [&](int k) {
    return term = k == 0 ? 1 : term / (k * (k + 1));
  });
  Scalar far = polynomial(1 / distance, asymptoticTerms, [&](int k) {
    return term = k == 0 ? 1 : term * (2 * k - 3) * (2 * k + 1) / (8 * k);
  });
  return inTypeOf(x, select(distance < asymptoticFrom,
                            near * given / 2 * exp(-distance),
                            far * sign(given) / sqrt(2 * pi * distance)));
}

} // namespace mlird::lowering
