//===- LossOperators.cpp - The two classification losses ------------------===//

#include "passes/lowering/Builders/Elementwise.h"
#include "passes/lowering/Builders/Indexing.h"
#include "passes/lowering/Builders/LoopNest.h"
#include "passes/lowering/Builders/Normalization.h"
#include "passes/lowering/Builders/Reduction.h"
#include "passes/lowering/Builders/Shapes.h"
#include "passes/lowering/Core/ScalarFunctions.h"
#include "passes/onnx/ToLinalg/Operators.h"

using namespace mlir;
using namespace mlird::lowering;

namespace mlird::onnx {

static Tensor sumAll(Emitter &b, const Tensor &x) {
  return reduce(b, Reduction::Sum, x,
                Axes{Scalars(x.getRank(), true), /*keepDims=*/false});
}

/// The loss for log-probabilities [N, C, ...], in f32 if they are narrower.
static Tensor getLoss(Emitter &b, Node &node, const Tensor &logs) {
  Type type = widenType(logs.getElementType());
  b.require(kindOf(type) == NumberKind::Float, "the scores must be floats");
  Dim classes = logs.dim(1);
  if (b.hasFailed())
    return b.placeholder();
  Shape shape = logs.getShape();
  shape.erase(shape.begin() + 1);
  Tensor labels = requireShape(b, node.input(1), shape);
  Tensor weights =
      node.has(2) ? requireShape(b, node.input(2), classes) : Tensor();

  std::optional<int64_t> ignored;
  if (node.getOptional<IntegerAttr>("ignore_index"))
    ignored = node.getInt("ignore_index");
  auto counts = [&](Scalar label) {
    return ignored ? convert(b, label, b.getI64Type()) != *ignored : true;
  };
  Tensor indices = labels;
  if (ignored)
    indices = elementwise(b, labels, [&](ArrayRef<Scalar> e) {
      return select(counts(e[0]), e[0], 0);
    });
  Selection ofLabel =
      Selection::elements(b, logs, unsqueeze(b, indices, Dim(1)), 1);
  Tensor picked = reshape(b, gather(b, logs, ofLabel, Bounds::Check), shape);
  weights = weights
                ? gather(b, weights, Selection::slices(b, weights, indices, 0),
                         Bounds::Clamp)
                : fill(b, {}, b.scalar(1, type));

  Tensor losses =
      elementwise(b, {labels, weights, picked}, [&](ArrayRef<Scalar> e) {
        return select(counts(e[0]), -widen(e[2]) * widen(e[1]), 0);
      });
  StringRef reduction = node.getString("reduction", "mean");
  if (reduction == "none")
    return losses;
  if (reduction == "sum")
    return sumAll(b, losses);
  b.require(reduction == "mean", "the reduction '{0}' is not supported",
            reduction);
  Tensor counted = elementwise(b, {labels, weights}, [&](ArrayRef<Scalar> e) {
    return select(counts(e[0]), widen(e[1]), 0);
  });
  return elementwise(b, {sumAll(b, losses), sumAll(b, counted)},
                     [](ArrayRef<Scalar> e) { return e[0] / e[1]; });
}

static Tensors lowerNegativeLogLikelihood(Emitter &b, Node &node) {
  Tensor logs = node.input(0);
  return {convert(b, getLoss(b, node, logs), logs.getElementType())};
}

static Tensors lowerSoftmaxCrossEntropy(Emitter &b, Node &node) {
  Tensor scores = node.input(0);
  Type type = scores.getElementType();
  Tensor logs = logSoftmax(b, convert(b, scores, widenType(type)), Dim(1));
  return {convert(b, getLoss(b, node, logs), type), convert(b, logs, type)};
}

void addLossOperators(FrontEnd &frontEnd) {
  frontEnd.addOperators({
      {"onnx.NegativeLogLikelihoodLoss", lowerNegativeLogLikelihood},
      {"onnx.SoftmaxCrossEntropyLoss", lowerSoftmaxCrossEntropy},
  });
}

} // namespace mlird::onnx
