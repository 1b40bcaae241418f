//===- MathFunctions.cpp - More functions of scalars ----------------------===//

#include "passes/lowering/Core/MathFunctions.h"

#include "passes/lowering/Core/ScalarTable.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"

#include <cmath>

using namespace mlir;

namespace mlird::lowering {

template <typename Op>
static Scalar onReals(const char *name, ArrayRef<Scalar> operands) {
  return evaluate(operands, {.name = name, .real = use<Op>});
}

// clang-format off
Scalar tan(Scalar x)             { return onReals<math::TanOp>("tan", x); }
Scalar asin(Scalar x)            { return onReals<math::AsinOp>("asin", x); }
Scalar acos(Scalar x)            { return onReals<math::AcosOp>("acos", x); }
Scalar atan(Scalar x)            { return onReals<math::AtanOp>("atan", x); }
Scalar sinh(Scalar x)            { return onReals<math::SinhOp>("sinh", x); }
Scalar cosh(Scalar x)            { return onReals<math::CoshOp>("cosh", x); }
Scalar asinh(Scalar x)           { return onReals<math::AsinhOp>("asinh", x); }
Scalar acosh(Scalar x)           { return onReals<math::AcoshOp>("acosh", x); }
Scalar atanh(Scalar x)           { return onReals<math::AtanhOp>("atanh", x); }
Scalar expm1(Scalar x)           { return onReals<math::ExpM1Op>("expm1", x); }
Scalar log1p(Scalar x)           { return onReals<math::Log1pOp>("log1p", x); }
Scalar erfc(Scalar x)            { return onReals<math::ErfcOp>("erfc", x); }
// clang-format on

/// [atan2-of-zeros] The angle of two zeros is that of (y, 1) or (y, -1).
Scalar atan2(Scalar y, Scalar x) {
  Scalar unit = onReals<math::CopySignOp>("atan2", {1, x});
  return onReals<math::Atan2Op>("atan2",
                                {y, select((y == 0) & (x == 0), unit, x)});
}

Scalar reciprocal(Scalar x) { return checkedDiv(1, x); }

Scalar isInfinite(Scalar x) { return (!isFinite(x)) & !isNaN(x); }

Scalar sign(Scalar x) {
  if (x.getKind() == NumberKind::Unsigned)
    return min(x, 1);
  return select(x > 0, 1, select(x < 0, -1, x));
}

/// Squares and multiplies, since stock lowering has no integer power.
static Scalar integerPower(Scalar base, Scalar exponent) {
  Scalar result = 1, square = base, rest = exponent;
  for (unsigned bit = 0; bit < base.getType().getIntOrFloatBitWidth(); ++bit) {
    result = select((rest & 1) == 1, result * square, result);
    rest = shiftRight(rest, 1);
    if (rest.is(0))
      break;
    square = square * square;
  }
  return select((exponent < 0) & (abs(base) != 1), 0, result);
}

Scalar power(Scalar base, Scalar exponent) {
  if (isInteger(base.getType()))
    return integerPower(base,
                        base.getEmitter()->scalar(exponent, base.getType()));
  return onReals<math::PowFOp>("power", {base, exponent});
}

/// Whether the division would trap on the least value.
static Scalar isMinusOne(Scalar y) {
  return y.getKind() == NumberKind::Signed ? y == -1 : false;
}

static Scalar checkDivisor(Scalar y) {
  y.getEmitter()->require(y != 0, "an integer is divided by zero");
  return select(isMinusOne(y), 1, y);
}

Scalar checkedDiv(Scalar x, Scalar y) {
  if (!isInteger(y.getType()))
    return x / y;
  Scalar quotient = x / checkDivisor(y);
  return select(isMinusOne(y), -quotient, quotient);
}

Scalar checkedMod(Scalar x, Scalar y) {
  return x % (isInteger(y.getType()) ? checkDivisor(y) : y);
}

static Scalar hasWrongSign(Scalar remainder, Scalar y) {
  return (remainder != 0) & ((remainder < 0) != (y < 0));
}

Scalar floorDiv(Scalar x, Scalar y) {
  if (!isInteger(y.getType()))
    return floor(x / y);
  Scalar quotient = checkedDiv(x, y);
  return select(hasWrongSign(x - quotient * y, y), quotient - 1, quotient);
}

Scalar floorMod(Scalar x, Scalar y) {
  Scalar remainder = checkedMod(x, y);
  return select(hasWrongSign(remainder, y), remainder + y, remainder);
}

Scalar invertBits(Scalar x) { return -(x | 0) - 1; }

Scalar shiftLeft(Scalar x, Scalar count) {
  return evaluate({x, count}, {.name = "shift",
                               .sint = use<arith::ShLIOp>,
                               .uint = use<arith::ShLIOp>});
}

Scalar shiftRight(Scalar x, Scalar count) {
  return evaluate({x, count}, {.name = "shift",
                               .sint = use<arith::ShRSIOp>,
                               .uint = use<arith::ShRUIOp>});
}

Scalar bitcast(Emitter &b, Scalar x, Type type) {
  if (b.hasFailed())
    return {};
  Type from = x.getType();
  if (!b.require(from.isIntOrFloat() && type.isIntOrFloat() &&
                     from.getIntOrFloatBitWidth() ==
                         type.getIntOrFloatBitWidth(),
                 "cannot read {0} as {1}", from, type))
    return {};
  if (lowerType(from) == lowerType(type))
    return Scalar(b, x.getValue(), type);
  return Scalar(b, b.emit<arith::BitcastOp>(lowerType(type), x.getValue()),
                type);
}

Scalar sigmoid(Scalar x) { return 1 / (1 + exp(-x)); }

/// log(1 + exp(x)), in a form that does not overflow.
Scalar softplus(Scalar x) { return max(x, 0) + log1p(exp(-abs(x))); }

Scalar softsign(Scalar x) { return x / (1.0 + abs(x)); }

Scalar elu(Scalar x, Scalar alpha) {
  return select(x < 0, alpha * expm1(x), x);
}

Scalar leakyRelu(Scalar x, Scalar slope) { return select(x < 0, x * slope, x); }

Scalar selu(Scalar x, Scalar alpha, Scalar scale) {
  return scale * elu(x, alpha);
}

Scalar hardSigmoid(Scalar x, Scalar alpha, Scalar beta) {
  return clamp(x * alpha + beta, 0, 1);
}

Scalar thresholdedRelu(Scalar x, Scalar threshold) {
  return select(x > threshold, x, 0);
}

Scalar gelu(Scalar x, GeluForm form) {
  using namespace llvm::numbers;
  constexpr double cubicWeight = 0.044715, sqrtTwoOverPi = sqrt2 * inv_sqrtpi;
  Scalar half = 0.5 * x;
  if (form == GeluForm::Tanh)
    return half * (1 + tanh(sqrtTwoOverPi * (x + cubicWeight * x * x * x)));
  return half * (form == GeluForm::Erfc ? erfc(x * -inv_sqrt2)
                                        : 1 + erf(x * inv_sqrt2));
}

} // namespace mlird::lowering
