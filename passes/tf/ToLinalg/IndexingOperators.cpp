//===- IndexingOperators.cpp - Gathers, scatters and segments -------------===//

#include "passes/lowering/Builders/Elementwise.h"
#include "passes/lowering/Builders/Indexing.h"
#include "passes/lowering/Builders/LoopNest.h"
#include "passes/lowering/Builders/Ordering.h"
#include "passes/lowering/Builders/Shapes.h"
#include "passes/lowering/Core/Checks.h"
#include "passes/lowering/Core/MathFunctions.h"
#include "passes/lowering/Core/ScalarFunctions.h"
#include "passes/lowering/TFCommon/Operators.h"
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

static Tensors lowerCumulativeLogsumexp(Emitter &b, Node &node) {
  Tensor x = node.input(0);
  auto add = [](Scalar total, Scalar element) {
    Scalar high = max(total, widen(element)), low = min(total, widen(element));
    return select(isInfinite(high), high, high + log1p(exp(low - high)));
  };
  Scan how{lowest(b, widenType(x.getElementType())), add,
           node.getBool("exclusive", false), node.getBool("reverse", false)};
  return {scan(b, x, getDimInput(b, node, 1), how, x.getElementType())};
}

/// With no axis, the input is a list.
static Tensors lowerUniqueV2(Emitter &b, Node &node) {
  SmallVector<int64_t> axis = toConstants(b, node.input(1), "axis");
  if (axis.empty())
    return lowerUnique(b, node);
  b.require(axis.size() == 1, "expected at most one axis");
  Tensor x = node.input(0);
  UniqueValues unique = findUniqueSlices(
      b, x, normalizeAxis(b, axis[0], x.getRank()), /*isSorted=*/false);
  Type type = getResultElementType(b, node, 1);
  return {unique.values, convert(b, unique.inverse, type),
          convert(b, unique.counts, type)};
}

static Tensors lowerUnravelIndex(Emitter &b, Node &node) {
  Tensor indices = node.input(0);
  Shape sizes = toShape(b, node.input(1)), shape = {std::ssize(sizes)};
  requireCountable(b, sizes);
  requireInRange(b, indices, 0, product(sizes));
  shape.append(indices.getShape());
  return {generate(b, shape, indices, [&](ArrayRef<Dim> at) {
    Dim rest =
        convert(b, extract(b, indices, at.drop_front()), b.getIndexType());
    Dim coordinate = 0;
    for (size_t axis = sizes.size(); axis-- > 0;) {
      coordinate =
          select(at[0] == axis, rest % max(sizes[axis], 1), coordinate);
      rest = rest / max(sizes[axis], 1);
    }
    return convert(b, coordinate, indices.getElementType());
  })};
}

void addIndexingOperators(FrontEnd &frontEnd) {
  frontEnd.addOperators({
      {"tf.Cumprod", cumulative(Reduction::Prod)},
      {"tf.Cumsum", cumulative(Reduction::Sum)},
      {"tf.CumulativeLogsumexp", lowerCumulativeLogsumexp},
      {"tf.DynamicStitch", lowerDynamicStitch},
      {"tf.Gather", lowerGather},
      {"tf.GatherNd", lowerGatherNd},
      {"tf.GatherV2", lowerGatherV2},
      {"tf.InvertPermutation", lowerInvertPermutation},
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
      {"tf.UniqueV2", lowerUniqueV2},
      {"tf.UniqueWithCounts", lowerUnique},
      {"tf.UniqueWithCountsV2", lowerUniqueV2},
      {"tf.UnravelIndex", lowerUnravelIndex},
      {"tf.UnsortedSegmentMax", unsortedSegments(Reduction::Max, max)},
      {"tf.UnsortedSegmentMin", unsortedSegments(Reduction::Min, min)},
      {"tf.UnsortedSegmentProd", unsortedSegments(Reduction::Prod, operator*)},
      {"tf.UnsortedSegmentSum", unsortedSegments(Reduction::Sum, operator+)},
      {"tf.Where", lowerWhere},
  });
}

} // namespace mlird::tf
