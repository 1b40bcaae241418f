//===- Diagonals.cpp - The diagonals of matrices --------------------------===//

#include "passes/lowering/Builders/Diagonals.h"

#include "passes/lowering/Builders/LoopNest.h"
#include "passes/lowering/Builders/Shapes.h"
#include "passes/lowering/Core/Checks.h"
#include "passes/lowering/Core/ScalarFunctions.h"

using namespace mlir;

namespace mlird::lowering {

/// The length of the longest of the diagonals from `low` to `high`.
static Dim getLength(const Tensor &matrices, Dim low, Dim high) {
  return min(matrices.dim(-2) + min(high, 0), matrices.dim(-1) - max(low, 0));
}

/// The shape in which `band` is stored.
static Shape getBandShape(Emitter &b, const Tensor &matrices, Band band) {
  if (!b.require(matrices.getRank() >= 2, "expected rank 2 or more") ||
      !b.require(band.low <= band.high && llvm::isInt<32>(band.low) &&
                     llvm::isInt<32>(band.high),
                 "there are no diagonals from {0} to {1}", band.low, band.high))
    return {};
  for (int64_t k : {band.low, band.high})
    requireShowing(b, Scalar(k == 0) | (getLength(matrices, k, k) > 0),
                   "matrices of the shape {0} have no diagonal {1}",
                   {matrices.getShape(), k});
  Shape shape(ArrayRef(matrices.getShape()).drop_back(2));
  if (band.low != band.high)
    shape.push_back(band.high - band.low + 1);
  shape.push_back(getLength(matrices, band.low, band.high));
  return shape;
}

/// How much padding comes before diagonal `k`.
static Dim getLead(const Tensor &matrices, Band band, Dim k) {
  Dim padding =
      getLength(matrices, band.low, band.high) - getLength(matrices, k, k);
  return select(k > 0, band.padsUpperFirst ? padding : 0,
                band.padsLowerFirst ? padding : 0);
}

Tensor getDiagonals(Emitter &b, const Tensor &matrices, Band band,
                    Scalar padding) {
  Shape shape = getBandShape(b, matrices, band);
  if (b.hasFailed())
    return b.placeholder();
  return generate(b, shape, matrices, [&](ArrayRef<Dim> position) {
    Shape source(position.take_front(matrices.getRank() - 2));
    Dim k = band.high, step = position.back();
    Scalar isInside = true;
    if (band.low != band.high) {
      k = k - position[source.size()];
      step = step - getLead(matrices, band, k);
      isInside = (step >= 0) & (step < getLength(matrices, k, k));
    }
    source.push_back(select(isInside, step + max(-k, 0), 0));
    source.push_back(select(isInside, step + max(k, 0), 0));
    return select(isInside, extract(b, matrices, source), padding);
  });
}

Tensor setDiagonals(Emitter &b, const Tensor &matrices, const Tensor &given,
                    Band band) {
  Tensor diagonals = requireShape(b, given, getBandShape(b, matrices, band));
  if (b.hasFailed())
    return b.placeholder();
  auto choose = [&](ArrayRef<Dim> position) {
    Shape source(position.drop_back(2));
    Dim row = position[source.size()], column = position.back();
    Dim k = column - row, step = min(row, column);
    Scalar isInside = (k >= band.low) & (k <= band.high);
    if (band.low != band.high) {
      source.push_back(select(isInside, band.high - k, 0));
      step = step + getLead(matrices, band, k);
    }
    source.push_back(select(isInside, step, 0));
    return select(isInside, extract(b, diagonals, source),
                  extract(b, matrices, position));
  };
  return generate(b, matrices.getShape(), {matrices, diagonals}, choose);
}

Tensor makeDiagonals(Emitter &b, const Tensor &diagonals) {
  Shape shape = diagonals.getShape();
  shape.push_back(diagonals.dim(-1));
  return setDiagonals(
      b, fill(b, shape, b.scalar(0, diagonals.getElementType())), diagonals);
}

} // namespace mlird::lowering
