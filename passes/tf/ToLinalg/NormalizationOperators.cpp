//===- NormalizationOperators.cpp - Softmax, losses, norms ----------------===//

#include "passes/lowering/Builders/Elementwise.h"
#include "passes/lowering/Builders/Indexing.h"
#include "passes/lowering/Builders/LoopNest.h"
#include "passes/lowering/Builders/Normalization.h"
#include "passes/lowering/Builders/Shapes.h"
#include "passes/lowering/Core/ScalarFunctions.h"
#include "passes/lowering/TFCommon/Operators.h"
#include "passes/tf/ToLinalg/Attributes.h"
#include "passes/tf/ToLinalg/Operators.h"

using namespace mlir;
using namespace mlird::lowering;

namespace mlird::tf {

using Elements = ArrayRef<Scalar>;

static Tensors lowerSoftmax(Emitter &b, Node &node) {
  return {softmax(b, node.input(0), Dim(-1))};
}

static Tensor getLogProbabilities(Emitter &b, const Tensor &logits) {
  b.require(logits.getRank() == 2, "the logits must be a matrix");
  return logSoftmax(b, convert(b, logits, widenType(logits.getElementType())),
                    Dim(1));
}

/// The loss of each row, as a sum of `term(log(probability), label)`, and its
/// gradient.
static Tensors crossEntropy(Emitter &b, const Tensor &logs,
                            const Tensor &labels, Type type,
                            function_ref<Scalar(Elements)> term) {
  Tensor loss = sumTerms(b, {logs, labels}, Dim(1), term);
  return {convert(b, squeeze(b, loss, Dim(1)), type),
          computeAs(b, type, {logs, labels},
                    [](Elements e) { return exp(e[0]) - e[1]; })};
}

static Tensors lowerCrossEntropy(Emitter &b, Node &node) {
  Tensor logits = node.input(0), labels = node.input(1);
  Shape shape = broadcastShapes(b, logits.getShape(), labels.getShape());
  return crossEntropy(b, getLogProbabilities(b, broadcastTo(b, logits, shape)),
                      labels, logits.getElementType(),
                      [](Elements e) { return -e[0] * e[1]; });
}

static Tensors lowerSparseCrossEntropy(Emitter &b, Node &node) {
  Tensor logits = node.input(0), logs = getLogProbabilities(b, logits);
  Tensor labels = requireShape(b, node.input(1), logits.dim(0));
  requireInRange(b, labels, 0, logits.dim(1));
  Tensor isLabel =
      oneHot(b, labels, logits.dim(1), 1, b.scalar(true, b.getI1Type()),
             b.scalar(false, b.getI1Type()));
  // A product would make NaN of a masked logit's infinity.
  return crossEntropy(b, logs, isLabel, logits.getElementType(),
                      [](Elements e) { return select(e[1] == 0, 0, -e[0]); });
}

static Tensors lowerL2Loss(Emitter &b, Node &node) {
  Tensor x = node.input(0);
  Tensor sum = sumTerms(b, x, getAxesFrom(0, x.getRank()),
                        [](Elements e) { return e[0] * e[0] * 0.5; });
  return {convert(b, reshape(b, sum, {}), x.getElementType())};
}

static LocalResponse getLocalResponse(Node &node) {
  int64_t radius = node.getInt("depth_radius", 5);
  return {.axis = -1,
          .before = radius,
          .after = radius,
          .bias = node.getFloat("bias", 1),
          .alpha = node.getFloat("alpha", 1),
          .beta = node.getFloat("beta", 0.5)};
}

static Tensors lowerLRN(Emitter &b, Node &node) {
  return {normalizeLocally(b, node.input(0), getLocalResponse(node))};
}

static Tensors lowerLRNGrad(Emitter &b, Node &node) {
  Tensor x = node.input(1);
  requireShape(b, node.input(2), x.getShape());
  return {localResponseGradient(b, x, getLocalResponse(node), node.input(0))};
}

namespace {

/// What FusedBatchNorm and its gradient have in common.
struct BatchNorm {
  BatchNorm(Emitter &b, Node &node, unsigned input)
      : b(b), node(node), x(node.input(input)),
        axis(isChannelsFirst(b, node) ? 1 : x.getRank() - 1),
        epsilon(node.getFloat("epsilon", 1e-4)),
        isTraining(node.getBool("is_training", true)) {
    node.ignore("U");
    for (int64_t other : llvm::seq(x.getRank()))
      if (other != axis)
        otherAxes.push_back(other);
    count = product(x.getShape()) / max(x.dim(axis), 1);
  }

