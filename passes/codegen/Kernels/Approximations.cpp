//===- Approximations.cpp - Functions of f32 without a branch -------------===//
//
// The coefficients are minimax fits, from the constant term up. Each was
// rounded to f32 before those after it were fitted again.
//
// C++ leaves the order of a call's arguments open, so no call has two that emit
// ops. The IR would depend on the compiler that built mlird.
//
//===----------------------------------------------------------------------===//

#include "passes/codegen/Kernels/Approximations.h"

#include "mlir/Dialect/Math/IR/Math.h"

#include <cmath>
#include <numbers>

using namespace mlir;
using enum mlir::arith::CmpFPredicate;
using std::numbers::ln2;
using std::numbers::log2e;

namespace mlird::codegen::approximate {

constexpr int fractionBits = 23, exponentBias = 127;

/// Its product with an exponent is exact.
constexpr double ln2High = 0x1.62e4p-1;

/// A sum with this is rounded to an integer, which is in its lowest bits.
constexpr double rounder = 0x1.8p23;
/// With these, those bits are the exponent fields of one and of two floats.
constexpr double rounderForOne = rounder + exponentBias;
constexpr double rounderForTwo = rounder + 2 * exponentBias;

/// e^r, for |r| <= ln(2) / 2.
constexpr float expTerms[] = {1,           0.9999997f,   0.4999914f,
                              0.16667646f, 0.041899357f, 0.008290194f};
/// (e^r - 1) / r, likewise.
constexpr float expm1Terms[] = {
    1, 0.49999997f, 0.16666545f, 0.041667435f, 0.008366452f, 0.001387089f};
/// (2^r - 1) / r, for |r| <= 1/2.
constexpr float exp2m1Terms[] = {0.6931472f,   0.24022649f,  0.055503674f,
                                 0.009618307f, 0.001338739f, 0.00015383655f};
/// (log(1 + f) - f) / f^2, for 1 + f from sqrt(1/2) to sqrt(2).
constexpr float logTerms[] = {-0.4999999f,  0.33333948f, -0.25001785f,
                              0.19962157f,  -0.1657003f, 0.14916763f,
                              -0.14309868f, 0.087405376f};
/// log2(erfc(y)) / y, for y from 0 to 4.
constexpr float erfTerms[] = {-1.627907f,     -0.9184447f,    -0.14832157f,
                              0.02785221f,    -0.0002651112f, -0.0018281672f,
                              0.00055735384f, -5.9753846e-05f};
/// (1 + 2y) e^(y^2) erfc(y) - 1 in (y - 2) / (y + 2), for y from 0 to 10.1.
constexpr float erfcTerms[] = {0.2769784f,     -0.092763826f, -0.16603139f,
                               0.16405348f,    -0.054205716f, -0.008053633f,
                               0.008638093f,   0.0013080111f, -0.0012379249f,
                               -0.00040254934f};

static Formula abs(Formula x) { return x.apply<math::AbsFOp>(); }

static Formula withSignOf(Formula x, Formula magnitude) {
  return magnitude.apply<math::CopySignOp>(x);
}

/// The float whose exponent field is the lowest bits of `bits`.
static Formula fromExponent(Formula bits) {
  return (bits << fractionBits).bitcast();
}

/// x * 2^n, where `rounded` is n + rounderForTwo. With two factors, the result
/// can be subnormal or infinite.
static Formula scale(Formula x, Formula rounded) {
  Formula bits = rounded.bitcast(), half = bits >> 1;
  Formula partial = x * fromExponent(half);
  return partial * fromExponent(bits - half);
}

/// x - n ln(2).
static Formula reduce(Formula x, Formula n) {
  return n.mulAdd(ln2High - ln2, n.mulAdd(-ln2High, x));
}

Formula exp(Formula x) {
  // Far below the subnormals, near which some CPUs multiply slowly. A masked
  // softmax has many such arguments.
  x = x.atLeast(-150).atMost(89);
  Formula rounded = x.mulAdd(log2e, rounderForTwo);
  Formula r = reduce(x, rounded - rounderForTwo);
  return scale(r.polynomial(expTerms), rounded);
}

Formula exp2(Formula x) {
  x = x.atLeast(-220).atMost(129);
  Formula rounded = x + rounderForTwo;
  Formula r = x - (rounded - rounderForTwo);
  return scale(r.polynomial(exp2m1Terms).mulAdd(r, 1), rounded);
}

/// 2^n (e^r - 1) + (2^n - 1), which is computed at half its size where 2^n may
/// overflow.
Formula expm1(Formula x) {
  Formula y = x.atLeast(-20).atMost(89);
  Formula rounded = y.mulAdd(log2e, rounderForOne - 1);
  Formula r = reduce(y, rounded - (rounderForOne - 1));
  Formula small = r.polynomial(expm1Terms) * r;
  Formula power = fromExponent(rounded.bitcast());
  Formula result = power.mulAdd(small, power - 0.5) * 2;
  // Half of a subnormal would lose a bit.
  return abs(x).choose(OLT, 0x1p-25, x, result);
}

/// e / (e + 2) for e = expm1(2 |x|). It cannot exceed 1, and reaches it.
Formula tanh(Formula x) {
  Formula y = abs(x).atMost(10);
  Formula rounded = y.mulAdd(2 * log2e, rounderForOne);
  // One step is enough, as tanh is flat where n is large.
  Formula r = (rounded - rounderForOne).mulAdd(-ln2 / 2, y);
  SmallVector<float> terms;
  for (auto [degree, term] : llvm::enumerate(expm1Terms))
    terms.push_back(std::ldexp(term, degree + 1));
  Formula small = r.polynomial(terms) * r;
  Formula power = fromExponent(rounded.bitcast());
  Formula e = power.mulAdd(small, power - 1);
  return withSignOf(x, e / (e + 2));
}

/// 1 - 2^z for z = log2(erfc(|x|)), in the way of `expm1`.
Formula erf(Formula x) {
  Formula y = abs(x).atMost(4);
  Formula slope = y.polynomial(erfTerms);
  Formula z = slope * y, rounded = z + rounderForOne;
  Formula r = z - (rounded - rounderForOne);
  Formula small = r.polynomial(exp2m1Terms) * r;
  Formula power = fromExponent(rounded.bitcast());
  return withSignOf(x, power.mulAdd(small, power - 1));
}

Formula erfc(Formula x) {
  Formula y = abs(x).atMost(10.1);
  // y^2 would be rounded too much for an exponent. That of its first 12 bits is
  // exact.
  Formula high = (y.bitcast() & -4096).bitcast();
  Formula square = -(high * high), low = high - y;
  Formula rounded = square.mulAdd(log2e, rounderForTwo);
  Formula r = reduce(square, rounded - rounderForTwo);
  r = low.mulAdd(high + y, r);
  Formula e = r.polynomial(expm1Terms).mulAdd(r, 1);

  Formula below = y - 2;
  Formula excess = (below / (y + 2)).polynomial(erfcTerms);
  Formula product = excess.mulAdd(e, e);
  Formula tail = scale(product / y.mulAdd(2, 1), rounded);
  tail = y.choose(OLT, 0x1p-26, 1, tail);
  return x.choose(OLT, 0, x.like(2) - tail, tail);
}

namespace {
/// A positive number as 2^exponent * m, with m near 1.
struct Logarithm {
  Formula exponent, ofRest;

