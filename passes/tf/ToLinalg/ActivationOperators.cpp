//===- ActivationOperators.cpp - Activations, biases and gradients --------===//

#include "passes/lowering/Builders/Normalization.h"
#include "passes/lowering/Builders/Reduction.h"
#include "passes/lowering/Builders/Shapes.h"
#include "passes/lowering/Core/MathFunctions.h"
#include "passes/tf/ToLinalg/Attributes.h"
#include "passes/tf/ToLinalg/Operators.h"

using namespace mlir;
using namespace mlird::lowering;

namespace mlird::tf {

static constexpr double seluAlpha = 1.6732632423543772;
static constexpr double seluScale = 1.0507009873554805;
static constexpr double defaultLeakySlope = 0.2;

/// For two real inputs of one shape.
static Tensors mapGradient(Emitter &b, Node &node,
                           function_ref<Scalar(Scalar, Scalar)> function) {
  Tensor first = node.input(0);
  b.require(kindOf(first.getElementType()) != NumberKind::Complex,
            "complex gradients are not supported");
  return mapWidened(b,
                    {first, requireShape(b, node.input(1), first.getShape())},
                    [&](ArrayRef<Scalar> x) { return function(x[0], x[1]); });
}

static Lowering gradient(Scalar (*function)(Scalar, Scalar)) {
  return [=](Emitter &b, Node &node) { return mapGradient(b, node, function); };
}

/// No gradient gives none, also where the slope is infinite.
static Scalar unlessZero(Scalar dy, Scalar dx) {
  return select(dy == 0, 0, dx);
}

/// A product, as in TensorFlow's kernels, so an infinity or a NaN gives NaN.
static Scalar masked(Scalar dy, Scalar passes) {
  return dy * select(passes, dy.getEmitter()->scalar(1, dy.getType()), 0);
}

// `x` is the forward op's input, `y` its result and `dy` the gradient of that.
// clang-format off
static Scalar eluGrad(Scalar dy, Scalar y)        { return select(y < 0, dy * (y + 1), dy); }
static Scalar reluGrad(Scalar dy, Scalar x)       { return masked(dy, x > 0); }
static Scalar relu6Grad(Scalar dy, Scalar x)      { return masked(dy, (x > 0) & (x < 6)); }
static Scalar seluGrad(Scalar dy, Scalar y)       { return dy * select(y < 0, y + seluScale * seluAlpha, seluScale); }
static Scalar softplusGrad(Scalar dy, Scalar x)   { return dy / (1 + exp(-x)); }
static Scalar softsignGrad(Scalar dy, Scalar x)   { return dy / ((1 + abs(x)) * (1 + abs(x))); }
static Scalar reciprocalGrad(Scalar y, Scalar dy) { return unlessZero(dy, -(y * y) * dy); }
static Scalar rsqrtGrad(Scalar y, Scalar dy)      { return unlessZero(dy, -0.5 * (dy * y) * (y * y)); }
static Scalar sigmoidGrad(Scalar y, Scalar dy)    { return dy * y * (1 - y); }
static Scalar sqrtGrad(Scalar y, Scalar dy)       { return unlessZero(dy, 0.5 * dy / y); }
static Scalar tanhGrad(Scalar y, Scalar dy)       { return dy * (1 - y * y); }
// clang-format on

static Tensors lowerLeakyRelu(Emitter &b, Node &node) {
  double slope = node.getFloat("alpha", defaultLeakySlope);
  return mapWidened(b, node.input(0),
                    [&](ArrayRef<Scalar> x) { return leakyRelu(x[0], slope); });
}

static Tensors lowerLeakyReluGrad(Emitter &b, Node &node) {
  double slope = node.getFloat("alpha", defaultLeakySlope);
  return mapGradient(b, node, [&](Scalar dy, Scalar x) {
    return select(x > 0, dy, dy * slope);
  });
}

static int64_t getChannelAxis(Emitter &b, Node &node, const Tensor &x) {
  b.require(x.getRank() >= 2, "expected rank 2 or more, but got rank {0}",
            x.getRank());
  return isChannelsFirst(b, node) ? 1 : x.getRank() - 1;
}

static Tensors lowerBiasAdd(Emitter &b, Node &node) {
  Tensor x = node.input(0);
  int64_t axis = getChannelAxis(b, node, x);
  return mapWidened(b, {x, alignWithAxis(b, node.input(1), x, axis)},
                    [](ArrayRef<Scalar> terms) { return terms[0] + terms[1]; });
}

static Tensors lowerBiasAddGrad(Emitter &b, Node &node) {
  Tensor dy = node.input(0);
  int64_t channels = getChannelAxis(b, node, dy);
  Shape others;
  for (int64_t axis : llvm::seq(dy.getRank()))
    if (axis != channels)
      others.push_back(axis);
  return {reduce(b, Reduction::Sum, dy,
                 Axes::of(b, dy.getRank(), others, /*keepDims=*/false))};
}

void addActivationOperators(FrontEnd &frontEnd) {
  frontEnd.addOperators({
      {"tf.BiasAdd", lowerBiasAdd},
      {"tf.BiasAddGrad", lowerBiasAddGrad},
      {"tf.BiasAddV1", lowerBiasAdd},
      {"tf.Elu", unary([](Scalar x) { return elu(x, 1); })},
      {"tf.EluGrad", gradient(eluGrad)},
      {"tf.InvGrad", gradient(reciprocalGrad)},
      {"tf.LeakyRelu", lowerLeakyRelu},
      {"tf.LeakyReluGrad", lowerLeakyReluGrad},
      {"tf.ReciprocalGrad", gradient(reciprocalGrad)},
      {"tf.Relu", unary([](Scalar x) { return max(x, 0); })},
      {"tf.Relu6", unary([](Scalar x) { return clamp(x, 0, 6); })},
      {"tf.Relu6Grad", gradient(relu6Grad)},
      {"tf.ReluGrad", gradient(reluGrad)},
      {"tf.RsqrtGrad", gradient(rsqrtGrad)},
      {"tf.Selu",
       unary([](Scalar x) { return selu(x, seluAlpha, seluScale); })},
      {"tf.SeluGrad", gradient(seluGrad)},
      {"tf.Sigmoid", unary(sigmoid)},
      {"tf.SigmoidGrad", gradient(sigmoidGrad)},
      {"tf.Softplus", unary(softplus)},
      {"tf.SoftplusGrad", gradient(softplusGrad)},
      {"tf.Softsign", unary(softsign)},
      {"tf.SoftsignGrad", gradient(softsignGrad)},
      {"tf.SqrtGrad", gradient(sqrtGrad)},
      {"tf.Tanh", unary(tanh)},
      {"tf.TanhGrad", gradient(tanhGrad)},
  });
}

} // namespace mlird::tf
