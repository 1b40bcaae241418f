//===- TinyFloats.cpp - Floats under 16 bits ------------------------------===//

#include "passes/lowering/Core/TinyFloats.h"

#include "passes/lowering/Core/Emitter.h"
#include "passes/lowering/Core/MathFunctions.h"
#include "passes/lowering/Core/ScalarFunctions.h"

#include <cmath>

using namespace mlir;

namespace mlird::lowering {
namespace {

/// How a float type lays out its sign, exponent and fraction.
struct Layout {
  explicit Layout(Type type) {
    const llvm::fltSemantics &format =
        cast<FloatType>(type).getFloatSemantics();
    width = type.getIntOrFloatBitWidth();
    fractionBits = APFloat::semanticsPrecision(format) - 1;
    bias = 1 - APFloat::semanticsMinExponent(format);
    largest = APFloat::getLargest(format).bitcastToAPInt().getZExtValue();
    hasInfinity = APFloat::semanticsHasInf(format);
    if (APFloat::semanticsHasNaN(format))
      nan = APFloat::getQNaN(format).bitcastToAPInt().getZExtValue();
  }

  int64_t getSignBit() const { return int64_t(1) << (width - 1); }
  /// If not, NaN has taken its place.
  bool hasNegativeZero() const { return nan != getSignBit(); }
  double getLeastSubnormal() const {
    return std::ldexp(1.0, 1 - bias - fractionBits);
  }

  int width, fractionBits, bias;
  /// Bit patterns.
  int64_t largest;
  std::optional<int64_t> nan;
  bool hasInfinity;
};

} // namespace

bool isTinyFloat(Type type) {
  return kindOf(type) == NumberKind::Float && type.getIntOrFloatBitWidth() < 16;
}

Scalar decodeTinyFloat(Emitter &b, Scalar x) {
  Type f32 = b.getF32Type();
  Layout from(x.getType()), to(f32);
  Scalar bits = convert(
      b, bitcast(b, x, b.getIntegerType(from.width, /*isSigned=*/false)),
      b.getI32Type());
  if (isa<Float8E8M0FNUType>(x.getType())) {
    Scalar power = bitcast(b, shiftLeft(bits, to.fractionBits), f32);
    return select(bits == *from.nan, NAN,
                  select(bits == 0, std::ldexp(1.0, -to.bias), power));
  }
  Scalar size = bits & (from.getSignBit() - 1);
  Scalar normal = shiftLeft(size, to.fractionBits - from.fractionBits) +
                  ((to.bias - from.bias) << to.fractionBits);
  Scalar value = select(size < (1 << from.fractionBits),
                        convert(b, size, f32) * from.getLeastSubnormal(),
                        bitcast(b, normal, f32));
  value = select(size > from.largest, NAN, value);
  if (from.hasInfinity)
    value = select(size == from.largest + 1, INFINITY, value);
  if (!from.hasNegativeZero())
    value = select(bits == *from.nan, NAN, value);
  return select(bits == size, value, -value);
}

/// The bits of the positive `x` in the layout `to`, rounded to nearest even.
/// They are past `to.largest` if `x` is too large.
static Scalar roundSize(Emitter &b, Scalar x, const Layout &to) {
  Layout from(x.getType());
  Type integer = b.getIntegerType(from.width);
  int dropped = from.fractionBits - to.fractionBits;
  Scalar bits = bitcast(b, x, integer);
  Scalar nudge =
      (shiftRight(bits, dropped) & 1) + ((int64_t(1) << (dropped - 1)) - 1);
  Scalar normal = shiftRight(bits + nudge, dropped) -
                  ((from.bias - to.bias) << to.fractionBits);
  Scalar steps = roundToEven(x / to.getLeastSubnormal());
  return select(x < std::ldexp(1.0, 1 - to.bias), convert(b, steps, integer),
                normal);
}

Scalar encodeTinyFloat(Emitter &b, Scalar x, Type type, Overflow overflow) {
  if (!b.require(!isa<Float8E8M0FNUType>(type),
                 "a cast to {0} is not supported", type))
    return {};
  if (!x.getType().isF64())
    x = convert(b, x, b.getF32Type());
  if (b.hasFailed())
    return {};
  Layout to(type);
  int64_t nan = to.nan.value_or(to.largest), beyond = to.largest;
  if (overflow == Overflow::Special)
    beyond = to.hasInfinity ? to.largest + 1 : nan;

  Scalar size = roundSize(b, abs(x), to);
  size = select(size > to.largest, beyond, size);
  Scalar isNegative = bitcast(b, x, size.getType()) < 0, givesNaN = isNaN(x);
  if (!to.hasNegativeZero()) {
    isNegative = isNegative & (size != 0);
    if (overflow == Overflow::SaturateFinite)
      givesNaN = !isFinite(x);
  }
  Scalar bits =
      select(givesNaN, nan, select(isNegative, size | to.getSignBit(), size));
  return bitcast(b, convert(b, bits, b.getIntegerType(to.width)), type);
}

} // namespace mlird::lowering
