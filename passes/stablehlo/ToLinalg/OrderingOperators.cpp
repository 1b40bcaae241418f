//===- OrderingOperators.cpp - sort and top_k -----------------------------===//

#include "passes/lowering/Builders/Elementwise.h"
#include "passes/lowering/Builders/Indexing.h"
#include "passes/lowering/Builders/Ordering.h"
#include "passes/lowering/Builders/Shapes.h"
#include "passes/lowering/Builders/Split.h"
#include "passes/lowering/Core/BitFunctions.h"
#include "passes/lowering/Core/Checks.h"
#include "passes/stablehlo/IR/ElementwiseOps.h"
#include "passes/stablehlo/ToLinalg/CustomCalls.h"
#include "passes/stablehlo/ToLinalg/Operands.h"
#include "passes/stablehlo/ToLinalg/Operators.h"

using namespace mlir;
using namespace mlird::lowering;

namespace mlird::stablehlo {

static Tensor permute(Emitter &b, const Tensor &x, const Tensor &order,
                      int64_t axis) {
  return gather(b, x, Selection::elements(b, x, order, axis), Bounds::Clamp);
}

/// The order of `inputs` by the node's comparator.
static Tensor sortWithBody(Emitter &b, Node &node, ArrayRef<Tensor> inputs,
                           int64_t axis) {
  return sortedOrder(b, inputs, axis,
                     [&](ArrayRef<Scalar> x, ArrayRef<Scalar> y) {
                       Scalars arguments;
                       for (auto [left, right] : llvm::zip_equal(x, y))
                         arguments.append({left, right});
                       return applyBody(b, node, 0, arguments, 1).front();
                     });
}

static Tensors permuteAll(Emitter &b, ArrayRef<Tensor> inputs,
                          const Tensor &order, int64_t axis) {
  return llvm::map_to_vector<1>(
      inputs, [&](const Tensor &x) { return permute(b, x, order, axis); });
}

static Tensors lowerSort(Emitter &b, Node &node) {
  // The sort is stable whether or not that is asked for.
  node.ignore("is_stable");
  int64_t axis = node.getInt("dimension", -1);
  Tensors inputs = node.inputs();
  return permuteAll(b, inputs, sortWithBody(b, node, inputs, axis), axis);
}

/// Floats are in total order, from -NaN over -0 and +0 to NaN.
static Tensors findGreatest(Emitter &b, const Tensor &x, Dim k) {
  Tensor keys = x;
  if (kindOf(x.getElementType()) == NumberKind::Float)
    keys = elementwise(b, x, [](ArrayRef<Scalar> element) {
      return getTotalOrderKey(element[0]);
    });
  Tensor order = topK(b, Extreme::Max, keys, k, -1).back();
  return {permute(b, x, order, -1), convert(b, order, b.getI32Type())};
}

static Tensors lowerTopK(Emitter &b, Node &node) {
  node.ignore("is_stable");
  return findGreatest(b, node.input(0), node.getInt("k"));
}

static Dim getCount(Emitter &b, const Tensor &k) {
  Shape counts = toDims(b, requireShape(b, k, {}));
  return b.hasFailed() ? 0 : counts.front();
}

static Tensors lowerDynamicTopK(Emitter &b, Node &node) {
  return findGreatest(b, node.input(0), getCount(b, node.input(1)));
}

/// Which end the node's comparator puts first, if it only compares the keys.
static std::optional<Extreme> matchComparator(Emitter &b, Node &node) {
  Region *body = getBody(b, node, 0);
  if (!body || body->getNumArguments() < 2 ||
      !llvm::hasNItems(body->front(), 2))
    return std::nullopt;
  auto compare = dyn_cast<CompareOp>(body->front().front());
  if (!compare || compare.getLhs() != body->getArgument(0) ||
      compare.getRhs() != body->getArgument(1) ||
      compare.getCompareType() == ComparisonType::TOTALORDER ||
      !llvm::equal(body->front().back().getOperands(), compare->getResults()))
    return std::nullopt;
  if (compare.getComparisonDirection() == ComparisonDirection::GT)
    return Extreme::Max;
  if (compare.getComparisonDirection() == ComparisonDirection::LT)
    return Extreme::Min;
  return std::nullopt;
}

static int64_t getOption(Emitter &b, Node &node, StringRef name) {
  auto value = getBackendConfig(node).getAs<IntegerAttr>(name);
  if (!b.require(value && value.getValue().getActiveBits() < 64,
                 "the option '{0}' is missing or invalid", name))
    return 0;
  return value.getValue().getZExtValue();
}

/// The search is exact, as XLA's is on a CPU, so it meets any `recall_target`.
/// After the inputs come their initial values, and then a dynamic `k`.
static Lowering approximateTopK(bool isDynamic) {
  return [=](Emitter &b, Node &node) -> Tensors {
    unsigned count = node.getResultTypes().size();
    Tensors inputs;
    for (unsigned index : llvm::seq(count)) {
      inputs.push_back(node.input(index));
      // Only a TPU pads with it.
      node.input(count + index);
    }
    inputs = requireSameShape(b, inputs);
    const Tensor &keys = inputs.front();
    int64_t axis = getOption(b, node, "reduction_dim");
    Dim k = isDynamic ? getCount(b, node.input(2 * count))
                      : getOption(b, node, "top_k");
    if (!checkDimensions(b, axis, keys.getRank(), "reduction_dim"))
      return {};
    // Without the last step, the result holds as many as a TPU would leave.
    if (!getOption(b, node, "aggregate_to_topk")) {
      RankedTensorType type = node.getDeclaredType();
      if (!b.require(type && axis < type.getRank() && !type.isDynamicDim(axis),
                     "without 'aggregate_to_topk', the result must have a "
                     "static size in 'reduction_dim'"))
        return {};
      k = type.getDimSize(axis);
    }
    std::optional<Extreme> extreme = matchComparator(b, node);
    // For a single element, XLA takes the last of equal ones.
    if (extreme && k.is(1))
      return permuteAll(b, inputs,
                        argExtreme(b, *extreme, Tie::Last, keys, axis,
                                   /*keepDims=*/true, b.getI64Type()),
                        axis);
    if (extreme)
      return permuteAll(b, inputs, topK(b, *extreme, keys, k, axis).back(),
                        axis);

    requireShowing(b, (k >= 0) & (k <= keys.dim(axis)),
                   "k is out of range for the shape {0} (got {1})",
                   {keys.getShape(), k});
    Tensor order = sortWithBody(b, node, inputs, axis);
    return permuteAll(b, inputs, sliceAxis(b, order, axis, 0, k), axis);
  };
}

void addOrderingOperators(FrontEnd &frontEnd) {
  frontEnd.addOperators({
      {"chlo.top_k", lowerTopK},
      {"stablehlo.custom_call(ApproxTopK)",
       approximateTopK(/*isDynamic=*/false)},
      {"stablehlo.custom_call(stablehlo.dynamic_approx_top_k)",
       approximateTopK(/*isDynamic=*/true)},
      {"stablehlo.custom_call(stablehlo.dynamic_top_k)", lowerDynamicTopK},
      {"stablehlo.sort", lowerSort},
  });
}

} // namespace mlird::stablehlo
