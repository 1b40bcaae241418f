//===- IndexingOperators.cpp - gather and scatter -------------------------===//

#include "passes/lowering/Builders/Elementwise.h"
#include "passes/lowering/Builders/Indexing.h"
#include "passes/lowering/Builders/Shapes.h"
#include "passes/lowering/Core/Checks.h"
#include "passes/stablehlo/IR/Dialect.h"
#include "passes/stablehlo/ToLinalg/Operands.h"
#include "passes/stablehlo/ToLinalg/Operators.h"

#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace mlird::lowering;

namespace mlird::stablehlo {

namespace {
/// The dimension numbers of gather and scatter, which differ only in their
/// names. The selection is gather's result, or scatter's updates.
struct IndexNumbers {
  /// The dimensions of the selection that run within a window.
  ArrayRef<int64_t> window;
  /// The dimensions of the operand in which a window is one element thick.
  ArrayRef<int64_t> collapsed;
  /// Dimensions of the operand and of the indices that go together.
  ArrayRef<int64_t> operandBatching, indicesBatching;
  /// The dimension of the operand that each component of an index is for.
  ArrayRef<int64_t> indexMap;
  /// Where the components lie. The rank of the indices stands for just one.
  int64_t indexVector;
};
} // namespace

static SmallVector<int64_t> join(ArrayRef<int64_t> x, ArrayRef<int64_t> y) {
  return llvm::to_vector(llvm::concat<const int64_t>(x, y));
}

/// The dimensions of the operand that `numbers.window` stand for, in order.
static SmallVector<int64_t> getWindowAxes(Emitter &b, const Tensor &x,
                                          const IndexNumbers &numbers) {
  SmallVector<int64_t> axes =
      getOtherDimensions(b, join(numbers.collapsed, numbers.operandBatching),
                         x.getRank(), "dimension_numbers");
  b.require(axes.size() == numbers.window.size(),
            "expected {0} window dimensions, but got {1}", axes.size(),
            numbers.window.size());
  b.require(llvm::is_sorted(numbers.window),
            "the window dimensions are not in order");
  return axes;
}

static bool checkIndices(Emitter &b, const Tensor &x, const Tensor &indices,
                         const IndexNumbers &numbers) {
  int64_t rank = indices.getRank(), vector = numbers.indexVector;
  if (!b.require(vector >= 0 && vector <= rank,
                 "index_vector_dim {0} is out of range for rank {1}", vector,
                 rank))
    return false;
  Dim components = vector < rank ? indices.dim(vector) : 1;
  requireShowing(b, components == numbers.indexMap.size(),
                 "the indices {0} do not have {1} components",
                 {indices.getShape(), numbers.indexMap.size()});
  checkDimensions(b, join(numbers.indexMap, numbers.operandBatching),
                  x.getRank(), "dimension_numbers");
  checkDimensions(b, numbers.indicesBatching, rank, "dimension_numbers");
  b.require(!llvm::is_contained(numbers.indicesBatching, vector),
            "index_vector_dim is a batching dimension");
  if (!b.require(numbers.operandBatching.size() ==
                     numbers.indicesBatching.size(),
                 "the operand and the indices differ in their numbers of "
                 "batching dimensions"))
    return false;
  for (auto [ofOperand, ofIndices] :
       llvm::zip_equal(numbers.operandBatching, numbers.indicesBatching))
    requireShowing(b, x.dim(ofOperand) == indices.dim(ofIndices),
                   "the batching dimensions of {0} and {1} differ in size",
                   {x.getShape(), indices.getShape()});
  return !b.hasFailed();
}

/// `windowSizes` has a size for each of `numbers.window`.
static Selection getSelection(Emitter &b, const Tensor &x,
                              const Tensor &indices,
                              const IndexNumbers &numbers,
                              ArrayRef<Dim> windowSizes) {
  SmallVector<int64_t> windowAxes = getWindowAxes(b, x, numbers);
  if (!checkIndices(b, x, indices, numbers))
    return {};
  bool hasVector = numbers.indexVector < indices.getRank();
  int64_t rank = std::ssize(numbers.window) + indices.getRank() - hasVector;
  SmallVector<int64_t> batchAxes =
      getOtherDimensions(b, numbers.window, rank, "dimension_numbers");
  if (b.hasFailed())
    return {};

  Selection selection{indices, Shape(rank)};
  selection.coordinates.resize(x.getRank());
  for (auto [axis, place, size] :
       llvm::zip_equal(windowAxes, numbers.window, windowSizes)) {
    requireShowing(b, size <= x.dim(axis),
                   "a window of {0} does not fit into {1}",
                   {windowSizes, x.getShape()});
    selection.shape[place] = size;
    selection.coordinates[axis].window = place;
  }
  // The other dimensions of the selection run over the indices.
  auto getPlace = [&](int64_t axis) {
    return batchAxes[axis - (axis > numbers.indexVector)];
  };
  SmallVector<AffineExpr> start(indices.getRank());
  for (int64_t axis : llvm::seq(indices.getRank())) {
    if (axis == numbers.indexVector)
      continue;
    selection.shape[getPlace(axis)] = indices.dim(axis);
    start[axis] = b.getAffineDimExpr(getPlace(axis));
  }
  for (auto [ofOperand, ofIndices] :
       llvm::zip_equal(numbers.operandBatching, numbers.indicesBatching))
    selection.coordinates[ofOperand].window = getPlace(ofIndices);
  for (int64_t component : llvm::seq(std::ssize(numbers.indexMap))) {
    if (hasVector)
      start[numbers.indexVector] = b.getAffineConstantExpr(component);
    selection.coordinates[numbers.indexMap[component]].start = start;
  }
  return selection;
}

/// dynamic_gather differs only in taking its slice sizes as a third input.
static Shape getSliceSizes(Emitter &b, Node &node) {
  if (node.has(2))
    return toShape(b, node.input(2));
  SmallVector<int64_t> sizes = getIntegerList(b, node, "slice_sizes");
  return Shape(sizes.begin(), sizes.end());
}

static Tensors lowerGather(Emitter &b, Node &node) {
  node.ignore("indices_are_sorted");
  Tensor x = node.input(0);
  Shape sliceSizes = getSliceSizes(b, node);
  auto given = node.get<GatherDimensionNumbersAttr>("dimension_numbers");
  if (!b.require(std::ssize(sliceSizes) == x.getRank(),
                 "expected {0} slice sizes, but got {1}", x.getRank(),
                 sliceSizes.size()))
    return {};
  IndexNumbers numbers{
      given.getOffsetDims(),          given.getCollapsedSliceDims(),
      given.getOperandBatchingDims(), given.getStartIndicesBatchingDims(),
      given.getStartIndexMap(),       given.getIndexVectorDim()};
  SmallVector<int64_t> windowAxes = getWindowAxes(b, x, numbers);
  Shape windowSizes;
  for (auto [axis, size] : llvm::enumerate(sliceSizes)) {
    if (llvm::is_contained(windowAxes, static_cast<int64_t>(axis)))
      windowSizes.push_back(size);
    else
      requireShowing(b, (size >= 0) & (size <= 1),
                     "the slice size of the dropped dimension {0} must be 0 or "
                     "1 (got {1})",
                     {axis, size});
  }
  Selection selection = getSelection(b, x, node.input(1), numbers, windowSizes);
  if (b.hasFailed())
    return {};
  return {gather(b, x, selection, Bounds::Clamp)};
}

/// A window that does not fit is dropped whole. StableHLO's specification drops
/// only the elements outside, but JAX's mode "drop" counts on XLA's rule.
static Tensors lowerScatter(Emitter &b, Node &node) {
  node.ignore("indices_are_sorted");
  node.ignore("unique_indices");
  Tensors operands = node.inputs();
  size_t count = operands.size() / 2;
  auto given =
      node.get<ScatterDimensionNumbersAttr>("scatter_dimension_numbers");
  if (!b.require(count > 0 && operands.size() % 2 == 1,
                 "expected inputs, indices and an update for each input"))
    return {};
  IndexNumbers numbers{given.getUpdateWindowDims(),
                       given.getInsertedWindowDims(),
                       given.getInputBatchingDims(),
                       given.getScatterIndicesBatchingDims(),
                       given.getScatterDimsToOperandDims(),
                       given.getIndexVectorDim()};
  ArrayRef<Tensor> updates = ArrayRef(operands).take_back(count);
  Shape windowSizes;
  for (int64_t axis : numbers.window)
    windowSizes.push_back(updates.front().dim(axis));
  Selection selection =
      getSelection(b, operands.front(), operands[count], numbers, windowSizes);

  // The results have the types that the body computes in.
  Tensors inputs;
  for (auto [x, result] : llvm::zip(operands, node.getOp()->getResults()))
    inputs.push_back(convert(b, x, getElementTypeOrSelf(result)));
  if (b.hasFailed())
    return {};
  return scatterTogether(
      b, inputs, selection, updates, Bounds::SkipWindow,
      [&](ArrayRef<Scalar> present, ArrayRef<Scalar> elements) {
        return combineWithBody(b, node, 0, present, elements);
      });
}

void addIndexingOperators(FrontEnd &frontEnd) {
  frontEnd.addOperators({
      {"stablehlo.dynamic_gather", lowerGather},
      {"stablehlo.gather", lowerGather},
      {"stablehlo.scatter", lowerScatter},
  });
}

} // namespace mlird::stablehlo
