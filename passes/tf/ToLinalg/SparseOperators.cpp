//===- SparseOperators.cpp - Segments and sparse tensors ------------------===//

#include "passes/lowering/Builders/Elementwise.h"
#include "passes/lowering/Builders/Indexing.h"
#include "passes/lowering/Builders/LoopNest.h"
#include "passes/lowering/Builders/Normalization.h"
#include "passes/lowering/Builders/Ordering.h"
#include "passes/lowering/Builders/Reduction.h"
#include "passes/lowering/Builders/Segments.h"
#include "passes/lowering/Builders/Shapes.h"
#include "passes/lowering/Builders/Split.h"
#include "passes/lowering/Core/ComplexFunctions.h"
#include "passes/lowering/Core/ScalarFunctions.h"
#include "passes/tf/ToLinalg/Attributes.h"
#include "passes/tf/ToLinalg/Operators.h"

using namespace mlir;
using namespace mlird::lowering;

namespace mlird::tf {

namespace {
/// What a segment's sum is divided by: 1, its size, or the root of that.
enum class Divisor : uint8_t { One, Size, Root };
} // namespace

static Tensor takeRows(Emitter &b, const Tensor &x, const Tensor &indices) {
  return gather(b, x, Selection::slices(b, x, indices, 0), Bounds::Check);
}

static Dim countSegments(Emitter &b, const Tensor &ids) {
  Tensor last = reduce(b, Reduction::Max, ids,
                       Axes::of(b, 1, Dim(0), /*keepDims=*/false));
  return max(convert(b, toScalar(b, last), b.getIndexType()) + 1, 0);
}

/// Maps each element of `totals` along with the size of its segment.
static Tensor mapWithSizes(Emitter &b, const Tensor &totals, const Tensor &ids,
                           function_ref<Scalar(Scalar, Scalar)> body) {
  Tensor ones = fill(b, ids.getShape(), b.scalar(1, b.getI64Type()));
  Tensor sizes =
      reduceSegments(b, Reduction::Sum, ones, ids, totals.dim(0), operator+);
  Type type = totals.getElementType();
  return elementwise(b, {totals, alignWithAxis(b, sizes, totals, 0)},
                     [&](ArrayRef<Scalar> e) {
                       return convert(b, body(widen(e[0]), e[1]), type);
                     });
}

static Tensor divide(Emitter &b, const Tensor &totals, const Tensor &ids,
                     Divisor divisor) {
  if (divisor == Divisor::One)
    return totals;
  return mapWithSizes(b, totals, ids, [&](Scalar total, Scalar size) {
    size = convert(b, max(size, 1), total.getType());
    // A narrow integer may have wrapped.
    size = select(size == 0, 1, size);
    return total / (divisor == Divisor::Root ? sqrt(size) : size);
  });
}

/// The ids of the rows of `data`. Their order is not checked.
static Tensor getIds(Emitter &b, const Tensor &ids, const Tensor &data) {
  Tensor checked = requireShape(b, ids, data.dim(0));
  requireInRange(b, checked, 0, INT32_MAX);
  return checked;
}

static Lowering sortedSegments(Reduction kind,
                               Scalar (*combine)(Scalar, Scalar),
                               Divisor divisor = Divisor::One) {
  return [=](Emitter &b, Node &node) -> Tensors {
    Tensor data = node.input(0), ids = getIds(b, node.input(1), data);
    Tensor totals =
        reduceSegments(b, kind, data, ids, countSegments(b, ids), combine);
    if (kind != Reduction::Max && kind != Reduction::Min)
      return {divide(b, totals, ids, divisor)};
    return {mapWithSizes(b, totals, ids, [](Scalar extreme, Scalar size) {
      return select(size == 0, 0, extreme);
    })};
  };
}

static Lowering sparseSegments(Divisor divisor) {
  return [=](Emitter &b, Node &node) -> Tensors {
    node.ignore("sparse_gradient");
    Tensor rows = takeRows(b, node.input(0), node.input(1));
    Tensor ids = getIds(b, node.input(2), rows);
    Dim count = node.has(3) ? getDimInput(b, node, 3) : countSegments(b, ids);
    return {divide(
        b, reduceSegments(b, Reduction::Sum, rows, ids, count, operator+), ids,
        divisor)};
  };
}

/// The second version gives only the rows that were used, and their indices.
static Lowering sparseSegmentsGradient(Divisor divisor, int version) {
  return [=](Emitter &b, Node &node) -> Tensors {
    Tensor ids = node.input(2);
    Tensor shares = takeRows(b, divide(b, node.input(0), ids, divisor), ids);
    Tensor indices = requireShape(b, node.input(1), shares.dim(0));
    Dim count = getDimInput(b, node, 3);
    requireInRange(b, indices, 0, count);
    if (version == 1)
      return {
          reduceSegments(b, Reduction::Sum, shares, indices, count, operator+)};
    UniqueValues used = findUnique(b, indices, /*isSorted=*/true);
    return {reduceSegments(b, Reduction::Sum, shares, used.inverse,
                           used.values.dim(0), operator+),
            used.values};
  };
}

/// The indices need not be sorted, and the last of a repeated one wins.
static Tensors lowerSparseToDense(Emitter &b, Node &node) {
  node.ignore("validate_indices");
  Tensor indices = node.input(0);
  if (indices.getRank() < 2)
    indices = reshape(b, indices, {product(indices.getShape()), 1});
  Shape shape = toShape(b, node.input(1));
  indices = requireShape(b, indices, {indices.dim(0), std::ssize(shape)});
  Tensor dense = fill(b, shape, toScalar(b, node.input(3)));
  return {scatter(b, dense, Selection::tuples(b, dense, indices),
                  broadcastTo(b, node.input(2), indices.dim(0)),
                  Bounds::Check)};
}

static Tensors lowerSparseMatMul(Emitter &b, Node &node) {
  Tensor values = node.input(1), dense = node.input(3);
  Tensor indices = requireShape(b, node.input(0), {values.dim(0), 2});
  Shape sizes = toShape(b, node.input(2));
  bool adjointX = node.getBool("adjoint_a", false);
  bool adjointY = node.getBool("adjoint_b", false);
  if (!b.require(sizes.size() == 2 && dense.getRank() == 2,
                 "expected two matrices"))
    return {};
  if (adjointY)
    dense = transpose(b, dense, {1, 0});
  dense = requireShape(b, dense, {sizes[adjointX ? 0 : 1], dense.dim(1)});
  Tensor rows = selectAlongAxis(b, indices, 1, adjointX ? 1 : 0);
  Tensor picked =
      takeRows(b, dense, selectAlongAxis(b, indices, 1, adjointX ? 0 : 1));
  Tensor terms = mapWidened(b, {unsqueeze(b, values, Dim(1)), picked},
                            [&](ArrayRef<Scalar> e) {
                              return (adjointX ? conjugate(e[0]) : e[0]) *
                                     (adjointY ? conjugate(e[1]) : e[1]);
                            })
                     .front();
  Dim count = sizes[adjointX ? 1 : 0];
  requireInRange(b, rows, 0, count);
  return {reduceSegments(b, Reduction::Sum, terms, rows, count, operator+)};
}

static Tensors lowerDynamicPartition(Emitter &b, Node &node) {
  node.ignore("num_partitions");
  Tensor ids = node.input(1), x = node.input(0);
  if (!b.require(ids.getRank() <= x.getRank(),
                 "the partitions do not fit the data"))
    return {};
  ArrayRef<Dim> outer = ArrayRef(x.getShape()).take_front(ids.getRank());
  Shape shape = {product(outer)};
  llvm::append_range(shape, llvm::drop_begin(x.getShape(), ids.getRank()));
  ids = reshape(b, requireShape(b, ids, outer), shape[0]);
  Tensor rows = reshape(b, x, shape);
  int64_t count = std::ssize(node.getResultTypes());
  requireInRange(b, ids, 0, count);
  Tensors parts;
  for (int64_t id : llvm::seq(count)) {
    Tensor places = findNonZero(
        b, elementwise(b, ids, [&](ArrayRef<Scalar> e) { return e[0] == id; }));
    parts.push_back(
        gather(b, rows, Selection::tuples(b, rows, places), Bounds::Clamp));
  }
  return parts;
}

void addSparseOperators(FrontEnd &frontEnd) {
  using enum Divisor;
  frontEnd.addOperators({
      {"tf.DynamicPartition", lowerDynamicPartition},
      {"tf.SegmentMax", sortedSegments(Reduction::Max, max)},
      {"tf.SegmentMean", sortedSegments(Reduction::Sum, operator+, Size)},
      {"tf.SegmentMin", sortedSegments(Reduction::Min, min)},
      {"tf.SegmentProd", sortedSegments(Reduction::Prod, operator*)},
      {"tf.SegmentSum", sortedSegments(Reduction::Sum, operator+)},
      {"tf.SparseSegmentMean", sparseSegments(Size)},
      {"tf.SparseSegmentMeanGrad", sparseSegmentsGradient(Size, 1)},
      {"tf.SparseSegmentMeanGradV2", sparseSegmentsGradient(Size, 2)},
      {"tf.SparseSegmentMeanWithNumSegments", sparseSegments(Size)},
      {"tf.SparseSegmentSqrtN", sparseSegments(Root)},
      {"tf.SparseSegmentSqrtNGrad", sparseSegmentsGradient(Root, 1)},
      {"tf.SparseSegmentSqrtNGradV2", sparseSegmentsGradient(Root, 2)},
      {"tf.SparseSegmentSqrtNWithNumSegments", sparseSegments(Root)},
      {"tf.SparseSegmentSum", sparseSegments(One)},
      {"tf.SparseSegmentSumGrad", sparseSegmentsGradient(One, 1)},
      {"tf.SparseSegmentSumGradV2", sparseSegmentsGradient(One, 2)},
      {"tf.SparseSegmentSumWithNumSegments", sparseSegments(One)},
      {"tf.SparseTensorDenseMatMul", lowerSparseMatMul},
      {"tf.SparseToDense", lowerSparseToDense},
  });
}

} // namespace mlird::tf
