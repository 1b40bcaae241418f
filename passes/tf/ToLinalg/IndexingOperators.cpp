//===- IndexingOperators.cpp - Gathers, scatters and segments -------------===//

#include "passes/lowering/Builders/Elementwise.h"
#include "passes/lowering/Builders/Indexing.h"
#include "passes/lowering/Builders/LoopNest.h"
#include "passes/lowering/Builders/Shapes.h"
#include "passes/lowering/Core/ScalarFunctions.h"
#include "passes/lowering/TFCommon/Operators.h"
#include "passes/lowering/TFCommon/Suppression.h"
#include "passes/tf/ToLinalg/Attributes.h"
#include "passes/tf/ToLinalg/Operators.h"

using namespace mlir;
using namespace mlird::lowering;
using namespace mlird::lowering::tfcommon;

namespace mlird::tf {

using Combine = Scalar (*)(Scalar, Scalar);

static Scalar replace(Scalar, Scalar update) { return update; }

/// The default is that of TensorFlow on a CPU.
static Bounds getBounds(Emitter &b, Node &node) {
  std::string policy = node.getString("bad_indices_policy", "").upper();
  b.require(llvm::is_contained({"", "DEFAULT", "ERROR", "IGNORE"}, policy),
            "the policy '{0}' for bad indices is not supported", policy);
  return policy == "IGNORE" ? Bounds::Skip : Bounds::Check;
}

static Tensors lowerGather(Emitter &b, Node &node) {
  node.ignore("validate_indices");
  Tensor x = node.input(0);
  return {
      gather(b, x, Selection::slices(b, x, node.input(1), 0), Bounds::Check)};
}

static Tensors lowerGatherV2(Emitter &b, Node &node) {
  Tensor x = node.input(0), indices = node.input(1);
  int64_t axis = getConstantInput(b, node, 2, "axis");
  return {gatherSlices(b, node, x, indices, axis)};
}

static Tensors lowerGatherNd(Emitter &b, Node &node) {
  Tensor x = node.input(0);
  return {
      gather(b, x, Selection::tuples(b, x, node.input(1)), getBounds(b, node))};
}

static Tensor scatterTuples(Emitter &b, Node &node, const Tensor &x,
                            Tensor indices, const Tensor &updates,
                            Combine combine) {
  // Here, a list holds single indices rather than one tuple.
  if (indices.getRank() == 1)
    indices = unsqueeze(b, indices, Dim(1));
  return scatter(b, x, Selection::tuples(b, x, indices), updates,
                 getBounds(b, node), combine);
}

static Lowering tensorScatter(Combine combine) {
  return [=](Emitter &b, Node &node) -> Tensors {
    return {scatterTuples(b, node, node.input(0), node.input(1), node.input(2),
                          combine)};
  };
}

static Tensors lowerScatterNd(Emitter &b, Node &node) {
  Tensor updates = node.input(1);
  Tensor zeros = getScatterTarget(b, node, updates);
  return {scatterTuples(b, node, zeros, node.input(0), updates, operator+)};
}

static Tensors lowerDynamicStitch(Emitter &b, Node &node) {
  Tensors inputs = node.inputs();
  size_t count = inputs.size() / 2;
  if (!b.require(count > 0 && inputs.size() % 2 == 0 &&
                     inputs[0].getRank() <= inputs[count].getRank(),
                 "expected index tensors, and the data for each"))
    return {};
  ArrayRef<Tensor> indices = ArrayRef(inputs).take_front(count);
  ArrayRef<Tensor> data = ArrayRef(inputs).drop_front(count);
  Dim last = -1;
  for (const Tensor &part : indices) {
    Axes all{Scalars(part.getRank(), true), /*keepDims=*/false};
    Scalar greatest = toScalar(b, reduce(b, Reduction::Max, part, all));
    last = max(last, convert(b, greatest, b.getIndexType()));
  }
  Shape shape = {last + 1};
  llvm::append_range(
      shape, llvm::drop_begin(data[0].getShape(), indices[0].getRank()));
  Tensor result = fill(b, shape, b.scalar(0, data[0].getElementType()));
  for (auto [where, what] : llvm::zip_equal(indices, data))
    result = scatter(b, result, Selection::slices(b, result, where, 0), what,
                     Bounds::Check);
  return {result};
}

static Tensors lowerInvertPermutation(Emitter &b, Node &node) {
  Tensor x = node.input(0);
  Type type = x.getElementType();
  Dim size = x.dim(0);
  Tensor positions = generate(b, size, {}, [&](ArrayRef<Dim> position) {
    return convert(b, position[0], type);
  });
  Tensor unset = fill(b, size, b.scalar(-1, type));
  Tensor inverse = scatter(b, unset, Selection::slices(b, unset, x, 0),
                           positions, Bounds::Check);
  Tensor least = reduce(b, Reduction::Min, inverse,
                        Axes::of(b, 1, Dim(0), /*keepDims=*/false));
  b.require(toScalar(b, least) >= 0, "an index repeats");
  return {inverse};
}

void addIndexingOperators(FrontEnd &frontEnd) {
  frontEnd.addOperators({
      {"tf.Cumprod", cumulative(Reduction::Prod)},
      {"tf.Cumsum", cumulative(Reduction::Sum)},
      {"tf.DynamicStitch", lowerDynamicStitch},
      {"tf.Gather", lowerGather},
      {"tf.GatherNd", lowerGatherNd},
      {"tf.GatherV2", lowerGatherV2},
      {"tf.InvertPermutation", lowerInvertPermutation},
      {"tf.NonMaxSuppressionV2",
       tfcommon::nonMaxSuppression(tfcommon::Runtime::TensorFlow, 2)},
      {"tf.NonMaxSuppressionV3",
       tfcommon::nonMaxSuppression(tfcommon::Runtime::TensorFlow, 3)},
      {"tf.NonMaxSuppressionV4",
       tfcommon::nonMaxSuppression(tfcommon::Runtime::TensorFlow, 4)},
      {"tf.NonMaxSuppressionV5",
       tfcommon::nonMaxSuppression(tfcommon::Runtime::TensorFlow, 5)},
      {"tf.OneHot", lowerOneHot},
      {"tf.ParallelDynamicStitch", lowerDynamicStitch},
      {"tf.ScatterNd", lowerScatterNd},
      {"tf.TensorScatterAdd", tensorScatter(operator+)},
      {"tf.TensorScatterMax", tensorScatter(max)},
      {"tf.TensorScatterMin", tensorScatter(min)},
      {"tf.TensorScatterSub", tensorScatter(operator-)},
      {"tf.TensorScatterUpdate", tensorScatter(replace)},
      {"tf.TopKV2", lowerTopK},
      {"tf.Unique", lowerUnique},
      {"tf.UniqueWithCounts", lowerUnique},
      {"tf.UnsortedSegmentMax", unsortedSegments(Reduction::Max, max)},
      {"tf.UnsortedSegmentMin", unsortedSegments(Reduction::Min, min)},
      {"tf.UnsortedSegmentProd", unsortedSegments(Reduction::Prod, operator*)},
      {"tf.UnsortedSegmentSum", unsortedSegments(Reduction::Sum, operator+)},
      {"tf.Where", lowerWhere},
  });
}

} // namespace mlird::tf