  Formula getNatural() const { return exponent.mulAdd(ln2, ofRest); }
};
} // namespace

static Logarithm splitNormal(Formula x) {
  constexpr int32_t bitsOfSqrtHalf = 0x3f3504f3;
  Formula bits = x.bitcast();
  Formula exponent = (bits - bitsOfSqrtHalf) >> fractionBits;
  Formula f = (bits - (exponent << fractionBits)).bitcast() - 1;
  Formula square = f * f;
  return {exponent.toFloat(), f.polynomial(logTerms).mulAdd(square, f)};
}

static Logarithm split(Formula x) {
  constexpr double leastNormal = 0x1p-126;
  Formula shift = x.choose(OLT, leastNormal, fractionBits, 0);
  Logarithm parts = splitNormal(x.choose(OLT, leastNormal, x * 0x1p23, x));
  return {parts.exponent - shift, parts.ofRest};
}

/// `result` if `x` is positive and finite, and else its logarithm.
static Formula withLogLimits(Formula x, Formula result) {
  result = x.choose(OLT, INFINITY, result, x);
  result = x.choose(OLT, 0, NAN, result);
  return x.choose(OEQ, 0, -INFINITY, result);
}

Formula log(Formula x) { return withLogLimits(x, split(x).getNatural()); }

Formula log2(Formula x) {
  Logarithm parts = split(x);
  return withLogLimits(x, parts.ofRest.mulAdd(log2e, parts.exponent));
}

/// log(u) for u = 1 + x, and a first-order term for what that sum lost.
Formula log1p(Formula x) {
  Formula u = x + 1;
  Formula lost = (x - (u - 1)) / u;
  Formula result = withLogLimits(u, splitNormal(u).getNatural() + lost);
  return u.choose(OEQ, 1, x, result);
}

} // namespace mlird::codegen::approximate
