//===- ElementwiseOperators.cpp - Arithmetic, activations and casts -------===//

#include "passes/lowering/Builders/Elementwise.h"
#include "passes/lowering/Core/MathFunctions.h"
#include "passes/lowering/TFCommon/Operands.h"
#include "passes/lowering/TFCommon/Operators.h"
#include "passes/tflite/ToLinalg/Activation.h"
#include "passes/tflite/ToLinalg/Operators.h"

using namespace mlir;
using namespace mlird::lowering;
using namespace mlird::lowering::tfcommon;

namespace mlird::tflite {

using Elements = ArrayRef<Scalar>;

static Lowering arithmetic(Scalar (*function)(Scalar, Scalar)) {
  return [=](Emitter &b, Node &node) {
    node.ignore("pot_scale_int16");
    Activation activation = Activation::of(b, node);
    return mapWidened(b, {node.input(0), node.input(1)}, [&](Elements x) {
      return activation.apply(function(x[0], x[1]));
    });
  };
}

static Lowering clamping(Activation activation) {
  return [=](Emitter &b, Node &node) -> Tensors {
    return {activation.apply(b, node.input(0))};
  };
}

static Tensors lowerCast(Emitter &b, Node &node) {
  return {convert(b, node.input(0), getResultElementType(b, node))};
}

/// This is how a model widens the weights that it stores as f16.
static Tensors lowerDequantize(Emitter &b, Node &node) {
  Type from = node.input(0).getElementType(),
       to = getResultElementType(b, node);
  b.require(isa<FloatType>(from) && isa<FloatType>(to),
            "cannot dequantize {0} to {1}", from, to);
  return lowerCast(b, node);
}

/// For a function whose arithmetic would also accept integers, and be wrong.
static Tensors mapFloats(Emitter &b, Node &node,
                         function_ref<Scalar(Scalar)> function) {
  Tensor x = node.input(0);
  b.require(isa<FloatType>(x.getElementType()), "expected floats, but got {0}",
            x.getElementType());
  return mapWidened(b, x, [&](Elements e) { return function(e[0]); });
}

static Tensors lowerHardSwish(Emitter &b, Node &node) {
  return mapFloats(b, node,
                   [](Scalar x) { return x * clamp(x + 3, 0, 6) / 6; });
}

static Tensors lowerLeakyRelu(Emitter &b, Node &node) {
  double slope = node.getFloat("alpha");
  return mapFloats(b, node, [&](Scalar x) { return leakyRelu(x, slope); });
}

static Tensors lowerGelu(Emitter &b, Node &node) {
  GeluForm form =
      node.getBool("approximate", false) ? GeluForm::Tanh : GeluForm::Erf;
  return mapFloats(b, node, [&](Scalar x) { return gelu(x, form); });
}

static Scalar square(Scalar x) { return x * x; }

/// If either is NaN, the kernels give `y`. Models rely on that to remove NaN.
static Scalar maximum(Scalar x, Scalar y) {
  return x.getKind() == NumberKind::Float ? select(x > y, x, y) : max(x, y);
}

static Scalar minimum(Scalar x, Scalar y) {
  return x.getKind() == NumberKind::Float ? select(x < y, x, y) : min(x, y);
}

/// Unlike the other activations, fused or not, this gives 0 for NaN.
static Scalar relu6(Scalar x) { return minimum(maximum(x, 0), 6); }

/// NaN has the sign 0.
static Scalar signOrZero(Scalar x) {
  return x.getKind() == NumberKind::Float
             ? select((x > 0) | (x < 0), sign(x), 0)
             : sign(x);
}

void addElementwiseOperators(FrontEnd &frontEnd) {
  frontEnd.addOperators({
      {"tfl.abs", unary(abs)},
      {"tfl.add", arithmetic(operator+)},
      {"tfl.add_n", lowerAddN},
      {"tfl.atan2", binary(atan2)},
      {"tfl.bitcast", lowerBitcast},
      {"tfl.bitwise_xor", binary(operator^)},
      {"tfl.cast", lowerCast},
      {"tfl.ceil", unary(ceil)},
      {"tfl.cos", unary(cos)},
      {"tfl.dequantize", lowerDequantize},
      {"tfl.div", arithmetic(checkedDiv)},
      {"tfl.elu", unary([](Scalar x) { return elu(x, 1); })},
      {"tfl.equal", binary(operator==)},
      {"tfl.exp", unary(exp)},
      {"tfl.floor", unary(floor)},
      {"tfl.floor_div", binary(floorDiv)},
      {"tfl.floor_mod", binary(floorMod)},
      {"tfl.gelu", lowerGelu},
      {"tfl.greater", binary(operator>)},
      {"tfl.greater_equal", binary(operator>=)},
      {"tfl.hard_swish", lowerHardSwish},
      {"tfl.leaky_relu", lowerLeakyRelu},
      {"tfl.less", binary(operator<)},
      {"tfl.less_equal", binary(operator<=)},
      {"tfl.log", unary(log)},
      {"tfl.logical_and", binary(operator&)},
      {"tfl.logical_not", unary(operator!)},
      {"tfl.logical_or", binary(operator|)},
      {"tfl.logistic", unary(sigmoid)},
      {"tfl.maximum", binary(maximum)},
      {"tfl.minimum", binary(minimum)},
      {"tfl.mul", arithmetic(operator*)},
      {"tfl.neg", unary(operator-)},
      {"tfl.not_equal", binary(operator!=)},
      {"tfl.pow", lowerPow},
      {"tfl.prelu", binary(leakyRelu)},
      {"tfl.relu", clamping({.low = 0})},
      {"tfl.relu6", unary(relu6)},
      {"tfl.relu_0_to_1", clamping({.low = 0, .high = 1})},
      {"tfl.relu_n1_to_1", clamping({.low = -1, .high = 1})},
      {"tfl.right_shift", shift(shiftRight)},
      {"tfl.round", unary(roundToEven)},
      {"tfl.rsqrt", unary([](Scalar x) { return 1 / sqrt(x); })},
      {"tfl.select", lowerSelect},
      {"tfl.select_v2", lowerSelectV2},
      {"tfl.sign", unary(signOrZero)},
      {"tfl.sin", unary(sin)},
      {"tfl.sqrt", unary(sqrt)},
      {"tfl.square", unary(square)},
      {"tfl.squared_difference",
       binary([](Scalar x, Scalar y) { return square(x - y); })},
      {"tfl.sub", arithmetic(operator-)},
      {"tfl.tanh", unary(tanh)},
  });
}

} // namespace mlird::tflite
