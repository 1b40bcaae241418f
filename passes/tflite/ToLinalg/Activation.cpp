//===- Activation.cpp - The fused activation of an operator ---------------===//

#include "passes/tflite/ToLinalg/Activation.h"

#include "passes/lowering/Builders/Shapes.h"
#include "passes/lowering/Core/Checks.h"

using namespace mlir;
using namespace mlird::lowering;

namespace mlird::tflite {

Activation Activation::of(Emitter &b, Node &node) {
  StringRef name = node.getString("fused_activation_function", "NONE");
  if (name == "RELU")
    return {.low = 0};
  if (name == "RELU6")
    return {.low = 0, .high = 6};
  if (name == "RELU_N1_TO_1")
    return {.low = -1, .high = 1};
  // The format also has TANH and SIGN_BIT, which most kernels silently skip.
  b.require(name == "NONE", "the fused activation '{0}' is not supported",
            name);
  return {};
}

Scalar Activation::apply(Scalar x) const {
  if (low)
    x = max(x, x.getKind() == NumberKind::Unsigned ? std::max(*low, 0) : *low);
  return high ? min(x, *high) : x;
}

Tensor Activation::apply(Emitter &b, const Tensor &x) const {
  if (!low && !high)
    return x;
  return mapWidened(b, x, [&](ArrayRef<Scalar> e) { return apply(e[0]); })
      .front();
}

Tensor addBiasAndActivate(Emitter &b, Node &node, const Tensor &x,
                          unsigned biasIndex) {
  Activation activation = Activation::of(b, node);
  if (!node.has(biasIndex))
    return activation.apply(b, x);
  Tensor bias = node.input(biasIndex);
  requireShowing(b, product(bias.getShape()) == x.dim(-1),
                 "the bias {0} does not suit the result {1}",
                 {bias.getShape(), x.getShape()});
  return mapWidened(
             b, {x, reshape(b, bias, x.dim(-1))},
             [&](ArrayRef<Scalar> e) { return activation.apply(e[0] + e[1]); })
      .front();
}

} // namespace mlird::tflite
