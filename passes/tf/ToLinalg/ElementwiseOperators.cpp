//===- ElementwiseOperators.cpp - Arithmetic, comparisons and casts -------===//

#include "passes/lowering/Builders/Elementwise.h"
#include "passes/lowering/Core/ComplexFunctions.h"
#include "passes/lowering/Core/ComplexParts.h"
#include "passes/lowering/Core/MathFunctions.h"
#include "passes/lowering/TFCommon/Operators.h"
#include "passes/tf/ToLinalg/Attributes.h"
#include "passes/tf/ToLinalg/Operators.h"
#include "passes/tf/ToLinalg/Variants.h"

using namespace mlir;
using namespace mlird::lowering;
using namespace mlird::lowering::tfcommon;

namespace mlird::tf {

static Tensors lowerCast(Emitter &b, Node &node) {
  Tensor x = node.input(0);
  bool truncates = node.getBool("Truncate", false);
  if (isVariant(node.getOp()->getOperandTypes()))
    return {x};
  Type type = getResultElementType(b, node);
  b.require(!truncates || type == x.getElementType(),
            "Truncate = true is not supported");
  return {convert(b, x, type)};
}

static Tensors lowerClipByValue(Emitter &b, Node &node) {
  return mapWidened(
      b, {node.input(0), node.input(1), node.input(2)},
      [](ArrayRef<Scalar> x) { return max(min(x[0], x[2]), x[1]); });
}

/// Shapes that do not broadcast are refused, even where the op may answer them
/// with a scalar.
static Lowering equality(Scalar (*compare)(Scalar, Scalar)) {
  return [=](Emitter &b, Node &node) {
    node.ignore("incompatible_shape_error");
    return binary(compare)(b, node);
  };
}

static Tensors lowerApproximateEqual(Emitter &b, Node &node) {
  double tolerance = node.getFloat("tolerance", 1e-5);
  return mapWidened(b, {node.input(0), node.input(1)}, [&](ArrayRef<Scalar> x) {
    return abs(x[0] - x[1]) <= tolerance;
  });
}

static Scalar angle(Scalar z) { return atan2(imaginaryPart(z), realPart(z)); }

static Scalar truncateDiv(Scalar x, Scalar y) {
  Scalar quotient = checkedDiv(x, y);
  return select(quotient < 0, ceil(quotient), floor(quotient));
}

static Scalar square(Scalar x) { return x * x; }

static Scalar zeroWhereZero(Scalar x, Scalar otherwise) {
  return select(x == 0, 0, otherwise);
}

/// 0 where `guard` is 0, and there an integer divisor may be anything.
static Scalar divideUnlessZero(Scalar guard, Scalar x, Scalar y) {
  return zeroWhereZero(
      guard,
      checkedDiv(x, isInteger(y.getType()) ? select(guard == 0, 1, y) : y));
}

void addElementwiseOperators(FrontEnd &frontEnd) {
  frontEnd.addOperators({
      {"tf.Abs", unary(abs)},
      {"tf.Acos", unary(acos)},
      {"tf.Acosh", unary(acosh)},
      {"tf.Add", binary(operator+)},
      {"tf.AddV2", binary(operator+)},
      {"tf.Angle", unary(angle)},
      {"tf.ApproximateEqual", lowerApproximateEqual},
      {"tf.Asin", unary(asin)},
      {"tf.Asinh", unary(asinh)},
      {"tf.Atan", unary(atan)},
      {"tf.Atan2", binary(atan2)},
      {"tf.Atanh", unary(atanh)},
      {"tf.Bitcast", lowerBitcast},
      {"tf.BitwiseAnd", binary(operator&)},
      {"tf.BitwiseOr", binary(operator|)},
      {"tf.BitwiseXor", binary(operator^)},
      {"tf.Cast", lowerCast},
      {"tf.Ceil", unary(ceil)},
      {"tf.ClipByValue", lowerClipByValue},
      {"tf.Complex", binary(makeComplex)},
      {"tf.ComplexAbs", unary(abs)},
      {"tf.Conj", unary(conjugate)},
      {"tf.Cos", unary(cos)},
      {"tf.Cosh", unary(cosh)},
      {"tf.Div", binary(checkedDiv)},
      {"tf.DivNoNan",
       binary([](Scalar x, Scalar y) { return divideUnlessZero(y, x, y); })},
      {"tf.Equal", equality(operator==)},
      {"tf.Erf", unary(erf)},
      {"tf.Erfc", unary(erfc)},
      {"tf.Exp", unary(exp)},
      {"tf.Expm1", unary(expm1)},
      {"tf.Floor", unary(floor)},
      {"tf.FloorDiv", binary(floorDiv)},
      {"tf.FloorMod", binary(floorMod)},
      {"tf.Greater", binary(operator>)},
      {"tf.GreaterEqual", binary(operator>=)},
      {"tf.Imag", unary(imaginaryPart)},
      {"tf.Inv", unary(reciprocal)},
      {"tf.Invert", unary(invertBits)},
      {"tf.IsFinite", unary(isFinite)},
      {"tf.IsInf", unary(isInfinite)},
      {"tf.IsNan", unary(isNaN)},
      {"tf.LeftShift", shift(shiftLeft)},
      {"tf.Less", binary(operator<)},
      {"tf.LessEqual", binary(operator<=)},
      {"tf.Log", unary(log)},
      {"tf.Log1p", unary(log1p)},
      {"tf.LogicalAnd", binary(operator&)},
      {"tf.LogicalNot", unary(operator!)},
      {"tf.LogicalOr", binary(operator|)},
      {"tf.Maximum", binary(max)},
      {"tf.Minimum", binary(min)},
      {"tf.Mod", binary(checkedMod)},
      {"tf.Mul", binary(operator*)},
      {"tf.MulNoNan",
       binary([](Scalar x, Scalar y) { return zeroWhereZero(y, x * y); })},
      {"tf.Neg", unary(operator-)},
      {"tf.NotEqual", equality(operator!=)},
      {"tf.Pow", lowerPow},
      {"tf.Real", unary(realPart)},
      {"tf.RealDiv", binary(checkedDiv)},
      {"tf.Reciprocal", unary(reciprocal)},
      {"tf.RightShift", shift(shiftRight)},
      {"tf.Rint", unary(roundToEven)},
      {"tf.Round", unary(roundToEven)},
      {"tf.Rsqrt", unary([](Scalar x) { return 1 / sqrt(x); })},
      {"tf.Select", lowerSelect},
      {"tf.SelectV2", lowerSelectV2},
      {"tf.Sign", unary(sign)},
      {"tf.Sin", unary(sin)},
      {"tf.Sinh", unary(sinh)},
      {"tf.Sqrt", unary(sqrt)},
      {"tf.Square", unary(square)},
      {"tf.SquaredDifference",
       binary([](Scalar x, Scalar y) { return square(abs(x - y)); })},
      {"tf.Sub", binary(operator-)},
      {"tf.Tan", unary(tan)},
      {"tf.TruncateDiv", binary(truncateDiv)},
      {"tf.TruncateMod", binary(checkedMod)},
      {"tf.Xdivy",
       binary([](Scalar x, Scalar y) { return divideUnlessZero(x, x, y); })},
      {"tf.Xlog1py", binary([](Scalar x, Scalar y) {
         return zeroWhereZero(x, x * log1p(y));
       })},
      {"tf.Xlogy",
       binary([](Scalar x, Scalar y) { return zeroWhereZero(x, x * log(y)); })},
  });
}

} // namespace mlird::tf