  Tensor perChannel(unsigned input) const {
    return alignWithAxis(b, node.input(input), x, axis);
  }
  Tensor toVector(const Tensor &aligned) const {
    return reshape(b, aligned, x.dim(axis));
  }

  /// Appends the results that only a GPU fills in, as zeros.
  Tensors withReserves(Tensors results, const Shape &otherwise) const {
    for (unsigned i = results.size(); i < node.getOp()->getNumResults(); ++i) {
      RankedTensorType declared = node.getDeclaredType(i);
      Shape shape = declared ? Shape() : otherwise;
      if (declared)
        for (int64_t size : declared.getShape())
          shape.push_back(ShapedType::isStatic(size) ? size : 0);
      results.push_back(
          fill(b, shape, b.scalar(0, getResultElementType(b, node, i))));
    }
    return results;
  }

  Emitter &b;
  Node &node;
  Tensor x;
  int64_t axis;
  double epsilon;
  bool isTraining;
  Shape otherAxes;
  /// The number of elements in one channel.
  Dim count;
};

} // namespace

/// The results are y, the new running moments, and those of a training batch.
static Tensors lowerBatchNorm(Emitter &b, Node &node) {
  BatchNorm norm(b, node, /*input=*/0);
  double factor = node.getFloat("exponential_avg_factor", 1);
  Moments used = norm.isTraining
                     ? getMoments(b, norm.x, norm.otherAxes)
                     : Moments{norm.perChannel(3), norm.perChannel(4)};
  Tensor y = normalize(b, norm.x, used, norm.epsilon, norm.perChannel(1),
                       norm.perChannel(2));
  Tensor mean = norm.toVector(used.mean);
  Tensor variance = norm.toVector(used.variance);
  Type type = mean.getElementType();
  if (!norm.isTraining) {
    Tensor zeros = fill(b, mean.getShape(), b.scalar(0, type));
    return norm.withReserves({y, mean, variance, zeros, zeros}, {});
  }

  auto update = [&](const Tensor &present, unsigned input, Scalar correction) {
    // With a factor of 1 the old value may be empty.
    Tensor old = node.input(input);
    old = factor == 1 ? present : requireShape(b, old, present.getShape());
    return computeAs(b, type, {present, old}, [&](Elements e) {
      Scalar value = e[0] * correction;
      return factor == 1 ? value : value * factor + e[1] * (1 - factor);
    });
  };
  Scalar unbias =
      convert(b, norm.count, type) / convert(b, max(norm.count - 1, 1), type);
  return norm.withReserves(
      {y, update(mean, 3, 1), update(variance, 4, unbias), mean, variance}, {});
}

static Tensors lowerBatchNormGrad(Emitter &b, Node &node) {
  BatchNorm norm(b, node, /*input=*/1);
  if (node.has(5))
    node.input(5);
  Tensor gradient = requireShape(b, node.input(0), norm.x.getShape());
  Tensor scale = norm.perChannel(2);
  Moments moments{norm.perChannel(3), norm.perChannel(4)};
  auto [ofInput, ofScale, ofOffset] =
      batchNormGradients(b, norm.x, moments, scale,
                         {.axes = norm.otherAxes,
                          .count = norm.count,
                          .epsilon = norm.epsilon,
                          .isTraining = norm.isTraining},
                         gradient);
  return norm.withReserves(
      {ofInput, norm.toVector(ofScale), norm.toVector(ofOffset)}, {0});
}

void addNormalizationOperators(FrontEnd &frontEnd) {
  frontEnd.addOperators({
      {"tf.FusedBatchNorm", lowerBatchNorm},
      {"tf.FusedBatchNormGrad", lowerBatchNormGrad},
      {"tf.FusedBatchNormGradV2", lowerBatchNormGrad},
      {"tf.FusedBatchNormGradV3", lowerBatchNormGrad},
      {"tf.FusedBatchNormV2", lowerBatchNorm},
      {"tf.FusedBatchNormV3", lowerBatchNorm},
      {"tf.L2Loss", lowerL2Loss},
      {"tf.LRN", lowerLRN},
      {"tf.LRNGrad", lowerLRNGrad},
      {"tf.LogSoftmax", tfcommon::lowerLogSoftmax},
      {"tf.Softmax", lowerSoftmax},
      {"tf.SoftmaxCrossEntropyWithLogits", lowerCrossEntropy},
      {"tf.SparseSoftmaxCrossEntropyWithLogits", lowerSparseCrossEntropy},
  });
}

} // namespace mlird::tf
