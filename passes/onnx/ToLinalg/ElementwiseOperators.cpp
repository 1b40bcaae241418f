//===- ElementwiseOperators.cpp - Arithmetic, comparisons and logic -------===//

#include "passes/lowering/Builders/Elementwise.h"
#include "passes/lowering/Core/MathFunctions.h"
#include "passes/onnx/ToLinalg/Operators.h"

using namespace mlir;
using namespace mlird::lowering;

namespace mlird::onnx {

/// The two inputs may differ in type, and then meet in 64 bits.
static Tensors lowerPow(Emitter &b, Node &node) {
  Tensor base = node.input(0), exponent = node.input(1);
  Type type = base.getElementType(), other = exponent.getElementType();
  Type wide = widenType(type);
  if (wide != widenType(other)) {
    if (!isInteger(type) || !isInteger(other))
      wide = b.getF64Type();
    else if (kindOf(other) == NumberKind::Unsigned)
      wide = b.getIntegerType(64, /*isSigned=*/false);
    else
      wide = b.getI64Type();
  }
  return {elementwise(b, {base, exponent}, [&](ArrayRef<Scalar> x) {
    return convert(b, power(convert(b, x[0], wide), convert(b, x[1], wide)),
                   type);
  })};
}

static Tensors lowerMod(Emitter &b, Node &node) {
  return binary(node.getBool("fmod", false) ? checkedMod : floorMod)(b, node);
}

static Tensors lowerMean(Emitter &b, Node &node) {
  Tensors terms = {node.input(0)};
  terms.append(node.inputs(1));
  return mapWidened(b, terms, [](ArrayRef<Scalar> x) {
    return std::accumulate(x.begin() + 1, x.end(), x[0]) / x.size();
  });
}

/// A count of the width or more shifts every bit out.
static Tensors lowerBitShift(Emitter &b, Node &node) {
  StringRef direction = node.getString("direction");
  b.require(direction == "LEFT" || direction == "RIGHT",
            "the direction '{0}' is not supported", direction);
  Type type = node.input(0).getElementType();
  if (!b.require(kindOf(type) == NumberKind::Unsigned,
                 "expected unsigned integers, but got {0}", type))
    return {};
  auto *shift = direction == "LEFT" ? shiftLeft : shiftRight;
  return mapWidened(b, {node.input(0), node.input(1)}, [&](ArrayRef<Scalar> x) {
    return select(x[1] < type.getIntOrFloatBitWidth(), shift(x[0], x[1]), 0);
  });
}

static Tensors lowerIsInf(Emitter &b, Node &node) {
  bool negative = node.getBool("detect_negative", true);
  bool positive = node.getBool("detect_positive", true);
  return mapWidened(b, node.input(0), [&](ArrayRef<Scalar> x) {
    return isInfinite(x[0]) &
           (((x[0] < 0) & negative) | ((x[0] > 0) & positive));
  });
}

static Tensors lowerWhere(Emitter &b, Node &node) {
  return {
      elementwise(b, {node.input(0), node.input(1), node.input(2)},
                  [](ArrayRef<Scalar> x) { return select(x[0], x[1], x[2]); })};
}

void addElementwiseOperators(FrontEnd &frontEnd) {
  frontEnd.addOperators({
      {"onnx.Abs", unary(abs)},
      {"onnx.Acos", unary(acos)},
      {"onnx.Acosh", unary(acosh)},
      {"onnx.Add", binary(operator+)},
      {"onnx.And", binary(operator&)},
      {"onnx.Asin", unary(asin)},
      {"onnx.Asinh", unary(asinh)},
      {"onnx.Atan", unary(atan)},
      {"onnx.Atanh", unary(atanh)},
      {"onnx.BitShift", lowerBitShift},
      {"onnx.BitwiseAnd", binary(operator&)},
      {"onnx.BitwiseNot", unary(invertBits)},
      {"onnx.BitwiseOr", binary(operator|)},
      {"onnx.BitwiseXor", binary(operator^)},
      {"onnx.Ceil", unary(ceil)},
      {"onnx.Cos", unary(cos)},
      {"onnx.Cosh", unary(cosh)},
      {"onnx.Div", binary(checkedDiv)},
      {"onnx.Equal", binary(operator==)},
      {"onnx.Erf", unary(erf)},
      {"onnx.Exp", unary(exp)},
      {"onnx.Floor", unary(floor)},
      {"onnx.Greater", binary(operator>)},
      {"onnx.GreaterOrEqual", binary(operator>=)},
      {"onnx.IsInf", lowerIsInf},
      {"onnx.IsNaN", unary(isNaN)},
      {"onnx.Less", binary(operator<)},
      {"onnx.LessOrEqual", binary(operator<=)},
      {"onnx.Log", unary(log)},
      {"onnx.Max", variadic(max)},
      {"onnx.Mean", lowerMean},
      {"onnx.Min", variadic(min)},
      {"onnx.Mod", lowerMod},
      {"onnx.Mul", binary(operator*)},
      {"onnx.Neg", unary(operator-)},
      {"onnx.Not", unary(operator!)},
      {"onnx.Or", binary(operator|)},
      {"onnx.Pow", lowerPow},
      {"onnx.Reciprocal", unary(reciprocal)},
      {"onnx.Round", unary(roundToEven)},
      {"onnx.Sign", unary(sign)},
      {"onnx.Sin", unary(sin)},
      {"onnx.Sinh", unary(sinh)},
      {"onnx.Sqrt", unary(sqrt)},
      {"onnx.Sub", binary(operator-)},
      {"onnx.Sum", variadic(operator+)},
      {"onnx.Tan", unary(tan)},
      {"onnx.Tanh", unary(tanh)},
      {"onnx.Where", lowerWhere},
      {"onnx.Xor", binary(operator^)},
  });
}

} // namespace mlird::onnx
