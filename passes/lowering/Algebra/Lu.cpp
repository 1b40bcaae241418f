//===- Lu.cpp - Elimination with partial pivoting -------------------------===//

#include "passes/lowering/Algebra/Algebra.h"
#include "passes/lowering/Algebra/Rows.h"
#include "passes/lowering/Builders/Elementwise.h"
#include "passes/lowering/Builders/LoopNest.h"
#include "passes/lowering/Builders/Shapes.h"

using namespace mlir;

namespace mlird::lowering {

/// The first position from `from` on with the largest element, or with a NaN.
static Dim findPivot(Routine &r, const Array &column, Dim from,
                     PivotSize pivotSize) {
  Place best = r.variable(from);
  Place largest = r.variable(0, getRealType(column.getElementType()));
  r.loop(from, column.dim(0), [&](Dim i) {
    Scalar z = column(i);
    Scalar size = pivotSize == PivotSize::Modulus
                      ? abs(z)
                      : abs(realPart(z)) + abs(imaginaryPart(z));
    Scalar wins = (size > largest) | isNaN(size);
    best = select(wins, i, best);
    largest = select(wins, size, largest);
  });
  return best;
}

/// Factors `a` in place, and gives `info`.
static Dim eliminate(Routine &r, const Array &a, const Array &swaps,
                     const Array &order, PivotSize pivotSize) {
  Dim m = a.dim(0), n = a.dim(1);
  Type i32 = r.b.getI32Type();
  Place info = r.variable(0);
  r.loop(0, m, [&](Dim i) { order(i) = convert(r.b, i, i32); });
  r.loop(0, min(m, n), [&](Dim k) {
    Dim top = findPivot(r, a.column(k), k, pivotSize);
    swaps(k) = convert(r.b, top, i32);
    Scalar displaced = order(k);
    order(k) = order(top);
    order(top) = displaced;
    swapRows(r, a, k, top);
    Scalar pivot = a(k, k), isZero = pivot == 0;
    info = select((info == 0) & isZero, k + 1, info);
    // Below a zero pivot there are only zeros.
    Scalar divisor = select(isZero, 1, pivot);
    r.loop(k + 1, m, [&](Dim i) {
      Scalar factor = a(i, k) / divisor;
      a(i, k) = factor;
      subtractMultiple(r, a[i], a[k], factor, {k + 1, n});
    });
  });
  return info;
}

Lu factorLu(Emitter &b, const Tensor &x, PivotSize pivotSize) {
  requireMatrices(b, x);
  Type type = x.getElementType(), i32 = b.getI32Type();
  bool addsParts =
      kindOf(type) == NumberKind::Complex && pivotSize == PivotSize::SumOfParts;
  auto body = [&](Routine &r, ArrayRef<Array> in, ArrayRef<Array> out) {
    r.loop(0, in[0].dim(0), [&](Dim entry) {
      copyMatrix(r, out[0][entry], in[0][entry]);
      Dim info = eliminate(r, out[0][entry], out[1][entry], out[2][entry],
                           addsParts ? pivotSize : PivotSize::Modulus);
      out[3](entry) = convert(r.b, info, i32);
    });
  };
  Dim m = x.dim(-2), n = x.dim(-1);
  Tensors results = callRoutine(
      b, addsParts ? "lu_by_parts" : "lu", x,
      {{{m, n}, type}, {{min(m, n)}, i32}, {{m}, i32}, {{}, i32}}, body);
  return {results[0], results[1], results[2], results[3]};
}

Tensor solveWithLu(Emitter &b, const Lu &lu, const Tensor &rhs) {
  if (!requireSquareMatrices(b, lu.factors) || !requireMatrices(b, rhs))
    return b.placeholder();
  Shape shape = getBatchShape(lu.factors, {lu.factors.dim(-1), rhs.dim(-1)});
  Tensor given = requireShape(b, rhs, shape);
  Tensor x = generate(b, shape, {given, lu.order}, [&](ArrayRef<Dim> at) {
    Shape from(at);
    from[at.size() - 2] =
        convert(b, extract(b, lu.order, at.drop_back()), b.getIndexType());
    return extract(b, given, from);
  });
  x = solveTriangular(b, lu.factors, x,
                      {.triangle = Triangle::Lower, .hasUnitDiagonal = true});
  return solveTriangular(b, lu.factors, x, {.triangle = Triangle::Upper});
}

/// f64, or its complex type if `x` has one.
static Type getDoubleType(Emitter &b, const Tensor &x) {
  if (isa<ComplexType>(x.getElementType()))
    return ComplexType::get(b.getF64Type());
  return b.getF64Type();
}

/// Reduces the factors of each determinant: the pivots, in double precision,
/// each negated if it took a swap.
static Tensors
reducePivots(Emitter &b, const Tensor &x, ArrayRef<Scalar> initial,
             function_ref<Scalars(ArrayRef<Scalar>, Scalar)> combine) {
  Lu lu = factorLu(b, convert(b, x, getDoubleType(b, x)));
  LoopNest nest(b);
  SmallVector<AffineExpr> position = nest.parallel(getBatchShape(x));
  position.push_back(nest.reduction(lu.swaps.dim(-1)));
  nest.read(lu.swaps, position);
  nest.capture(lu.factors);
  return nest.reduce(initial, [&](const LoopNest::Point &p) {
    Shape at = p.indices(position);
    Dim k = at.back();
    at.push_back(k);
    Scalar pivot = extract(b, lu.factors, at);
    Scalar stays = convert(b, p.inputs[0], b.getIndexType()) == k;
    return combine(p.accumulators, select(stays, pivot, -pivot));
  });
}

Tensor determinant(Emitter &b, const Tensor &x) {
  if (!requireSquareMatrices(b, x))
    return b.placeholder();
  Tensors products =
      reducePivots(b, x, b.scalar(1, getDoubleType(b, x)),
                   [](ArrayRef<Scalar> sofar, Scalar pivot) -> Scalars {
                     return {sofar[0] * pivot};
                   });
  return convert(b, products[0], x.getElementType());
}

LogDeterminant logDeterminant(Emitter &b, const Tensor &x) {
  if (!requireSquareMatrices(b, x))
    return {b.placeholder(), b.placeholder()};
  Tensors totals = reducePivots(
      b, x, {b.scalar(1, getDoubleType(b, x)), b.scalar(0, b.getF64Type())},
      [](ArrayRef<Scalar> sofar, Scalar pivot) -> Scalars {
        Scalar size = abs(pivot);
        return {select(size == 0, 0, sofar[0] * divideParts(pivot, size)),
                sofar[1] + log(size)};
      });
  return {convert(b, totals[0], x.getElementType()),
          convert(b, totals[1], x.getElementType())};
}

} // namespace mlird::lowering
