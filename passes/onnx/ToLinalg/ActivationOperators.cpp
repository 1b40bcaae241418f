//===- ActivationOperators.cpp - Activations, Clip and Dropout ------------===//

#include "passes/lowering/Builders/Elementwise.h"
#include "passes/lowering/Builders/Shapes.h"
#include "passes/lowering/Core/MathFunctions.h"
#include "passes/onnx/IR/OnnxDialect.h"
#include "passes/onnx/ToLinalg/Operators.h"

#include <cfloat>

using namespace mlir;
using namespace mlird::lowering;

namespace mlird::onnx {

namespace {

/// A float attribute and its default.
struct Parameter {
  StringRef name;
  float otherwise;

  double read(Node &node) const { return node.getFloat(name, otherwise); }
};

} // namespace

static Lowering activation(Scalar (*function)(Scalar, Scalar),
                           Parameter parameter) {
  return [=](Emitter &b, Node &node) {
    double value = parameter.read(node);
    return mapWidened(b, node.input(0), [&](ArrayRef<Scalar> x) {
      return function(x[0], value);
    });
  };
}

static Lowering activation(Scalar (*function)(Scalar, Scalar, Scalar),
                           Parameter first, Parameter second) {
  return [=](Emitter &b, Node &node) {
    double p = first.read(node), q = second.read(node);
    return mapWidened(b, node.input(0),
                      [&](ArrayRef<Scalar> x) { return function(x[0], p, q); });
  };
}

// clang-format off
static Scalar celu(Scalar x, Scalar alpha)  { return select(x < 0, alpha * expm1(x / alpha), x); }
static Scalar hardSwish(Scalar x)           { return x * hardSigmoid(x, 1.0 / 6, 0.5); }
static Scalar mish(Scalar x)                { return x * tanh(softplus(x)); }
static Scalar swish(Scalar x, Scalar alpha) { return x * sigmoid(x * alpha); }
// clang-format on

static Scalar shrink(Scalar x, Scalar lambda, Scalar bias) {
  Emitter &b = *x.getEmitter();
  Scalar real = isInteger(x.getType()) ? convert(b, x, b.getF64Type()) : x;
  Scalar isLow = -real > lambda, isHigh = real > lambda;
  Scalar shrunk =
      convert(b, select(isLow, real + bias, select(isHigh, real - bias, 0)),
              x.getType());
  // f64 does not hold every 64-bit integer.
  return select((isLow | isHigh) & (convert(b, bias, b.getF64Type()) == 0), x,
                shrunk);
}

static Tensors lowerGelu(Emitter &b, Node &node) {
  StringRef form = node.getString("approximate", "none");
  b.require(form == "none" || form == "tanh",
            "the approximation '{0}' is not supported", form);
  // Halves are computed in f32, which has digits to spare for the faster form.
  Tensor x = node.input(0);
  Type type = x.getElementType();
  GeluForm exact =
      type.isF16() || type.isBF16() ? GeluForm::Erf : GeluForm::Erfc;
  return mapWidened(b, x, [&](ArrayRef<Scalar> e) {
    return gelu(e[0], form == "none" ? exact : GeluForm::Tanh);
  });
}

static Tensors lowerPRelu(Emitter &b, Node &node) {
  Tensor x = node.input(0);
  Tensors y = mapWidened(b, {x, node.input(1)}, [](ArrayRef<Scalar> e) {
    return leakyRelu(e[0], e[1]);
  });
  return {requireShape(b, y.front(), x.getShape())};
}

static Tensors lowerSwiGLU(Emitter &b, Node &node) {
  double alpha = node.getFloat("alpha", 1);
  Tensor gate = node.input(0);
  return mapWidened(
      b, {gate, requireShape(b, node.input(1), gate.getShape())},
      [&](ArrayRef<Scalar> x) { return swish(x[0], alpha) * x[1]; });
}

static Tensors lowerClip(Emitter &b, Node &node) {
  if (getOpset(node.getOp()) < 11)
    return activation(clamp, {"min", -FLT_MAX}, {"max", FLT_MAX})(b, node);
  Tensor x = node.input(0);
  Type wide = widenType(x.getElementType());
  Scalar low =
      node.has(1) ? widen(toScalar(b, node.input(1))) : lowest(b, wide);
  Scalar high =
      node.has(2) ? widen(toScalar(b, node.input(2))) : highest(b, wide);
  return mapWidened(b, x,
                    [&](ArrayRef<Scalar> e) { return clamp(e[0], low, high); });
}

void addActivationOperators(FrontEnd &frontEnd) {
  frontEnd.addOperators({
      {"onnx.Celu", activation(celu, {"alpha", 1})},
      {"onnx.Clip", lowerClip},
      {"onnx.Elu", activation(elu, {"alpha", 1})},
      {"onnx.Gelu", lowerGelu},
      {"onnx.HardSigmoid",
       activation(hardSigmoid, {"alpha", 0.2F}, {"beta", 0.5})},
      {"onnx.HardSwish", unary(hardSwish)},
      {"onnx.LeakyRelu", activation(leakyRelu, {"alpha", 0.01F})},
      {"onnx.Mish", unary(mish)},
      {"onnx.PRelu", lowerPRelu},
      {"onnx.Relu", unary([](Scalar x) { return max(x, 0); })},
      {"onnx.Selu",
       activation(selu, {"alpha", 1.6732632F}, {"gamma", 1.050701F})},
      {"onnx.Shrink", activation(shrink, {"lambd", 0.5}, {"bias", 0})},
      {"onnx.Sigmoid", unary(sigmoid)},
      {"onnx.Softplus", unary(softplus)},
      {"onnx.Softsign", unary(softsign)},
      {"onnx.SwiGLU", lowerSwiGLU},
      {"onnx.Swish", activation(swish, {"alpha", 1})},
      {"onnx.ThresholdedRelu", activation(thresholdedRelu, {"alpha", 1})},
  });
}

} // namespace mlird::onnx
