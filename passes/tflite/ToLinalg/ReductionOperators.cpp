//===- ReductionOperators.cpp - Reductions, softmax and norms -------------===//

#include "passes/lowering/Builders/Elementwise.h"
#include "passes/lowering/Builders/Normalization.h"
#include "passes/lowering/Builders/Reduction.h"
#include "passes/lowering/Core/ScalarFunctions.h"
#include "passes/lowering/TFCommon/Operators.h"
#include "passes/tflite/ToLinalg/Activation.h"
#include "passes/tflite/ToLinalg/Operators.h"

using namespace mlir;
using namespace mlird::lowering;
using namespace mlird::lowering::tfcommon;

namespace mlird::tflite {

using Elements = ArrayRef<Scalar>;

static Axes getAxes(Emitter &b, Node &node) {
  Axes axes = Axes::of(b, node.input(0).getRank(), node.input(1),
                       node.getBool("keep_dims", false));
  // With any number of axes, only the declared type can tell the rank.
  if (RankedTensorType declared = node.getDeclaredType();
      declared && !axes.keptRank)
    axes.keptRank = declared.getRank();
  return axes;
}

static Lowering reduction(Reduction kind) {
  return [=](Emitter &b, Node &node) -> Tensors {
    return {reduce(b, kind, node.input(0), getAxes(b, node))};
  };
}

/// Integers are summed in i64, so that the sum does not wrap.
static Tensors lowerMean(Emitter &b, Node &node) {
  Tensor x = node.input(0);
  Type type = x.getElementType();
  if (isInteger(type))
    x = convert(b, x, b.getI64Type());
  return {convert(b, reduce(b, Reduction::Mean, x, getAxes(b, node)), type)};
}

static Tensors lowerSoftmax(Emitter &b, Node &node) {
  Tensor x = node.input(0);
  double beta = node.getFloat("beta");
  if (beta != 1)
    x = mapWidened(b, x, [&](Elements e) { return e[0] * beta; }).front();
  return {softmax(b, x, Dim(-1))};
}

static Tensors lowerL2Normalization(Emitter &b, Node &node) {
  constexpr double leastNorm = 1e-6;
  Activation activation = Activation::of(b, node);
  Tensor x = node.input(0);
  Tensor squares =
      sumTerms(b, x, Dim(-1), [](Elements e) { return e[0] * e[0]; });
  return {computeAs(b, x.getElementType(), {x, squares}, [&](Elements e) {
    return activation.apply(e[0] / max(sqrt(e[1]), leastNorm));
  })};
}

static Tensors lowerLocalResponse(Emitter &b, Node &node) {
  Tensor x = node.input(0);
  int64_t radius = node.getInt("radius");
  b.require(x.getRank() == 4, "expected rank 4, but got rank {0}", x.getRank());
  b.require(radius >= 0 && radius <= INT32_MAX, "the radius is out of range");
  return {normalizeLocally(b, x,
                           {.axis = 3,
                            .before = radius,
                            .after = radius,
                            .bias = node.getFloat("bias"),
                            .alpha = node.getFloat("alpha"),
                            .beta = node.getFloat("beta")})};
}

void addReductionOperators(FrontEnd &frontEnd) {
  frontEnd.addOperators({
      {"tfl.arg_max", argReduction(Extreme::Max)},
      {"tfl.arg_min", argReduction(Extreme::Min)},
      {"tfl.l2_normalization", lowerL2Normalization},
      {"tfl.local_response_normalization", lowerLocalResponse},
      {"tfl.log_softmax", lowerLogSoftmax},
      {"tfl.mean", lowerMean},
      {"tfl.reduce_all", reduction(Reduction::Min)},
      {"tfl.reduce_any", reduction(Reduction::Max)},
      {"tfl.reduce_max", reduction(Reduction::Max)},
      {"tfl.reduce_min", reduction(Reduction::Min)},
      {"tfl.reduce_prod", reduction(Reduction::Prod)},
      {"tfl.softmax", lowerSoftmax},
      {"tfl.sum", reduction(Reduction::Sum)},
  });
}

} // namespace mlird::tflite
