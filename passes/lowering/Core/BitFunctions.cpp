//===- BitFunctions.cpp - Functions of a number's bits --------------------===//

#include "passes/lowering/Core/BitFunctions.h"

#include "passes/lowering/Core/ComplexFunctions.h"
#include "passes/lowering/Core/Emitter.h"
#include "passes/lowering/Core/MathFunctions.h"

using namespace mlir;

namespace mlird::lowering {

unsigned getBitWidth(Type type) {
  if (auto complex = dyn_cast<ComplexType>(type))
    return 2 * getBitWidth(complex.getElementType());
  return type.getIntOrFloatBitWidth();
}

static Type unsignedType(Emitter &b, unsigned width) {
  return b.getIntegerType(width, /*isSigned=*/false);
}

static Scalar toSignedBits(Scalar x) {
  Emitter &b = *x.getEmitter();
  return bitcast(b, x, b.getIntegerType(getBitWidth(x.getType())));
}

Scalar toBits(Scalar x) {
  Emitter &b = *x.getEmitter();
  unsigned width = getBitWidth(x.getType());
  Type type = unsignedType(b, width);
  if (x.getKind() != NumberKind::Complex)
    return bitcast(b, x, type);
  return convert(b, toBits(realPart(x)), type) |
         shiftLeft(convert(b, toBits(imaginaryPart(x)), type), width / 2);
}

Scalar fromBits(Scalar bits, Type type) {
  Emitter &b = *bits.getEmitter();
  unsigned width = getBitWidth(type);
  if (auto complex = dyn_cast<ComplexType>(type))
    return makeComplex(
        fromBits(bits, complex.getElementType()),
        fromBits(shiftRight(bits, width / 2), complex.getElementType()));
  if (width == 1)
    return convert(b, bits & 1, type);
  return bitcast(b, convert(b, bits, unsignedType(b, width)), type);
}

static Scalar shiftInZeros(Scalar x, Scalar count,
                           Scalar (*shift)(Scalar, Scalar)) {
  unsigned last = getBitWidth(x.getType()) - 1;
  count = toBits(count);
  Scalar shifted = shift(toBits(x), min(count, last));
  return fromBits(select(count > last, 0, shifted), x.getType());
}

Scalar shiftLeftBy(Scalar x, Scalar count) {
  return shiftInZeros(x, count, shiftLeft);
}

Scalar shiftRightLogical(Scalar x, Scalar count) {
  return shiftInZeros(x, count, shiftRight);
}

Scalar shiftRightArithmetic(Scalar x, Scalar count) {
  count = toSignedBits(min(toBits(count), getBitWidth(x.getType()) - 1));
  return fromBits(shiftRight(toSignedBits(x), count), x.getType());
}

Scalar getTotalOrderKey(Scalar x) {
  // Some 8-bit formats keep NaN where the others have -0.
  Scalar bits = toSignedBits(getBitWidth(x.getType()) < 16 ? widen(x) : x);
  return select(bits < 0, bits ^ highest(*x.getEmitter(), bits.getType()),
                bits);
}

Scalar nextAfter(Scalar x, Scalar target) {
  Scalar from = widen(x), to = widen(target), bits = toSignedBits(x);
  Scalar signBit = lowest(*x.getEmitter(), bits.getType());
  Scalar next = select((from < to) == (from > 0), bits + 1, bits - 1);
  next = select(from == 0, select(to < 0, signBit, 0) | 1, next);
  Scalar result = fromBits(next, x.getType());
  return select(isNaN(from), x,
                select((from == to) | isNaN(to), target, result));
}

Scalar reducePrecision(Scalar x, int64_t exponentBits, int64_t mantissaBits) {
  auto type = cast<FloatType>(x.getType());
  int64_t ownMantissa = type.getFPMantissaWidth() - 1;
  int64_t ownExponent = type.getWidth() - 1 - ownMantissa;
  Scalar bits = toSignedBits(x);
  Scalar sign = bits & lowest(*x.getEmitter(), bits.getType());
  Scalar magnitude = bits ^ sign;

  // Rounds to even; a carry moves on into the exponent.
  if (int64_t dropped = ownMantissa - mantissaBits; dropped > 0) {
    int64_t unit = int64_t(1) << dropped;
    Scalar isOdd = shiftRight(magnitude, dropped) & 1;
    magnitude = (magnitude + isOdd + (unit / 2 - 1)) & -unit;
  }
  // The narrower format has no subnormal numbers.
  if (exponentBits < ownExponent) {
    auto bias = [](int64_t width) { return (int64_t(1) << (width - 1)) - 1; };
    Scalar exponent = shiftRight(magnitude, ownMantissa) - bias(ownExponent);
    int64_t infinity = ((int64_t(1) << ownExponent) - 1) << ownMantissa;
    magnitude = select(exponent > bias(exponentBits), infinity, magnitude);
    magnitude = select(exponent <= -bias(exponentBits), 0, magnitude);
  }
  return select(isNaN(widen(x)), x, fromBits(sign | magnitude, type));
}

} // namespace mlird::lowering
