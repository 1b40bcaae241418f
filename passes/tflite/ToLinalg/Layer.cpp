//===- Layer.cpp - What the recurrent ops share ---------------------------===//

#include "passes/tflite/ToLinalg/Layer.h"

#include "passes/lowering/Builders/Contraction.h"
#include "passes/lowering/Builders/Elementwise.h"
#include "passes/lowering/Builders/Normalization.h"
#include "passes/lowering/Builders/Recurrence.h"
#include "passes/lowering/Builders/Updates.h"
#include "passes/lowering/Core/ScalarFunctions.h"
#include "passes/tflite/ToLinalg/Hybrid.h"
#include "passes/tflite/ToLinalg/QuantizedArithmetic.h"

using namespace mlir;
using namespace mlird::lowering;

namespace mlird::tflite {

FloatLayer::FloatLayer(Emitter &b, Node &node)
    : b(b), activation(node.getString("fused_activation_function", "NONE")),
      isAsymmetric(node.getBool("asymmetric_quantize_inputs", false)) {
  Type type = node.input(0).getElementType();
  b.require(type.isF32(), "an input of {0} is not supported", type);
  if (activation != "TANH")
    bounds = Activation::of(b, node);
}

Scalar FloatLayer::activate(Scalar x) const {
  return activation == "TANH" ? tanh(x) : bounds.apply(x);
}

Tensor FloatLayer::multiply(const Tensor &rows, const Tensor &weights) const {
  Type f32 = b.getF32Type();
  if (!isQuantized(weights.getElementType())) {
    b.require(weights.getElementType() == f32 && rows.getElementType() == f32,
              "an input of {0} does not go with weights of {1}",
              rows.getElementType(), weights.getElementType());
    return matmul(b, rows, weights, f32, /*transposeX=*/false,
                  /*transposeY=*/true);
  }
  float scale = getScale(b, weights, 8);
  auto [steps, scales] = quantizeByRange(
      b, rows, Axes::of(b, 2, Dim(1), /*keepDims=*/true), isAsymmetric);
  return computeAs(b, f32, {multiplySteps(b, steps, weights), scales},
                   [&](ArrayRef<Scalar> e) { return e[0] * (e[1] * scale); });
}

Tensor FloatLayer::add(const Tensor &x, const Tensor &y) const {
  if (!y)
    return x;
  return elementwise(b, {x, y}, [](ArrayRef<Scalar> e) { return e[0] + e[1]; });
}

Tensor FloatLayer::toReals(const Tensor &weights) const {
  if (!isQuantized(weights.getElementType()))
    return weights;
  getScale(b, weights, 8);
  return dequantize(b, weights);
}

float getScale(Emitter &b, const Tensor &x, unsigned width) {
  Quantization q = Quantization::perTensor(b, x.getElementType());
  b.require(q.storage.isSignlessInteger(width),
            "expected signed integers of {0} bits, but got {1}", width,
            x.getElementType());
  return q.getScale();
}

Tensor getIntegers(Emitter &b, const Tensor &x) {
  Type i32 = b.getI32Type(), type = x.getElementType();
  if (type == i32)
    return x;
  b.require(Quantization::perTensor(b, type).getZeroPoint() == 0,
            "expected a zero point of 0, but got {0}", type);
  return getSteps(b, x, i32);
}

Tensor multiplySteps(Emitter &b, const Tensor &rows, const Tensor &weights) {
  Type i32 = b.getI32Type();
  return matmul(
      b, isQuantized(rows.getElementType()) ? getSteps(b, rows, i32) : rows,
      getIntegers(b, weights), i32, /*transposeX=*/false, /*transposeY=*/true);
}

Tensor getOptionalInput(Emitter &b, Node &node, unsigned index,
                        ArrayRef<Dim> shape) {
  return node.has(index) ? requireShape(b, node.input(index), shape) : Tensor();
}

static Tensor swapTimeAndBatch(Emitter &b, const Tensor &x) {
  if (x.dim(0).is(1) || x.dim(1).is(1))
    return reshape(b, x, {x.dim(1), x.dim(0), x.dim(2)});
  return transpose(b, x, {1, 0, 2});
}

Sequence::Sequence(Emitter &b, const Tensor &x, const Tensor &auxiliary,
                   Order order, const Tensor &state, Dim width)
    : b(b), order(order),
      steps(order == OneStep ? 1 : x.dim(order == TimeMajor ? 0 : 1)),
      batch(product(state.getShape()) / max(width, 1)) {
  auto toRows = [&](const Tensor &input) {
    Dim features = input.dim(-1);
    if (order == OneStep)
      return requireShape(b, input, {batch, features});
    Tensor byTime =
        order == TimeMajor
            ? requireShape(b, input, {steps, batch, features})
            : swapTimeAndBatch(
                  b, requireShape(b, input, {batch, steps, features}));
    return reshape(b, byTime, {steps * batch, features});
  };
  rows = toRows(x);
  if (auxiliary)
    auxiliaryRows = toRows(auxiliary);
}

Tensor Sequence::at(const Tensor &all, Dim time) const {
  return steps.is(1) ? all : getRun(b, all, 0, time, batch);
}

Tensors Sequence::run(ArrayRef<Tensor> initial,
                      function_ref<Tensors(Dim, ArrayRef<Tensor>)> step) const {
  Dim width = initial[0].dim(1);
  Tensors carried = {
      uninitialized(b, {steps * batch, width}, initial[0].getElementType())};
  llvm::append_range(carried, initial);
  carried = iterate(
      b, steps, carried, rows, [&](ArrayRef<Dim> trip, ArrayRef<Tensor> now) {
        Dim time = isReversed ? steps - 1 - trip[0] : trip[0];
        Tensors next = step(time, now.drop_front());
        for (auto [state, first] : llvm::zip_equal(next, initial))
          state = requireShape(b, state, first.getShape());
        Tensor outputs =
            steps.is(1) ? next[0]
                        : insertSlice(b, now[0], next[0], {time * batch, 0});
        next.insert(next.begin(), outputs);
        return next;
      });
  if (order != OneStep)
    carried[0] = reshape(b, carried[0], {steps, batch, width});
  if (order == BatchMajor)
    carried[0] = swapTimeAndBatch(b, carried[0]);
  return carried;
}

} // namespace mlird::tflite
