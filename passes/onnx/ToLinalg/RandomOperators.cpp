//===- RandomOperators.cpp - Operators that draw random numbers -----------===//

#include "passes/lowering/Builders/Distributions.h"
#include "passes/lowering/Builders/Elementwise.h"
#include "passes/lowering/Builders/LoopNest.h"
#include "passes/lowering/Builders/Random.h"
#include "passes/lowering/Core/ScalarFunctions.h"
#include "passes/onnx/IR/OnnxDialect.h"
#include "passes/onnx/ToLinalg/Conversions.h"
#include "passes/onnx/ToLinalg/Operators.h"

using namespace mlir;
using namespace mlird::lowering;

namespace mlird::onnx {

/// The seed is a float, except in Dropout.
static int64_t getSeed(Node &node) {
  return llvm::bit_cast<int64_t>(node.getFloat("seed", 0));
}

static Tensor uniform(Emitter &b, Node &node, ArrayRef<Dim> shape, Type type) {
  double low = node.getFloat("low", 0), high = node.getFloat("high", 1);
  return elementwise(
      b, drawUniform(b, shape, type, getSeed(node)), [&](ArrayRef<Scalar> e) {
        // What rounds up to the excluded end starts over.
        Scalar value = convert(b, low + e[0] * (high - low), type);
        return select(value == high, low, value);
      });
}

static Tensor normal(Emitter &b, Node &node, ArrayRef<Dim> shape, Type type) {
  double mean = node.getFloat("mean", 0), scale = node.getFloat("scale", 1);
  return elementwise(b, drawNormal(b, shape, type, getSeed(node)),
                     [&](ArrayRef<Scalar> e) {
                       return convert(b, mean + e[0] * scale, type);
                     });
}

using Distribution = decltype(&uniform);

static Lowering withShape(Distribution draw) {
  return [=](Emitter &b, Node &node) -> Tensors {
    Shape shape;
    if (node.get<Attribute>("shape"))
      llvm::append_range(
          shape, node.getInts("shape").value_or(SmallVector<int64_t>()));
    return {
        draw(b, node, shape, getDataType(b, node, "dtype", b.getF32Type()))};
  };
}

static Lowering likeInput(Distribution draw) {
  return [=](Emitter &b, Node &node) -> Tensors {
    Tensor x = node.input(0);
    return {draw(b, node, x.getShape(),
                 getDataType(b, node, "dtype", x.getElementType()))};
  };
}

static Tensors lowerBernoulli(Emitter &b, Node &node) {
  Tensor x = node.input(0);
  Type type = getDataType(b, node, "dtype", x.getElementType());
  Tensor shares =
      drawUniform(b, x.getShape(), x.getElementType(), getSeed(node));
  return {elementwise(b, {shares, x}, [&](ArrayRef<Scalar> e) {
    return convert(b, e[0] < widen(e[1]), type);
  })};
}

static Tensors lowerMultinomial(Emitter &b, Node &node) {
  int64_t seed = getSeed(node), count = node.getInt("sample_size", 1);
  Tensor classes =
      chooseCategories(b, node.input(0), count, [&](ArrayRef<Dim> shape) {
        return drawUniform(b, shape, b.getF64Type(), seed);
      });
  return {convert(b, classes, getDataType(b, node, "dtype", b.getI32Type()))};
}

/// Before opset 12, nothing in a model says that it is training.
static Tensors lowerDropout(Emitter &b, Node &node) {
  int64_t opset = getOpset(node.getOp());
  Tensor x = node.input(0);
  Type type = x.getElementType();
  auto keepAll = [&]() -> Tensors {
    Type maskType = opset < 10 ? type : b.getI1Type();
    return {x, fill(b, x.getShape(), b.scalar(1, maskType))};
  };
  if (opset < 12) {
    node.ignore("ratio");
    return keepAll();
  }
  int64_t seed = node.getInt("seed", 0);
  Scalar given =
      node.has(1) ? toScalar(b, node.input(1)) : b.scalar(0.5, b.getF32Type());
  Scalar isTraining = node.has(2) ? toScalar(b, node.input(2)) : Scalar(false);
  if (isTraining.is(false) || (widen(given) == 0).is(true))
    return keepAll();

  Scalar ratio = select(isTraining, convert(b, given, widenType(type)), 0);
  b.require((ratio >= 0) & (ratio < 1), "the ratio must be in [0, 1)");
  Tensor mask = elementwise(b, drawUniform(b, x.getShape(), type, seed),
                            [&](ArrayRef<Scalar> e) { return e[0] >= ratio; });
  Scalar scale = 1 / (1 - ratio);
  Tensor y = elementwise(b, {x, mask}, [&](ArrayRef<Scalar> e) {
    return convert(b, select(e[1], widen(e[0]) * scale, 0), type);
  });
  return {y, mask};
}

void addRandomOperators(FrontEnd &frontEnd) {
  frontEnd.addOperators({
      {"onnx.Bernoulli", lowerBernoulli, Purity::Impure},
      {"onnx.Dropout", lowerDropout, Purity::Impure},
      {"onnx.Multinomial", lowerMultinomial, Purity::Impure},
      {"onnx.RandomNormal", withShape(normal), Purity::Impure},
      {"onnx.RandomNormalLike", likeInput(normal), Purity::Impure},
      {"onnx.RandomUniform", withShape(uniform), Purity::Impure},
      {"onnx.RandomUniformLike", likeInput(uniform), Purity::Impure},
  });
}

} // namespace mlird::onnx
