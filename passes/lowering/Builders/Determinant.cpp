//===- Determinant.cpp - Determinants by elimination ----------------------===//

#include "passes/lowering/Builders/Determinant.h"

#include "passes/lowering/Builders/Elementwise.h"
#include "passes/lowering/Builders/LoopNest.h"
#include "passes/lowering/Builders/Shapes.h"
#include "passes/lowering/Builders/Updates.h"
#include "passes/lowering/Core/Checks.h"
#include "passes/lowering/Core/ScalarFunctions.h"

using namespace mlir;

namespace mlird::lowering {

/// For each matrix, the row from `k` on whose element in column `k` is largest.
static Tensor findPivots(Emitter &b, const Tensor &matrices, Dim k) {
  Type i64 = b.getI64Type();
  LoopNest nest(b);
  AffineExpr matrix = nest.parallel(matrices.dim(0));
  AffineExpr row = nest.reduction(matrices.dim(1));
  nest.capture(matrices);
  auto body = [&](const LoopNest::Point &p) -> Scalars {
    Dim i = p.index(row);
    Scalar size = abs(extract(b, matrices, {p.index(matrix), i, k}));
    Scalar wins = (i >= k) & ((size > p.accumulators[0]) | isNaN(size));
    return {select(wins, size, p.accumulators[0]),
            select(wins, convert(b, i, i64), p.accumulators[1])};
  };
  return nest.reduce({b.scalar(-1, b.getF64Type()), b.scalar(0, i64)}, body)[1];
}

/// Swaps each pivot into row `k`, multiplies the determinant by it, and clears
/// the column below. Rows up to `k` are not read again.
static Tensors eliminate(Emitter &b, const Tensor &matrices,
                         const Tensor &products, Dim k) {
  Tensor pivots = findPivots(b, matrices, k);
  auto getPivotRow = [&](Dim matrix) {
    return convert(b, extract(b, pivots, matrix), b.getIndexType());
  };
  auto reduceRow = [&](ArrayRef<Dim> at) {
    auto get = [&](Dim i, Dim j) {
      return extract(b, matrices, {at[0], i, j});
    };
    Dim top = getPivotRow(at[0]), row = select(at[1] == top, k, at[1]);
    Scalar pivot = get(top, k);
    Scalar factor = select(pivot == 0, 0, get(row, k) / pivot);
    return get(row, at[2]) - factor * get(top, at[2]);
  };
  auto multiply = [&](ArrayRef<Dim> at) {
    Dim top = getPivotRow(at[0]);
    Scalar pivot = extract(b, matrices, {at[0], top, k});
    return extract(b, products, at) * select(top == k, pivot, -pivot);
  };
  return {
      generate(b, matrices.getShape(), {matrices, pivots}, reduceRow),
      generate(b, products.getShape(), {matrices, pivots, products}, multiply)};
}

Tensor determinant(Emitter &b, const Tensor &x) {
  if (!b.require(x.getRank() >= 2 &&
                     kindOf(x.getElementType()) == NumberKind::Float,
                 "expected matrices of floats"))
    return b.placeholder();
  Dim size = x.dim(-1);
  requireShowing(b, x.dim(-2) == size, "the matrices {0} are not square",
                 {x.getShape()});
  ArrayRef<Dim> batch = ArrayRef(x.getShape()).drop_back(2);
  Dim count = product(batch);
  Type f64 = b.getF64Type();
  Tensors state = {reshape(b, convert(b, x, f64), {count, size, size}),
                   fill(b, count, b.scalar(1, f64))};
  state =
      iterate(b, size, state, {}, [&](ArrayRef<Dim> k, ArrayRef<Tensor> now) {
        return eliminate(b, now[0], now[1], k[0]);
      });
  return reshape(b, convert(b, state[1], x.getElementType()), batch);
}

} // namespace mlird::lowering
