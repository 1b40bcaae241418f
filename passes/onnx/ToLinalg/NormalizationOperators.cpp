//===- NormalizationOperators.cpp - Softmax and the norms -----------------===//

#include "passes/lowering/Builders/Elementwise.h"
#include "passes/lowering/Builders/Indexing.h"
#include "passes/lowering/Builders/Normalization.h"
#include "passes/lowering/Builders/Reduction.h"
#include "passes/lowering/Builders/Shapes.h"
#include "passes/lowering/Core/Checks.h"
#include "passes/lowering/Core/ScalarFunctions.h"
#include "passes/onnx/IR/OnnxDialect.h"
#include "passes/onnx/ToLinalg/Operators.h"
#include "passes/onnx/ToLinalg/RuntimeOperators.h"

using namespace mlir;
using namespace mlird::lowering;

namespace mlird::onnx {

using Elements = ArrayRef<Scalar>;

/// The first maximum along the one axis becomes 1, and the rest 0.
static Tensor hardmax(Emitter &b, const Tensor &x, ArrayRef<Dim> axes) {
  Tensor winners = argExtreme(b, Extreme::Max, Tie::First, x, axes.front(),
                              /*keepDims=*/false, b.getI64Type());
  int64_t axis = axes.front().getConstant().value_or(0);
  Type type = x.getElementType();
  return oneHot(b, winners, x.dim(axis), axis, b.scalar(1, type),
                b.scalar(0, type));
}

using AxisFunction = Tensor (*)(Emitter &, const Tensor &, ArrayRef<Dim>);

/// Before opset 13, the dimensions from the axis on count as one.
static Tensor applyAlongAxis(Emitter &b, Node &node, AxisFunction apply,
                             const Tensor &x, int64_t opset) {
  bool flattens = opset < 13;
  int64_t axis =
      normalizeAxis(b, node.getInt("axis", flattens ? 1 : -1), x.getRank());
  Shape shape = x.getShape();
  if (flattens) {
    Dim rest = product(ArrayRef(shape).drop_front(axis));
    shape.truncate(axis);
    shape.push_back(rest);
  }
  return reshape(b, apply(b, reshape(b, x, shape), Dim(axis)), x.getShape());
}

static Lowering alongAxis(AxisFunction apply) {
  return [=](Emitter &b, Node &node) -> Tensors {
    return {
        applyAlongAxis(b, node, apply, node.input(0), getOpset(node.getOp()))};
  };
}

Tensor applySoftmax(Emitter &b, Node &node, const Tensor &x, int64_t opset) {
  return applyAlongAxis(b, node, softmax, x, opset);
}

static double getEpsilon(Node &node) { return node.getFloat("epsilon", 1e-5); }

static Tensors lowerBatchNormalization(Emitter &b, Node &node) {
  Tensor x = node.input(0);
  double momentum = node.getFloat("momentum", 0.9);
  bool isSpatial = getOpset(node.getOp()) >= 9 || node.getBool("spatial", true);
  auto parameter = [&](unsigned input) {
    if (isSpatial && x.getRank() > 1)
      return alignWithAxis(b, node.input(input), x, 1);
    Shape shape(llvm::drop_begin(x.getShape(), x.getRank() > 0));
    return reshape(b, node.input(input), shape);
  };
  Moments running{parameter(3), parameter(4)}, used = running;
  bool isTraining =
      getOpset(node.getOp()) >= 14 && node.getBool("training_mode", false);
  // Earlier opsets ask for training by listing further results.
  for (OpResult result : node.getOp()->getResults())
    b.require(isTraining || result.getResultNumber() == 0 ||
                  isa<NoneType>(result.getType()),
              "further results need the 'training_mode' of opset 14");
  if (isTraining) {
    Shape axes = getAxesFrom(2, x.getRank());
    axes.push_back(0);
    used = getMoments(b, x, axes);
  }
  Tensor y =
      normalize(b, x, used, getEpsilon(node), parameter(1), parameter(2));
  if (!isTraining)
    return {y};
  auto update = [&](const Tensor &old, const Tensor &present) {
    Tensor next =
        computeAs(b, old.getElementType(), {old, present}, [&](Elements e) {
          return e[0] * momentum + e[1] * (1 - momentum);
        });
    return reshape(b, next, node.input(3).getShape());
  };
  return {y, update(running.mean, used.mean),
          update(running.variance, used.variance)};
}

static Tensors lowerInstanceNormalization(Emitter &b, Node &node) {
  Tensor x = node.input(0);
  Moments moments = getMoments(b, x, getAxesFrom(2, x.getRank()));
  return {normalize(b, x, moments, getEpsilon(node),
                    alignWithAxis(b, node.input(1), x, 1),
                    alignWithAxis(b, node.input(2), x, 1))};
}

static Type getStashType(Emitter &b, Node &node) {
  int64_t code = node.getInt("stash_type", 1);
  Type type = getElementType(b.getContext(), code);
  return b.require(kindOf(type) == NumberKind::Float,
                   "the stash_type {0} is not a float", code)
             ? type
             : b.getF32Type();
}

/// Input 0 with at least the precision that `stash_type` asks for.
static Tensor getStashed(Emitter &b, Node &node) {
  Tensor x = node.input(0);
  return getStashType(b, node).isF64() ? convert(b, x, b.getF64Type()) : x;
}

static Tensors lowerGroupNormalization(Emitter &b, Node &node) {
  Tensor x = getStashed(b, node);
  Dim groups = node.getInt("num_groups"), channels = x.dim(1);
  if (!requireShowing(
          b, (groups > 0) & (channels % max(groups, 1) == 0),
          "'num_groups' must divide the number of channels (got {0} and {1})",
          {groups, channels}))
    return {};
  Shape shape = x.getShape();
  shape[1] = channels / groups;
  shape.insert(shape.begin() + 1, groups);
  Tensor grouped = reshape(b, x, shape);
  // Before opset 21 there is a scale for each group, not for each channel.
  auto parameter = [&](unsigned input) {
    if (getOpset(node.getOp()) < 21)
      return alignWithAxis(b, node.input(input), grouped, 1);
    Shape aligned = {groups, shape[2]};
    aligned.resize(x.getRank(), 1);
    return reshape(b, requireShape(b, node.input(input), channels), aligned);
  };
  Moments moments = getMoments(b, grouped, getAxesFrom(2, x.getRank() + 1));
  Tensor y = normalize(b, grouped, moments, getEpsilon(node), parameter(1),
                       parameter(2));
  return {
      convert(b, reshape(b, y, x.getShape()), node.input(0).getElementType())};
}

static Shape getTrailingAxes(Emitter &b, Node &node, int64_t rank) {
  return getAxesFrom(normalizeAxis(b, node.getInt("axis", -1), rank), rank);
}

static Tensors lowerLayerNormalization(Emitter &b, Node &node) {
  Tensor x = getStashed(b, node);
  double epsilon = getEpsilon(node);
  Moments moments = getMoments(b, x, getTrailingAxes(b, node, x.getRank()));
  Tensor y =
      normalize(b, x, moments, epsilon, node.input(1), node.optionalInput(2));
  Tensors results = {convert(b, y, node.input(0).getElementType())};
  if (node.getOp()->getNumResults() > 1) {
    Type stash = getStashType(b, node);
    results.push_back(convert(b, moments.mean, stash));
    results.push_back(computeAs(b, stash, moments.variance, [&](Elements e) {
      return 1 / sqrt(e[0] + epsilon);
    }));
  }
  return results;
}

static Tensors lowerRMSNormalization(Emitter &b, Node &node) {
  Tensor x = getStashed(b, node), scale = node.input(1);
  Type type = scale.getElementType();
  if (x.getElementType() != type && !x.getElementType().isF64())
    x = convert(b, x, widenType(type));
  Tensor squares = averageTerms(b, x, getTrailingAxes(b, node, x.getRank()),
                                [](Elements e) { return e[0] * e[0]; });
  Tensor y =
      normalize(b, x, {.variance = squares}, getEpsilon(node), scale, {});
  return {convert(b, y, type)};
}

static Tensors lowerMeanVarianceNormalization(Emitter &b, Node &node) {
  Tensor x = node.input(0);
  SmallVector<int64_t> axes =
      node.getInts("axes").value_or(SmallVector<int64_t>{0, 2, 3});
  Moments moments = getMoments(b, x,
                               axes.empty() ? getAxesFrom(0, x.getRank())
                                            : Shape(axes.begin(), axes.end()));
  return {computeAs(
      b, x.getElementType(), {x, moments.mean, moments.variance},
      [](Elements e) { return (e[0] - e[1]) / (sqrt(e[2]) + 1e-9); })};
}

static Tensors lowerLpNormalization(Emitter &b, Node &node) {
  Tensor x = node.input(0);
  int64_t p = node.getInt("p", 2);
  b.require(p == 1 || p == 2, "'p' must be 1 or 2");
  Axes axis =
      Axes::of(b, x.getRank(), Dim(node.getInt("axis", -1)), /*keepDims=*/true);
  Tensor norms = reduce(b, p == 1 ? Reduction::L1 : Reduction::L2,
                        convert(b, x, widenType(x.getElementType())), axis);
  return {computeAs(b, x.getElementType(), {x, norms}, [](Elements e) {
    return select(e[1] == 0.0, 0, e[0] / e[1]);
  })};
}

static Tensors lowerLRN(Emitter &b, Node &node) {
  int64_t size = node.getInt("size");
  if (!b.require(size > 0, "'size' must be positive"))
    return {};
  return {normalizeLocally(
      b, node.input(0),
      {.axis = 1,
       .before = (size - 1) / 2,
       .after = size / 2,
       .bias = node.getFloat("bias", 1),
       .alpha = node.getFloat("alpha", 1e-4) / static_cast<double>(size),
       .beta = node.getFloat("beta", 0.75)})};
}

void addNormalizationOperators(FrontEnd &frontEnd) {
  frontEnd.addOperators({
      {"onnx.BatchNormalization", lowerBatchNormalization},
      {"onnx.GroupNormalization", lowerGroupNormalization},
      {"onnx.Hardmax", alongAxis(hardmax)},
      {"onnx.InstanceNormalization", lowerInstanceNormalization},
      {"onnx.LRN", lowerLRN},
      {"onnx.LayerNormalization", lowerLayerNormalization},
      {"onnx.LogSoftmax", alongAxis(logSoftmax)},
      {"onnx.LpNormalization", lowerLpNormalization},
      {"onnx.MeanVarianceNormalization", lowerMeanVarianceNormalization},
      {"onnx.RMSNormalization", lowerRMSNormalization},
      {"onnx.SimplifiedLayerNormalization", lowerRMSNormalization},
      {"onnx.Softmax", alongAxis(softmax)},
  });
}

} // namespace mlird::onnx
