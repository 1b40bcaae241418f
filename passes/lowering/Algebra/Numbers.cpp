//===- Numbers.cpp - Scalars of the factorizations ------------------------===//

#include "passes/lowering/Algebra/Numbers.h"

#include "passes/lowering/Core/MathFunctions.h"
#include "passes/lowering/Core/ScalarTable.h"

#include "mlir/Dialect/Math/IR/Math.h"

#include <cfloat>
#include <cmath>

using namespace mlir;

namespace mlird::lowering {

static bool isComplex(Scalar z) { return z.getKind() == NumberKind::Complex; }

Type getRealType(Type type) {
  auto complex = dyn_cast<ComplexType>(type);
  return complex ? complex.getElementType() : type;
}

double getRoundingError(Type type) {
  return (type.isF32() ? FLT_EPSILON : DBL_EPSILON) / 2;
}

double getLeastNormal(Type type) { return type.isF32() ? FLT_MIN : DBL_MIN; }

static Scalar mapParts(Scalar z, function_ref<Scalar(Scalar)> function) {
  if (!isComplex(z))
    return function(z);
  Scalar real = function(realPart(z));
  return makeComplex(real, function(imaginaryPart(z)));
}

Scalar invalidateIf(Scalar isInvalid, Scalar x) {
  return mapParts(
      x, [&](Scalar part) { return select(isInvalid, double(NAN), part); });
}

Scalar copySign(Scalar magnitude, Scalar sign) {
  return evaluate({magnitude, sign},
                  {.name = "copysign", .real = use<math::CopySignOp>});
}

Scalar multiplyParts(Scalar z, Scalar x) {
  return mapParts(z, [&](Scalar part) { return part * x; });
}

Scalar divideParts(Scalar z, Scalar x) {
  return mapParts(z, [&](Scalar part) { return part / x; });
}

Scalar getLargerPart(Scalar z) {
  return isComplex(z) ? max(abs(realPart(z)), abs(imaginaryPart(z))) : abs(z);
}

Scalar getSquaredModulus(Scalar z) {
  Scalar squares = mapParts(z, [](Scalar part) { return part * part; });
  return isComplex(z) ? realPart(squares) + imaginaryPart(squares) : squares;
}

/// `largest` goes a quarter of the way up the exponents above 1. Both powers
/// are normal numbers, whatever it is.
Scaling::Scaling(Scalar largest) {
  Type type = largest.getType();
  if (!type)
    return;
  Emitter &b = *largest.getEmitter();
  int64_t unit = int64_t(1) << (type.isF32() ? 23 : 52);
  int64_t bias = type.isF32() ? 127 : 1023;
  Scalar bits =
      bitcast(b, largest, b.getIntegerType(type.getIntOrFloatBitWidth()));
  Scalar exponent = bits & ((2 * bias + 1) * unit);
  exponent = max(exponent - (bias + 1) / 4 * unit, unit);
  inverse = bitcast(b, exponent, type);
  factor = bitcast(b, 2 * bias * unit - exponent, type);
}

} // namespace mlird::lowering
