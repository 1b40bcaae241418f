//===- ElementwiseOperators.cpp - Arithmetic, comparisons and casts -------===//

#include "passes/lowering/Builders/Elementwise.h"
#include "passes/lowering/Core/ScalarFunctions.h"
#include "passes/onnx/IR/OnnxDialect.h"
#include "passes/onnx/Transforms/Operators.h"

using namespace mlir;
using namespace mlird::lowering;

namespace mlird::onnx {

/// ONNX gives the floats under 16 bits and the integers under 8 bits their own
/// rules for rounding and saturation.
static bool hasPlainCast(Type type) {
  if (kindOf(type) == NumberKind::Float)
    return type.getIntOrFloatBitWidth() >= 16;
  return kindOf(type) == NumberKind::Bool ||
         (isa<IntegerType>(type) && type.getIntOrFloatBitWidth() >= 8);
}

static Tensors castTo(Emitter &b, Node &node, Type type) {
  node.ignore("saturate");
  node.ignore("round_mode");
  Tensor x = node.input(0);
  b.require(hasPlainCast(x.getElementType()) && hasPlainCast(type),
            "a cast from {0} to {1} is not supported", x.getElementType(),
            type);
  return {convert(b, x, type)};
}

static Tensors lowerCast(Emitter &b, Node &node) {
  auto to = node.get<TypeAttr>("to");
  return to ? castTo(b, node, to.getValue()) : Tensors();
}

static Tensors lowerCastLike(Emitter &b, Node &node) {
  return castTo(b, node, node.input(1).getElementType());
}

static Tensors lowerWhere(Emitter &b, Node &node) {
  return {
      elementwise(b, {node.input(0), node.input(1), node.input(2)},
                  [](ArrayRef<Scalar> x) { return select(x[0], x[1], x[2]); })};
}

void addElementwiseOperators(FrontEnd &frontEnd) {
  frontEnd.addOperators({
      {"onnx.Abs", unary(abs)},
      {"onnx.Add", binary(operator+)},
      {"onnx.And", binary(operator&)},
      {"onnx.Cast", lowerCast},
      {"onnx.CastLike", lowerCastLike},
      {"onnx.Ceil", unary(ceil)},
      {"onnx.Cos", unary(cos)},
      {"onnx.Div", binary(operator/)},
      {"onnx.Equal", binary(operator==)},
      {"onnx.Erf", unary(erf)},
      {"onnx.Exp", unary(exp)},
      {"onnx.Floor", unary(floor)},
      {"onnx.Greater", binary(operator>)},
      {"onnx.GreaterOrEqual", binary(operator>=)},
      {"onnx.IsNaN", unary(isNaN)},
      {"onnx.Less", binary(operator<)},
      {"onnx.LessOrEqual", binary(operator<=)},
      {"onnx.Log", unary(log)},
      {"onnx.Max", variadic(max)},
      {"onnx.Min", variadic(min)},
      {"onnx.Mul", binary(operator*)},
      {"onnx.Neg", unary(operator-)},
      {"onnx.Not", unary(operator!)},
      {"onnx.Or", binary(operator|)},
      {"onnx.Relu", unary([](Scalar x) { return max(x, 0); })},
      {"onnx.Round", unary(roundToEven)},
      {"onnx.Sin", unary(sin)},
      {"onnx.Sqrt", unary(sqrt)},
      {"onnx.Sub", binary(operator-)},
      {"onnx.Sum", variadic(operator+)},
      {"onnx.Tanh", unary(tanh)},
      {"onnx.Where", lowerWhere},
      {"onnx.Xor", binary(operator^)},
  });
}

} // namespace mlird::onnx
