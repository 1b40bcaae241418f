//===- Tridiagonal.cpp - The implicit QL iteration ------------------------===//

#include "passes/lowering/Algebra/Rotations.h"

#include <cmath>

using namespace mlir;

namespace mlird::lowering {

/// On average an eigenvalue takes fewer than two.
static constexpr int64_t sweepsPerValue = 30;

/// The matrix has had its `Scaling`. The second term drops a coupling so far
/// below the largest element that a sweep's bulge would underflow at it.
static Scalar isNegligible(const Band &band, Dim i) {
  Type type = band.diagonal.getElementType();
  double error = getRoundingError(type);
  Scalar coupling = band.beside(i);
  return coupling * coupling <=
         abs(band.diagonal(i)) * (error * error) * abs(band.diagonal(i + 1)) +
             std::sqrt(getLeastNormal(type));
}

/// Diagonalizes the 2 by 2 block at `i`. The value that is larger in size comes
/// first, and the other is found from the determinant, which cancels less.
static void solvePair(Routine &r, const Band &band, const Array &vectors,
                      Dim i) {
  Scalar top = band.diagonal(i), bottom = band.diagonal(i + 1);
  Scalar coupling = band.beside(i), twice = coupling * 2;
  Scalar sum = top + bottom, gap = top - bottom;
  Scalar root = abs(makeRotation(gap, twice).second);
  Scalar larger = (sum + select(sum < 0, -root, root)) * 0.5;
  Scalar topLeads = abs(top) > abs(bottom);
  band.diagonal(i) = larger;
  band.diagonal(i + 1) =
      select(topLeads, top, bottom) / larger * select(topLeads, bottom, top) -
      coupling / larger * coupling;

  // (-twice, pole) is an eigenvector, and no digits cancel in it.
  Scalar pole = gap + select(gap < 0, -root, root);
  Scalar isFlipped = select(abs(pole) > abs(twice), pole, -twice) < 0;
  Scalar length = abs(makeRotation(pole, twice).second);
  length = select(isFlipped, -length, length);
  Scalar x = -twice / length, y = pole / length;
  Scalar isOfLarger = (sum < 0) ^ (gap < 0);
  rotateRows(r, vectors, i, i + 1,
             {select(isOfLarger, x, -y), select(isOfLarger, y, x)});
}

/// Chases a bulge from `end` back to `start`, with Wilkinson's shift for the
/// value at `start`.
static void sweep(Routine &r, const BandWalk &walk, const Array &vectors,
                  Dim start, Dim end) {
  Type type = vectors.getElementType();
  Scalar corner = walk.diagonal(start), coupling = walk.beside(start);
  Scalar slope = (walk.diagonal(start + 1) - corner) / (coupling * 2);
  Scalar root = makeRotation(slope, r.b.scalar(1, type)).second;
  Place lead =
      r.variable(walk.diagonal(end) - corner + coupling / (slope + root));
  Place cosine = r.variable(1, type), sine = r.variable(1, type);
  Place moved = r.variable(0, type);
  r.loopDown(start, end, [&](Dim t) {
    Scalar next = walk.beside(t), kept = cosine * next;
    auto [rotation, length] = makeRotation(lead, sine * next);
    // The first length belongs nowhere, and the next step overwrites it.
    walk.beside(min(t + 1, end - 1)) = length;
    cosine = rotation.cosine;
    sine = rotation.sine;
    Scalar rest = walk.diagonal(t + 1) - moved;
    Scalar mixed = (walk.diagonal(t) - rest) * sine + cosine * 2 * kept;
    moved = sine * mixed;
    walk.diagonal(t + 1) = rest + moved;
    lead = cosine * mixed - kept;
    rotateRows(r, vectors, walk.at(t + 1), walk.at(t), rotation);
  });
  walk.diagonal(start) = walk.diagonal(start) - moved;
  walk.beside(start) = lead;
}

/// Works through the block [first, last] from its smaller end.
static void diagonalizeBlock(Routine &r, const Band &band, const Array &vectors,
                             Dim first, Dim last, const Place &budget) {
  BandWalk walk(band, first, last,
                abs(band.diagonal(last)) < abs(band.diagonal(first)));
  Dim count = last - first;
  Place start = r.variable(0);
  auto advance = [&] {
    Dim end = r.findFirst(start, count, [&](Dim t) {
      return isNegligible(band, walk.between(t));
    });
    r.when(end < count, [&] { walk.beside(end) = 0; });
    auto iterate = [&] {
      sweep(r, walk, vectors, start, end);
      budget = budget - 1;
    };
    r.when(end > start + 1, iterate, [&] {
      r.when(end > start,
             [&] { solvePair(r, band, vectors, walk.between(start)); });
      start = end + 1;
    });
  };
  r.loopWhile([&] { return (start < count) & (budget >= 0); }, advance);
}

Scalar diagonalizeTridiagonal(Routine &r, const Band &band,
                              const Array &vectors, Scalar isFinite) {
  Dim n = band.diagonal.dim(0);
  setIdentity(r, vectors);
  Place budget = r.variable(select(isFinite, n * sweepsPerValue, -1));
  Place first = r.variable(0);
  r.loopWhile([&] { return (first < n) & (budget >= 0); },
              [&] {
                Dim last = r.findFirst(
                    first, n - 1, [&](Dim i) { return isNegligible(band, i); });
                diagonalizeBlock(r, band, vectors, first, last, budget);
                first = last + 1;
              });
  sortValues(r, band.diagonal, vectors, /*isDescending=*/false);
  return budget >= 0;
}

} // namespace mlird::lowering
