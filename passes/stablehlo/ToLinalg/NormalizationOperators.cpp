//===- NormalizationOperators.cpp - Batch normalisation -------------------===//

#include "passes/lowering/Builders/Elementwise.h"
#include "passes/lowering/Builders/Normalization.h"
#include "passes/lowering/Builders/Shapes.h"
#include "passes/lowering/Core/ScalarFunctions.h"
#include "passes/stablehlo/ToLinalg/Operands.h"
#include "passes/stablehlo/ToLinalg/Operators.h"

using namespace mlir;
using namespace mlird::lowering;

namespace mlird::stablehlo {

namespace {
/// What the three ops share.
struct BatchNorm {
  BatchNorm(Emitter &b, Node &node)
      : b(b), node(node), x(node.input(0)), epsilon(node.getFloat("epsilon")),
        feature(node.getInt("feature_index")) {
    llvm::append_range(batchAxes, getOtherDimensions(b, feature, x.getRank(),
                                                     "feature_index"));
  }

  /// An input with an element for each feature, shaped to broadcast to `x`.
  Tensor readVector(unsigned index) {
    return alignWithAxis(b, node.input(index), x, feature);
  }

  /// The way back, for a result.
  Tensor toVector(const Tensor &statistic) {
    return convert(b, reshape(b, statistic, x.dim(feature)),
                   x.getElementType());
  }

  Emitter &b;
  Node &node;
  Tensor x;
  double epsilon;
  int64_t feature;
  Shape batchAxes;
};
} // namespace

static Tensors lowerInference(Emitter &b, Node &node) {
  BatchNorm norm(b, node);
  Tensor scale = norm.readVector(1), offset = norm.readVector(2);
  Moments moments{norm.readVector(3), norm.readVector(4)};
  return {normalize(b, norm.x, moments, norm.epsilon, scale, offset)};
}

static Tensors lowerTraining(Emitter &b, Node &node) {
  BatchNorm norm(b, node);
  Tensor scale = norm.readVector(1), offset = norm.readVector(2);
  Moments moments = getMoments(b, norm.x, norm.batchAxes);
  return {normalize(b, norm.x, moments, norm.epsilon, scale, offset),
          norm.toVector(moments.mean), norm.toVector(moments.variance)};
}

static Tensors lowerGradient(Emitter &b, Node &node) {
  BatchNorm norm(b, node);
  Tensor scale = norm.readVector(1);
  Moments moments{norm.readVector(2), norm.readVector(3)};
  Tensor gradient = requireShape(b, node.input(4), norm.x.getShape());
  Dim count = product(norm.x.getShape()) / max(norm.x.dim(norm.feature), 1);
  auto [ofInput, ofScale, ofOffset] =
      batchNormGradients(b, norm.x, moments, scale,
                         {.axes = norm.batchAxes,
                          .count = count,
                          .epsilon = norm.epsilon,
                          .scalesFirst = true},
                         gradient);
  return {ofInput, norm.toVector(ofScale), norm.toVector(ofOffset)};
}

void addNormalizationOperators(FrontEnd &frontEnd) {
  frontEnd.addOperators({
      {"stablehlo.batch_norm_grad", lowerGradient},
      {"stablehlo.batch_norm_inference", lowerInference},
      {"stablehlo.batch_norm_training", lowerTraining},
  });
}

} // namespace mlird::stablehlo
