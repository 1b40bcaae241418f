//===- SpecialFunctions.cpp - Functions that no upstream op computes ------===//

#include "passes/lowering/Core/SpecialFunctions.h"

#include "passes/lowering/Core/Emitter.h"
#include "passes/lowering/Core/MathFunctions.h"
#include "passes/lowering/Core/ScalarControlFlow.h"
#include "passes/lowering/Core/Series.h"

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

/// pi * x, less the nearest multiple of pi. The subtraction is exact.
static Scalar reducedAngle(Scalar x) { return pi * (x - roundToEven(x)); }

static Scalar sumStirlingSeries(Scalar z) {
  auto coefficient = [](int k) {
    return bernoulli[k] / ((2 * k + 2) * (2 * k + 1));
  };
  return polynomial(1 / (z * z), std::size(bernoulli), coefficient) / z;
}

/// Reflects an argument below 1/2, and raises a small one with
/// gamma(z + 1) = z * gamma(z) until the series holds.
Scalar logGamma(Scalar x) {
  Scalar given = toDouble(x), isReflected = given < 0.5;
  Scalar z = select(isReflected, 1 - given, given), isSmall = z < stirlingFrom;
  Scalar rising = z;
  for (int step = 1; step < stirlingFrom; ++step)
    rising = rising * (z + step);
  Scalar w = select(isSmall, z + stirlingFrom, z);
  Scalar series = sumStirlingSeries(w);
  Scalar result = (w - 0.5) * (log(w) - 1) + (std::log(2 * pi) - 1) / 2 +
                  series - log(select(isSmall, rising, 1));
  result = select((z == 1) | (z == 2), 0, result);
  Scalar reflected = std::log(pi) - log(abs(sin(reducedAngle(given)))) - result;
  result = select(isReflected, reflected, result);
  return inTypeOf(x, select(isInfinite(given), INFINITY, result));
}

