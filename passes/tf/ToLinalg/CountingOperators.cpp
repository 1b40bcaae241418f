//===- CountingOperators.cpp - Buckets, bins and searches -----------------===//

#include "passes/lowering/Builders/ControlFlow.h"
#include "passes/lowering/Builders/Elementwise.h"
#include "passes/lowering/Builders/Heap.h"
#include "passes/lowering/Builders/Indexing.h"
#include "passes/lowering/Builders/LoopNest.h"
#include "passes/lowering/Builders/Ordering.h"
#include "passes/lowering/Builders/Shapes.h"
#include "passes/lowering/Builders/Updates.h"
#include "passes/lowering/Core/Checks.h"
#include "passes/lowering/Core/ScalarFunctions.h"
#include "passes/tf/ToLinalg/Attributes.h"
#include "passes/tf/ToLinalg/Operators.h"

using namespace mlir;
using namespace mlird::lowering;

namespace mlird::tf {

static Dim toIndex(Emitter &b, Scalar x) {
  return convert(b, x, b.getIndexType());
}

/// For each of `values` [row, column], how many elements at the start of its
/// row of `sorted` satisfy `isBefore`. Each pass of the binary search is a map.
static Tensor searchRows(Emitter &b, const Tensor &sorted, const Tensor &values,
                         function_ref<Scalar(Scalar, Scalar)> isBefore) {
  Dim size = sorted.dim(1);
  Type i64 = b.getI64Type();
  auto halve = [&](ArrayRef<Dim>, ArrayRef<Tensor> state) -> Tensors {
    Dim reach = toIndex(b, toScalar(b, state[1])), step = (reach + 1) / 2;
    Tensor counts =
        generate(b, values.getShape(), {sorted, values, state[0]},
                 [&](ArrayRef<Dim> at) {
                   Dim count = toIndex(b, extract(b, state[0], at));
                   Dim last = clamp(count + step, 1, size) - 1;
                   Scalar moves = (count + step <= size) &
                                  isBefore(extract(b, sorted, {at[0], last}),
                                           extract(b, values, at));
                   return convert(b, select(moves, count + step, count), i64);
                 });
    return {counts, fill(b, {}, convert(b, reach - step, i64))};
  };
  return iterate(b, countDoublings(b, size + 1),
                 {fill(b, values.getShape(), b.scalar(0, i64)),
                  fill(b, {}, convert(b, size, i64))},
                 {sorted, values}, halve)
      .front();
}

/// The two are written so that NaN goes where it does in TensorFlow.
static Scalar isBelow(Scalar element, Scalar value) { return element < value; }
static Scalar isNotAbove(Scalar element, Scalar value) {
  return !(value < element);
}

static Lowering search(Scalar (*isBefore)(Scalar, Scalar)) {
  return [=](Emitter &b, Node &node) -> Tensors {
    Tensor sorted = node.input(0), values = node.input(1);
    b.require(sorted.getRank() == 2, "expected a matrix of sorted rows");
    values = requireShape(b, values, {sorted.dim(0), values.dim(1)});
    return {convert(b, searchRows(b, sorted, values, isBefore),
                    getResultElementType(b, node))};
  };
}

static Tensors lowerBucketize(Emitter &b, Node &node) {
  SmallVector<float> limits;
  if (auto given = node.get<ArrayAttr>("boundaries"))
    for (Attribute limit : given)
      if (b.require(isa<FloatAttr>(limit), "the boundaries must be floats"))
        limits.push_back(
            static_cast<float>(cast<FloatAttr>(limit).getValueAsDouble()));
  b.require(llvm::is_sorted(limits), "the boundaries must be sorted");
  Tensor x = node.input(0);
  // As in C++, an integer is compared as a float.
  Type type = x.getElementType().isF64() ? x.getElementType() : b.getF32Type();
  auto rowType = RankedTensorType::get({1, std::ssize(limits)}, b.getF32Type());
  Tensor sorted =
      constant(b, DenseElementsAttr::get(rowType, ArrayRef(limits)));
  Tensor row = reshape(b, convert(b, x, type), {1, product(x.getShape())});
  Tensor buckets = searchRows(b, convert(b, sorted, type), row, isNotAbove);
  return {reshape(b, convert(b, buckets, b.getI32Type()), x.getShape())};
}

/// For each row of `values`, adds each weight to the bin with its number, if
/// there is one. A binary count is 1 if it is not 0.
static Tensor countRows(Emitter &b, const Tensor &values, const Tensor &weights,
                        Dim bins, bool isBinary) {
  requireShowing(b, bins >= 0, "the number of bins is negative (got {0})",
                 {bins});
  requireCountable(b, {values.dim(0), bins});
  Tensor least = reduce(b, Reduction::Min, values,
                        Axes::of(b, 2, {0, 1}, /*keepDims=*/false));
  b.require(toScalar(b, least) >= 0, "a value to count is negative");
  Tensor zeros =
      fill(b, {values.dim(0), bins}, b.scalar(0, weights.getElementType()));
  Selection places = Selection::slices(b, zeros, values, 1, /*batchRank=*/1);
  if (isBinary)
    return scatter(b, zeros, places, weights, Bounds::Skip);
  return scatter(b, zeros, places, weights, Bounds::Skip,
                 [](Scalar total, Scalar weight) { return total + weight; });
}

/// With no weights, each is 1.
static Tensor countInputs(Emitter &b, Node &node, Dim rows, Dim columns,
                          bool isBinary) {
  Tensor values = node.input(0), weights = node.input(2);
  Shape shape = {rows, columns};
  Tensors settled = branch(
      b, Scalar(isBinary) | (product(weights.getShape()) == 0),
      [&] {
        return Tensors{fill(b, shape, b.scalar(1, weights.getElementType()))};
      },
      [&] { return Tensors{reshape(b, weights, shape)}; });
  if (b.hasFailed())
    return b.placeholder();
  return countRows(b, reshape(b, values, shape), settled.front(),
                   getDimInput(b, node, 1), isBinary);
}

static Tensors lowerBincount(Emitter &b, Node &node) {
  Dim count = product(node.input(0).getShape());
  return {squeeze(b, countInputs(b, node, 1, count, false), Dim(0))};
}

static Tensors lowerDenseBincount(Emitter &b, Node &node) {
  Tensor x = node.input(0);
  bool isBinary = node.getBool("binary_output", false);
  b.require(x.getRank() <= 2, "expected a list or a matrix");
  if (x.getRank() == 2)
    return {countInputs(b, node, x.dim(0), x.dim(1), isBinary)};
  return {squeeze(b, countInputs(b, node, 1, product(x.getShape()), isBinary),
                  Dim(0))};
}

/// Values outside the range count for the first or the last bin.
static Tensors lowerHistogram(Emitter &b, Node &node) {
  Tensor x = node.input(0);
  Scalars range = toScalars(b, requireShape(b, node.input(1), Dim(2)));
  Dim bins = getDimInput(b, node, 2);
  if (b.hasFailed())
    return {};
  b.require((range[0] < range[1]) & (bins > 0), "the histogram has no bins");
  Type f64 = b.getF64Type();
  Scalar step = (convert(b, range[1], f64) - convert(b, range[0], f64)) /
                convert(b, bins, f64);
  Shape row = {1, product(x.getShape())};
  Tensor numbers = elementwise(b, reshape(b, x, row), [&](ArrayRef<Scalar> e) {
    b.require(e[0] == e[0], "a value to count is NaN");
    Scalar place = convert(b, max(e[0], range[0]) - range[0], f64) / step;
    return convert(b, min(toIndex(b, place), bins - 1), b.getI64Type());
  });
  Tensor ones = fill(b, row, b.scalar(1, getResultElementType(b, node)));
  return {squeeze(b, countRows(b, numbers, ones, bins, false), Dim(0))};
}

/// A tie is in the top, and nothing is if a prediction is not finite.
static Tensors lowerInTopK(Emitter &b, Node &node) {
  Tensor x = node.input(0);
  b.require(x.getRank() == 2, "expected a matrix of predictions");
  Tensor targets = requireShape(b, node.input(1), x.dim(0));
  Dim k = node.has(2) ? getDimInput(b, node, 2) : Dim(node.getInt("k"));
  Dim classes = x.dim(1);
  LoopNest nest(b);
  AffineExpr row = nest.parallel(x.dim(0)), column = nest.reduction(classes);
  nest.read(x, {row, column});
  nest.read(targets, row);
  nest.capture(x);
  Type i64 = b.getI64Type();
  Tensors found = nest.reduce(
      {b.scalar(0, i64), b.scalar(true, b.getI1Type())},
      [&](const LoopNest::Point &p) -> Scalars {
        Dim target = clamp(toIndex(b, p.inputs[1]), 0, classes - 1);
        Scalar own = extract(b, x, {p.index(row), target});
        return {p.accumulators[0] + convert(b, p.inputs[0] > own, i64),
                p.accumulators[1] & isFinite(p.inputs[0])};
      });
  if (b.hasFailed())
    return {};
  return {
      elementwise(b, {found[0], found[1], targets}, [&](ArrayRef<Scalar> e) {
        Dim target = toIndex(b, e[2]);
        return (toIndex(b, e[0]) < k) & e[1] & (target >= 0) &
               (target < classes);
      })};
}

/// The elements of `x` that `y` lacks, and their positions.
static Tensors lowerListDiff(Emitter &b, Node &node) {
  Tensor x = node.input(0), y = node.input(1);
  b.require(x.getRank() == 1 && y.getRank() == 1, "expected two lists");
  LoopNest nest(b);
  AffineExpr i = nest.parallel(x.dim(0)), j = nest.reduction(y.dim(0));
  nest.read(x, i);
  nest.read(y, j);
  Tensors isNew = nest.reduce(
      b.scalar(true, b.getI1Type()), [](const LoopNest::Point &p) -> Scalars {
        return {p.accumulators[0] & (p.inputs[0] != p.inputs[1])};
      });
  Tensor places = squeeze(b, findNonZero(b, isNew.front()), Dim(1));
  return {gather(b, x, Selection::slices(b, x, places, 0), Bounds::Clamp),
          convert(b, places, getResultElementType(b, node, 1))};
}

void addCountingOperators(FrontEnd &frontEnd) {
  frontEnd.addOperators({
      {"tf.Bincount", lowerBincount},
      {"tf.Bucketize", lowerBucketize},
      {"tf.DenseBincount", lowerDenseBincount},
      {"tf.HistogramFixedWidth", lowerHistogram},
      {"tf.InTopK", lowerInTopK},
      {"tf.InTopKV2", lowerInTopK},
      {"tf.ListDiff", lowerListDiff},
      {"tf.LowerBound", search(isBelow)},
      {"tf.UpperBound", search(isNotAbove)},
  });
}

} // namespace mlird::tf
