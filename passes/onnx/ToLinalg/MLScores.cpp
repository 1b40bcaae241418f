//===- MLScores.cpp - From raw scores to a model's outputs ----------------===//

#include "passes/onnx/ToLinalg/MLScores.h"

#include "passes/lowering/Builders/Elementwise.h"
#include "passes/lowering/Builders/Forest.h"
#include "passes/lowering/Builders/LoopNest.h"
#include "passes/lowering/Builders/Normalization.h"
#include "passes/lowering/Builders/Reduction.h"
#include "passes/lowering/Core/MathFunctions.h"
#include "passes/onnx/ToLinalg/MLOperands.h"

using namespace mlir;
using namespace mlird::lowering;

namespace mlird::onnx::ml {

Transform getTransform(Emitter &b, Node &node) {
  return static_cast<Transform>(node.getChoice(
      "post_transform",
      {"NONE", "SOFTMAX", "LOGISTIC", "SOFTMAX_ZERO", "PROBIT"}, "NONE"));
}

/// By Winitzki's approximation of the inverse error function, with the
/// constants that onnxruntime and ONNX's reference use.
static Scalar probit(Scalar p) {
  constexpr double a = 0.147, pi = 3.14159;
  Scalar x = p * 2 - 1;
  Scalar logarithm = log((1 - x) * (1 + x));
  Scalar middle = logarithm * 0.5 + 2 / (pi * a);
  Scalar square = sqrt(middle * middle - logarithm * (1 / a)) - middle;
  Scalar size = sqrt(square) * llvm::numbers::sqrt2;
  return select(x < 0, -size, size);
}

/// A softmax in which scores of zero stay zero.
static Tensor softmaxOfNonzero(Emitter &b, const Tensor &scores) {
  Axes columns = Axes::of(b, 2, Dim(1), /*keepDims=*/true);
  Tensor greatest = reduce(b, Reduction::Max, scores, columns);
  Tensor powers = elementwise(b, {scores, greatest}, [](ArrayRef<Scalar> x) {
    return select(abs(x[0]) <= 1e-7, 0, exp(x[0] - x[1]));
  });
  return elementwise(b, {powers, reduce(b, Reduction::Sum, powers, columns)},
                     [](ArrayRef<Scalar> x) { return x[0] / x[1]; });
}

Tensor transformScores(Emitter &b, const Tensor &scores, Transform transform) {
  if (transform == Transform::Probit)
    return elementwise(b, scores,
                       [](ArrayRef<Scalar> x) { return probit(x[0]); });
  if (transform == Transform::None || scores.dim(1).is(1))
    return scores;
  if (transform == Transform::Logistic)
    return elementwise(b, scores,
                       [](ArrayRef<Scalar> x) { return sigmoid(x[0]); });
  return transform == Transform::Softmax ? softmax(b, scores, Dim(1))
                                         : softmaxOfNonzero(b, scores);
}

Tensor addOppositeScore(Emitter &b, const Tensor &scores, double total,
                        Transform transform) {
  if (transform == Transform::Probit)
    return b.fail(ErrorCode::UnsupportedAttribute,
                  "PROBIT is not defined for two classes with one score");
  return generate(b, {scores.dim(0), 2}, scores, [&](ArrayRef<Dim> at) {
    Scalar score = extract(b, scores, {at[0], 0});
    return select(at[1] == 0, total - score, score);
  });
}

Tensor addOffsets(Emitter &b, const Tensor &scores, ArrayRef<double> offsets) {
  if (offsets.empty() || b.hasFailed())
    return scores;
  Tensor row =
      floatTable(b, std::ssize(offsets), offsets, scores.getElementType());
  return elementwise(b, {scores, row},
                     [](ArrayRef<Scalar> x) { return x[0] + x[1]; });
}

Tensor labelGreatest(Emitter &b, const Tensor &scores,
                     ArrayRef<int64_t> labels) {
  Tensor best = argExtreme(b, Extreme::Max, Tie::First, scores, 1,
                           /*keepDims=*/false, b.getI64Type());
  Tensor table = constant(b, b.getI64TensorAttr(labels));
  return elementwise(b, best, [&](ArrayRef<Scalar> x) {
    return extract(b, table, convert(b, x[0], b.getIndexType()));
  });
}

Tensor labelByLimit(Emitter &b, const Tensor &scores, double limit,
                    int64_t below, int64_t above) {
  return generate(b, scores.dim(0), scores, [&](ArrayRef<Dim> at) {
    Scalar score = extract(b, scores, {at[0], scores.dim(1) - 1});
    return select(score > limit, b.scalar(above, b.getI64Type()), below);
  });
}

} // namespace mlird::onnx::ml