Scalar stirlingError(Scalar z) {
  return choose(
      *z.getEmitter(), z < stirlingFrom,
      [&] {
        Scalar formula = (z - 0.5) * log(z) - z + std::log(2 * pi) / 2;
        return logGamma(z) - formula;
      },
      [&] { return sumStirlingSeries(z); });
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

/// The sum of ((q + k) / scale)^-x over all k, for a positive `q`. All but the
/// first terms are summed by the formula of Euler and Maclaurin.
static Scalar sumPowers(Scalar x, Scalar q, Scalar scale) {
  Scalar w = q + stirlingFrom, inverseSquare = 1 / (w * w);
  // The k-th term is B(2k) / (2k)! * x (x + 1) ... (x + 2k - 2) / w^2k.
  Scalar series = bernoulli[std::size(bernoulli) - 1];
  for (int k = std::size(bernoulli) - 1; k > 0; --k) {
    Scalar ratio = (x + (2 * k - 1)) * inverseSquare;
    ratio = ratio * (x + 2 * k) * (1.0 / ((2 * k + 1) * (2 * k + 2)));
    series = series * ratio + bernoulli[k - 1];
  }
  series = (series * x / w + 1) / (2 * w);
  series = 1 / (x - 1) + series;
  Scalar factor = power(w / scale, 1 - x) * scale;
  // Where the factor underflows, the series may overflow.
  Scalar sum = select(factor == 0, 0, factor * series);
  for (int k = stirlingFrom - 1; k >= 0; --k)
    sum = sum + power((q + k) / scale, -x);
  return sum;
}

/// scale^x * zeta(x, q), in f64. The terms of a negative `q` are those on both
/// sides of zero, less those that come before `q`.
static Scalar scaledZeta(Scalar x, Scalar q, Scalar scale) {
  Scalar isEven = floor(x / 2) * 2 == x;
  auto reflect = [&] {
    Scalar right = q - floor(q), left = ceil(q) - q;
    Scalar after = sumPowers(x, right, scale);
    Scalar before = sumPowers(x, left, scale);
    Scalar excess = sumPowers(x, 1 - q, scale);
    Scalar odd = select(min(after, before) == INFINITY,
                        (left - right) * INFINITY, after - before);
    odd = select(left == right, 0, odd) + excess;
    Scalar sum = select(isEven, after + (before - excess), odd);
    sum = select(q == floor(q), select(isEven, x * INFINITY, NAN), sum);
    return select(x == floor(x), sum, NAN);
  };
  Scalar sum = choose(*x.getEmitter(), q <= 0, reflect,
                      [&] { return sumPowers(x, q, scale); });
  return select(x == 1, INFINITY, select(x > 1, sum, NAN));
}

Scalar zeta(Scalar x, Scalar q) {
  Scalar exponent = toDouble(x);
  return inTypeOf(x, scaledZeta(exponent, toDouble(q), 1));
}

/// (-1)^(n + 1) n! zeta(n + 1, x). The factorial goes into the terms, since it
/// may overflow where the result does not.
Scalar polygamma(Scalar n, Scalar x) {
  Scalar order = toDouble(n), given = toDouble(x);
  auto differentiate = [&] {
    Scalar next = order + 1, scale = exp(logGamma(next) / next);
    Scalar sum = scaledZeta(next, given, scale);
    sum = select(floor(order / 2) * 2 == order, -sum, sum);
    return select(order == floor(order), sum, NAN);
  };
  return inTypeOf(x, choose(
                         *x.getEmitter(), order == 0,
                         [&] { return digamma(given); }, differentiate));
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

/// Hastings's approximation has three digits, as above.
Scalar inverseNormal(Scalar p) {
  constexpr double above[] = {2.515517, 0.802853, 0.010328};
  constexpr double below[] = {1, 1.432788, 0.189269, 0.001308};
  Scalar given = toDouble(p), tail = min(given, 1 - given);
  Scalar root = sqrt(-2 * log(tail));
  Scalar y = polynomial(root, above);
  y = root - y / polynomial(root, below);
  for (int steps = 2; steps > 0; --steps) {
    Scalar scaled = y / std::numbers::sqrt2;
    Scalar near = erf(scaled) - (1 - 2 * tail), far = 2 * tail - erfc(scaled);
    // Its square may overflow.
    Scalar growth = exp(y * y / 4);
    Scalar newton =
        select(tail > 0.25, near, far) * growth * growth * std::sqrt(pi / 2);
    y = y - newton / (1 + y * newton / 2);
  }
  y = select(tail == 0, INFINITY, select(tail == 0.5, 0, y));
  return inTypeOf(p, select(given < 0.5, -y, y));
}

/// The power series near zero, and the asymptotic one further out. For an f64,
/// and the order 0 or 1.
static Scalar scaledBessel(int order, Scalar x) {
  constexpr int asymptoticFrom = 18, powerTerms = 34, asymptoticTerms = 26;
  Scalar distance = abs(x);
  double term = 1;
  Scalar near = polynomial(x * x / 4, powerTerms, [&](int k) {
    return term = k == 0 ? 1 : term / (k * (k + order));
  });
  Scalar far = polynomial(1 / distance, asymptoticTerms, [&](int k) {
    int odd = 2 * k - 1;
    return term = k == 0 ? 1 : term * (odd * odd - 4 * order) / (8 * k);
  });
  if (order == 1) {
    near = near * x / 2;
    far = far * sign(x);
  }
  near = near * exp(-distance);
  far = far / sqrt(distance) / std::sqrt(2 * pi);
  return select(distance < asymptoticFrom, near, far);
}

Scalar scaledBesselI0(Scalar x) {
  return inTypeOf(x, scaledBessel(0, toDouble(x)));
}

Scalar scaledBesselI1(Scalar x) {
  return inTypeOf(x, scaledBessel(1, toDouble(x)));
}

/// The factor is applied in halves, since it overflows before the result does.
static Scalar bessel(int order, Scalar x) {
  Scalar given = toDouble(x), half = exp(abs(given) / 2);
  return inTypeOf(x, scaledBessel(order, given) * half * half);
}

Scalar besselI0(Scalar x) { return bessel(0, x); }

Scalar besselI1(Scalar x) { return bessel(1, x); }

} // namespace mlird::lowering
