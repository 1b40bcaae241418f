//===- Bidiagonal.cpp - The QR iteration for singular values --------------===//
//
// After Demmel and Kahan, "Accurate singular values of bidiagonal matrices".
//
//===----------------------------------------------------------------------===//

#include "passes/lowering/Algebra/Rotations.h"

#include <cmath>

using namespace mlir;

namespace mlird::lowering {
namespace {

/// The decomposition of an upper triangular 2 by 2 matrix. The values have
/// signs.
struct PairSvd {
  Scalar larger, smaller;
  Rotation left, right;
};

/// One pass over `count` couplings. Going upward transposes the problem, so
/// the two sets of vectors change places.
struct Sweep {
  Scalar chooseShift(Scalar least, Scalar largest) const;
  void runUnshifted() const;
  void runShifted(Scalar shift) const;
  void rotate(Dim t, Rotation ofColumns, Rotation ofRows) const {
    rotateRows(r, right, walk.at(t), walk.at(t + 1), ofColumns);
    rotateRows(r, left, walk.at(t), walk.at(t + 1), ofRows);
  }

  Routine &r;
  const BandWalk &walk;
  Dim count;
  Array left, right;
};

} // namespace

/// The iteration gives up after this many times n * n steps of sweeps.
static constexpr int64_t stepsPerElement = 6;

/// The relative accuracy of the values.
static double getTolerance(Type type) {
  double error = getRoundingError(type);
  return std::clamp(std::pow(error, -0.125), 10.0, 100.0) * error;
}

static Rotation select(Scalar condition, Rotation ifTrue, Rotation ifFalse) {
  return {select(condition, ifTrue.cosine, ifFalse.cosine),
          select(condition, ifTrue.sine, ifFalse.sine)};
}

/// For [[top, coupling], [0, bottom]], whose coupling is not zero.
static PairSvd decomposePair(Scalar top, Scalar coupling, Scalar bottom,
                             Type type) {
  Scalar isSwapped = abs(bottom) > abs(top);
  Scalar big = select(isSwapped, bottom, top);
  Scalar small = select(isSwapped, top, bottom);
  // All in units of `big`.
  Scalar gap = (abs(big) - abs(small)) / abs(big), sum = 2 - gap;
  Scalar slope = coupling / big;
  Scalar outer = sqrt(sum * sum + slope * slope);
  Scalar inner = select(gap == 0, abs(slope), sqrt(gap * gap + slope * slope));
  Scalar growth = (outer + inner) * 0.5;
  // The slope may have underflowed.
  Scalar ratio = select(gap == 0, copySign(1, slope), slope / (inner + gap));
  Scalar tangent = (slope / (outer + sum) + ratio) * (1 + growth) * 0.5;
  Scalar secant = sqrt(tangent * tangent + 1);
  Rotation right = {1 / secant, tangent / secant};
  Rotation left = {(right.cosine + right.sine * slope) / growth,
                   small / big * right.sine / growth};

  Scalar isSteep = abs(big / coupling) < getRoundingError(type);
  left = select(isSteep, Rotation{1, small / coupling}, left);
  right = select(isSteep, Rotation{big / coupling, 1}, right);
  return {select(isSteep, coupling, big * growth),
          select(isSteep, big / coupling * small, small / growth),
          select(isSwapped, Rotation{right.sine, right.cosine}, left),
          select(isSwapped, Rotation{left.sine, left.cosine}, right)};
}

/// The next term of a recurrence whose least term is near the least value.
static Scalar continueBound(Scalar bound, Scalar coupling, Scalar next) {
  return select(bound == 0, 0, abs(next) * (bound / (bound + abs(coupling))));
}

/// The smaller value of the last 2 by 2 block, or zero if subtracting that
/// would cost the least value its accuracy, or change nothing.
Scalar Sweep::chooseShift(Scalar least, Scalar largest) const {
  Type type = left.getElementType();
  double error = getRoundingError(type), tolerance = getTolerance(type);
  Scalar shift =
      abs(decomposePair(walk.diagonal(count - 1), walk.beside(count - 1),
                        walk.diagonal(count), type)
              .smaller);
  Scalar share = shift / walk.diagonal(0);
  Scalar isHarmful =
      convert(r.b, left.dim(0), type) * tolerance * (least / largest) <=
      std::max(error, tolerance / 100);
  return select(isHarmful | (share * share < error), 0, shift);
}

void Sweep::runUnshifted() const {
  Type type = left.getElementType();
  Place columnCosine = r.variable(1, type);
  Place rowCosine = r.variable(1, type), rowSine = r.variable(0, type);
  r.loop(0, count, [&](Dim t) {
    auto [ofColumns, length] =
        makeRotation(walk.diagonal(t) * columnCosine, walk.beside(t));
    // What the first step writes here, the second overwrites.
    walk.beside(max(t - 1, 0)) = rowSine * length;
    auto [ofRows, value] =
        makeRotation(rowCosine * length, walk.diagonal(t + 1) * ofColumns.sine);
    walk.diagonal(t) = value;
    columnCosine = ofColumns.cosine;
    rowCosine = ofRows.cosine;
    rowSine = ofRows.sine;
    rotate(t, ofColumns, ofRows);
  });
  Scalar rest = walk.diagonal(count) * columnCosine;
  walk.diagonal(count) = rest * rowCosine;
  walk.beside(count - 1) = rest * rowSine;
}

void Sweep::runShifted(Scalar shift) const {
  Scalar corner = walk.diagonal(0);
  Place lead = r.variable((abs(corner) - shift) *
                          (copySign(1, corner) + shift / corner));
  Place bulge = r.variable(walk.beside(0));
  Place coupling = r.variable(walk.beside(0));
  r.loop(0, count, [&](Dim t) {
    auto [ofColumns, length] = makeRotation(lead, bulge);
    // What the first step writes here, the second overwrites.
    walk.beside(max(t - 1, 0)) = length;
    auto [upperLeft, upperRight] = ofColumns.apply(walk.diagonal(t), coupling);
    Scalar next = walk.diagonal(t + 1);
    auto [ofRows, value] = makeRotation(upperLeft, ofColumns.sine * next);
    walk.diagonal(t) = value;
    auto [above, below] = ofRows.apply(upperRight, ofColumns.cosine * next);
    lead = above;
    walk.diagonal(t + 1) = below;
    Scalar following = walk.beside(min(t + 1, count - 1));
    bulge = ofRows.sine * following;
    coupling = ofRows.cosine * following;
    rotate(t, ofColumns, ofRows);
  });
  walk.beside(count - 1) = lead;
}

/// Clears a coupling of the block that is too small to change any value by
/// more than the tolerance, or else sweeps it. Gives whether it swept.
static Scalar improveBlock(Routine &r, const Band &band, const Array &vectors,
                           Dim first, Dim last, Scalar isUpward) {
  double tolerance = getTolerance(vectors.getElementType());
  BandWalk walk(band, first, last, isUpward);
  Dim count = last - first;
  Scalar corner = abs(walk.diagonal(0));
  Place bound = r.variable(corner);
  Place least = r.variable(corner), largest = r.variable(corner);
  Place split = r.variable(select(abs(walk.beside(count - 1)) <=
                                      abs(walk.diagonal(count)) * tolerance,
                                  count - 1, count));
  r.loop(0, count, [&](Dim t) {
    Scalar coupling = abs(walk.beside(t)), next = abs(walk.diagonal(t + 1));
    split =
        select((split == count) & (coupling <= bound * tolerance), t, split);
    bound = continueBound(bound, coupling, next);
    least = min(least, bound);
    largest = max(largest, max(coupling, next));
  });
  auto run = [&] {
    Sweep sweep{r, walk, count, vectors[select(isUpward, 1, 0)],
                vectors[select(isUpward, 0, 1)]};
    Scalar shift = sweep.chooseShift(least, largest);
    r.when(
        shift == 0, [&] { sweep.runUnshifted(); },
        [&] { sweep.runShifted(shift); });
  };
  r.when(split == count, run, [&] { walk.beside(split) = 0; });
  return split == count;
}

static void solvePair(Routine &r, const Band &band, const Array &vectors,
                      Dim i) {
  PairSvd pair = decomposePair(band.diagonal(i), band.beside(i),
                               band.diagonal(i + 1), vectors.getElementType());
  band.diagonal(i) = pair.larger;
  band.diagonal(i + 1) = pair.smaller;
  rotateRows(r, vectors[0], i, i + 1, pair.left);
  rotateRows(r, vectors[1], i, i + 1, pair.right);
}

/// The size below which a coupling counts as zero wherever it is.
static Scalar findThreshold(Routine &r, const Band &band) {
  Type type = band.diagonal.getElementType();
  Dim n = band.diagonal.dim(0);
  Place bound = r.variable(1, type);
  Place least = r.variable(highest(r.b, type));
  Place coupling = r.variable(0, type);
  r.loop(0, n, [&](Dim i) {
    bound = continueBound(bound, coupling, band.diagonal(i));
    least = min(least, bound);
    r.when(i + 1 < n, [&] { coupling = band.beside(i); });
  });
  Scalar size = convert(r.b, n, type);
  return max(least / sqrt(size) * getTolerance(type),
             size * size * (stepsPerElement * getLeastNormal(type)));
}

/// Works on the last block that is not diagonal, until there is none.
static Scalar iterate(Routine &r, const Band &band, const Array &vectors,
                      Scalar isFinite) {
  Dim n = band.diagonal.dim(0);
  Scalar threshold = findThreshold(r, band);
  Place budget = r.variable(select(isFinite, n * n * stepsPerElement, -1));
  Place last = r.variable(n - 1), sweptFrom = r.variable(n);
  Place isUpward = r.variable(false, r.b.getI1Type());
  auto advance = [&] {
    Dim count = r.findFirst(0, last, [&](Dim t) {
      return abs(band.beside(last - 1 - t)) <= threshold;
    });
    Dim first = last - count;
    auto improve = [&] {
      // A block is swept toward its smaller end, and its parts likewise.
      isUpward = select(last < sweptFrom,
                        abs(band.diagonal(first)) < abs(band.diagonal(last)),
                        isUpward);
      Scalar hasSwept = improveBlock(r, band, vectors, first, last, isUpward);
      sweptFrom = select(hasSwept, first, sweptFrom);
      budget = budget - select(hasSwept, count, 0);
    };
    r.when(count > 1, improve, [&] {
      r.when(count == 1, [&] { solvePair(r, band, vectors, first); });
      last = first - 1;
    });
  };
  r.loopWhile([&] { return (last > 0) & (budget >= 0); }, advance);
  return budget >= 0;
}

Scalar diagonalizeBidiagonal(Routine &r, const Band &band, Scalar isLower,
                             const Array &vectors, Scalar isFinite) {
  const Array &values = band.diagonal;
  Dim n = values.dim(0);
  r.loop(0, 2, [&](Dim side) { setIdentity(r, vectors[side]); });
  // Rotations of its rows make a lower bidiagonal matrix an upper one.
  r.loop(0, select(isLower, n - 1, 0), [&](Dim i) {
    auto [rotation, length] = makeRotation(values(i), band.beside(i));
    values(i) = length;
    band.beside(i) = rotation.sine * values(i + 1);
    values(i + 1) = rotation.cosine * values(i + 1);
    rotateRows(r, vectors[0], i, i + 1, rotation);
  });
  Scalar hasConverged = iterate(r, band, vectors, isFinite);

  // LAPACK moves a sign into the right vector, unless there is only one.
  Array signs = vectors[select(n == 1, 0, 1)];
  r.loop(0, n, [&](Dim i) {
    r.loop(0, select(values(i) < 0, signs.dim(1), 0),
           [&](Dim j) { signs(i, j) = -signs(i, j); });
    values(i) = abs(values(i));
  });
  sortValues(r, values, {vectors[0], vectors[1]}, /*isDescending=*/true);
  return hasConverged;
}

} // namespace mlird::lowering
