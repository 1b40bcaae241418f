//===- Rotations.h - Diagonalizing by plane rotations -----------*- C++ -*-===//
//
// The iterations behind eigenvalues and singular values, on real matrices with
// two distinct diagonals. They choose their directions, shifts and signs as
// LAPACK's steqr and bdsqr do, so the vectors come out with the same signs.
//
//===----------------------------------------------------------------------===//

#ifndef MLIRD_PASSES_LOWERING_ALGEBRA_ROTATIONS_H
#define MLIRD_PASSES_LOWERING_ALGEBRA_ROTATIONS_H

#include "passes/lowering/Algebra/Rows.h"

namespace mlird::lowering {

/// Element i of `beside` couples the elements i and i + 1 of `diagonal`.
struct Band {
  Array diagonal, beside;
};

/// A stretch of a band, numbered from either end. One piece of code then serves
/// both directions of an iteration.
class BandWalk {
public:
  BandWalk(const Band &band, Dim first, Dim last, Scalar isUpward)
      : band(band), origin(select(isUpward, last, first)),
        step(select(isUpward, -1, 1)), lag(select(isUpward, 1, 0)) {}

  Dim at(Dim t) const { return origin + step * t; }
  /// The lesser of `at(t)` and `at(t + 1)`.
  Dim between(Dim t) const { return at(t) - lag; }
  Place diagonal(Dim t) const { return band.diagonal(at(t)); }
  Place beside(Dim t) const { return band.beside(between(t)); }

private:
  const Band &band;
  Dim origin, step, lag;
};

struct Rotation {
  /// The new `x` and `y`.
  std::pair<Scalar, Scalar> apply(Scalar x, Scalar y) const {
    return {cosine * x + sine * y, cosine * y - sine * x};
  }

  Scalar cosine, sine;
};

/// The rotation that takes (x, y) to (length, 0), and that length. The cosine
/// is not negative.
std::pair<Rotation, Scalar> makeRotation(Scalar x, Scalar y);

void rotateRows(Routine &r, const Array &matrix, Dim p, Dim q,
                Rotation rotation);

/// Sorts `values`, and with them the rows of each matrix in `vectors`.
void sortValues(Routine &r, const Array &values, llvm::ArrayRef<Array> vectors,
                bool isDescending);

/// Leaves the eigenvalues of a symmetric tridiagonal matrix on its diagonal,
/// and its eigenvectors in the rows of `vectors`, which may have no columns.
/// Gives whether that worked, which it does not try unless `isFinite`.
Scalar diagonalizeTridiagonal(Routine &r, const Band &band,
                              const Array &vectors, Scalar isFinite);

/// The same for the singular values of a bidiagonal matrix. `vectors[0]` gets
/// the left vectors, and `vectors[1]` the right ones.
Scalar diagonalizeBidiagonal(Routine &r, const Band &band, Scalar isLower,
                             const Array &vectors, Scalar isFinite);

} // namespace mlird::lowering

#endif // MLIRD_PASSES_LOWERING_ALGEBRA_ROTATIONS_H
