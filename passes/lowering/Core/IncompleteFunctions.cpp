//===- IncompleteFunctions.cpp - Incomplete gamma and beta ----------------===//
//
// Each computes the smaller of the two tails, as a density times a series or a
// continued fraction. Those take longer the greater the parameters are, so very
// great ones get an expansion around the normal distribution instead. Numbers
// such as 8.7.1 are formulas in NIST's Digital Library of Mathematical
// Functions.
//
//===----------------------------------------------------------------------===//

#include "passes/lowering/Core/IncompleteFunctions.h"

#include "passes/lowering/Core/MathFunctions.h"
#include "passes/lowering/Core/ScalarControlFlow.h"
#include "passes/lowering/Core/Series.h"
#include "passes/lowering/Core/SpecialFunctions.h"

#include <cmath>
#include <numbers>

using namespace mlir;

namespace mlird::lowering {

static constexpr double inverseRootOfTwoPi =
    std::numbers::inv_sqrtpi / std::numbers::sqrt2;

/// excess - a * logRatio, where `logRatio` is log(1 + excess / a). Where those
/// cancel, it is a series in excess / (2a + excess).
static Scalar getDeviance(Scalar a, Scalar excess, Scalar logRatio) {
  constexpr int terms = 17;
  Scalar share = excess / a, v = share / (share + 2), square = v * v;
  Scalar series =
      polynomial(square, terms, [](int k) { return 2.0 / (2 * k + 3); });
  Scalar near = (share - series * square) * v * a;
  Scalar far = excess - a * logRatio;
  return select(abs(share) < 0.5, near, far);
}

static Scalar getGammaDeviance(Scalar a, Scalar x) {
  Scalar logRatio = log(x);
  logRatio = logRatio - log(a);
  return getDeviance(a, x - a, logRatio);
}

/// The lower tail over x^a e^-x / gamma(a + 1), by 8.7.1.
static Scalar sumLowerSeries(Emitter &b, Scalar a, Scalar x) {
  Scalar one = b.scalar(1, a.getType());
  enum { Sum, Term, Divisor };
  auto matters = [](ArrayRef<Scalar> state) {
    return state[Term] > state[Sum] * 0x1p-60;
  };
  auto step = [&](ArrayRef<Scalar> state) -> Scalars {
    Scalar n = state[Divisor], term = state[Term] * x;
    term = term / (a + n);
    return {state[Sum] + term, term, n + 1};
  };
  return repeatWhile(b, {one, one, one}, matters, step)[Sum];
}

/// The upper tail for a < 0.1 and x < 1, where it is small, by 8.7.3.
static Scalar getUpperTailNearZero(Scalar a, Scalar x) {
  constexpr int taylorTerms = 16, terms = 19;
  // log(gamma(1 + a)) / a, by 5.7.3.
  Scalar slope = polynomial(-a, taylorTerms, [](int k) {
    return k == 0 ? -std::numbers::egamma : -std::riemann_zeta(k + 1) / (k + 1);
  });
  Scalar exponent = (log(x) - slope) * a, sum = 0;
  for (int n = terms; n > 0; --n)
    sum = (sum + 1 / (a + n)) * x / -n;
  sum = exp(exponent) * a * sum;
  return -expm1(exponent) - sum;
}

/// The tail that `x` is in, by Temme's expansion 8.12.4 with the Taylor series
/// of its coefficients. Where those do not hold, their factor is zero.
static Scalar getTailOfGreatShape(Scalar a, Scalar x, Scalar isAbove) {
  constexpr double c0[] = {-1.0 / 3,    1.0 / 12,           -2.0 / 135,
                           1.0 / 864,   1.0 / 2835,         -139.0 / 777600,
                           1.0 / 25515, -571.0 / 261273600, -281.0 / 151559100};
  constexpr double c1[] = {-1.0 / 540, -1.0 / 288, 1.0 / 378, -77.0 / 77760,
                           1.0 / 4860};
  constexpr double c2[] = {25.0 / 6048, -139.0 / 51840};
  Scalar deviance = getGammaDeviance(a, x);
  Scalar eta = min(sqrt(deviance / a * 2), 1);
  eta = select(isAbove, eta, -eta);
  Scalar sum = polynomial(eta, c2) / a;
  sum = (polynomial(eta, c1) + sum) / a;
  sum = (polynomial(eta, c0) + sum) * inverseRootOfTwoPi;
  sum = sum * exp(-deviance);
  sum = sum / sqrt(a);
  sum = select(isAbove, sum, -sum);
  return erfc(sqrt(deviance)) / 2 + sum;
}

/// For a finite a > 0 and a finite x > 0.
static Scalar getGammaTail(Emitter &b, Scalar a, Scalar x, bool isUpper) {
  constexpr double greatShape = 1e5;
  Scalar isAbove = x > max(a, 1);
  auto getModerateTail = [&] {
    // x^a e^-x / gamma(a + 1)
    Scalar exponent = getGammaDeviance(a, x);
    Scalar density = exp(-(exponent + stirlingError(a))) * inverseRootOfTwoPi;
    density = density / sqrt(a);
    // The even part of 8.9.2.
    auto getUpperTail = [&] {
      Scalar first = x - a + 1;
      Scalar fraction = continuedFraction(first, [&](Scalar n) {
        return std::pair{(a - n) * n, first + 2 * n};
      });
      return density * a / fraction;
    };
    return choose(b, isAbove, getUpperTail,
                  [&] { return density * sumLowerSeries(b, a, x); });
  };
  auto getWantedTail = [&] {
    Scalar tail = choose(b, a < greatShape, getModerateTail,
                         [&] { return getTailOfGreatShape(a, x, isAbove); });
    tail = min(tail, 1);
    return select(isAbove == isUpper, tail, 1 - tail);
  };
  if (!isUpper)
    return getWantedTail();
  return choose(
      b, select(isAbove, false, a < 0.1),
      [&] { return getUpperTailNearZero(a, x); }, getWantedTail);
}

static Scalar incompleteGamma(Scalar givenA, Scalar givenX, bool isUpper) {
  Emitter &b = *givenA.getEmitter();
  Scalar a = toDouble(givenA), x = toDouble(givenX);
  Scalar isInside = min(a, x) > 0;
  isInside = isInside & (max(a, x) < INFINITY);
  auto getLimit = [&] {
    Scalar limit = convert(b, isUpper ? x < a : x > a, a.getType());
    Scalar isDefined = a > 0;
    isDefined = isDefined & (x >= 0);
    limit = select(isDefined & (x != a), limit, NAN);
    return isUpper ? limit : select(x == 0, 0, limit);
  };
  return inTypeOf(givenA, choose(
                              b, isInside,
                              [&] { return getGammaTail(b, a, x, isUpper); },
                              getLimit));
}

Scalar lowerGamma(Scalar a, Scalar x) {
  return incompleteGamma(a, x, /*isUpper=*/false);
}

Scalar upperGamma(Scalar a, Scalar x) {
  return incompleteGamma(a, x, /*isUpper=*/true);
}

/// x^a y^b / B(a, b) over the lower tail, where y is 1 - x and `gap` is
/// ay - bx. This is the even part of 8.17.22 as DiDonato and Morris arrange it,
/// in which nothing cancels.
static Scalar getBetaFraction(Scalar a, Scalar b, Scalar x, Scalar y,
                              Scalar gap) {
  Scalar first = a / (a + 1) * (gap + 1);
  return continuedFraction(first, [&](Scalar n) {
    Scalar before = a + (n - 1), middle = before + n;
    Scalar shared = (b - n) * x / middle * n;
    Scalar above = (before + b) * x * (before / middle) * shared;
    Scalar rest = (a + n) / (middle + 2) * (gap + 1 + n * (y + 1));
    return std::pair{above, n + shared + rest};
  });
}

/// For a, b > 0 and x in (0, 1).
static Scalar getBetaTail(Emitter &emitter, Scalar a, Scalar b, Scalar x) {
  constexpr double greatShape = 1e12;
  Scalar y = 1 - x, sum = a + b, gap = a * y - b * x, logSum = log(sum);
  Scalar deviance = getDeviance(a, -gap, log(x) + (logSum - log(a)));
  deviance = deviance + getDeviance(b, gap, log1p(-x) + (logSum - log(b)));
  Scalar spread = sqrt(min(a, b)) * sqrt(max(a, b) / sum);
  auto getModerateTail = [&] {
    Scalar exponent = stirlingError(sum) - deviance;
    for (Scalar shape : {a, b})
      exponent = exponent - stirlingError(shape);
    Scalar isBelow = gap > x - y;
    Scalar fraction = getBetaFraction(
        select(isBelow, a, b), select(isBelow, b, a), select(isBelow, x, y),
        select(isBelow, y, x), select(isBelow, gap, -gap));
    Scalar tail = exp(exponent) * (spread / fraction) * inverseRootOfTwoPi;
    tail = min(tail, 1);
    return select(isBelow, tail, 1 - tail);
  };
  // The normal distribution, corrected for the skew.
  auto getTailOfGreatShapes = [&] {
    Scalar root = sqrt(deviance), skew = (b - a) / sum / (3 * spread);
    return erfc(select(gap > 0, root, -root)) / 2 +
           exp(-deviance) * skew * inverseRootOfTwoPi;
  };
  return choose(emitter, min(a, b) < greatShape, getModerateTail,
                getTailOfGreatShapes);
}

Scalar incompleteBeta(Scalar a, Scalar b, Scalar x) {
  Scalar original = x;
  Emitter &emitter = *x.getEmitter();
  for (Scalar *operand : {&a, &b, &x})
    *operand = toDouble(*operand);
  Scalar hasShapes = min(a, b) > 0, inward = min(x, 1 - x);
  return inTypeOf(
      original,
      choose(
          emitter, hasShapes & (inward > 0),
          [&] { return getBetaTail(emitter, a, b, x); },
          [&] { return select(hasShapes & (inward == 0), abs(x), NAN); }));
}

} // namespace mlird::lowering
