//===- Rotations.cpp - Plane rotations ------------------------------------===//

#include "passes/lowering/Algebra/Rotations.h"

using namespace mlir;

namespace mlird::lowering {

std::pair<Rotation, Scalar> makeRotation(Scalar x, Scalar y) {
  Scalar sizeOfX = abs(x), sizeOfY = abs(y), isDone = y == 0;
  Scaling scaling(select(sizeOfX > sizeOfY, sizeOfX, sizeOfY));
  Scalar p = scaling.apply(x), q = scaling.apply(y);
  Scalar length = sqrt(p * p + q * q);
  length = select(x < 0, -length, length);
  return {{select(isDone, 1, p / length), select(isDone, 0, q / length)},
          scaling.undo(length)};
}

void rotateRows(Routine &r, const Array &matrix, Dim p, Dim q,
                Rotation rotation) {
  r.loop(0, matrix.dim(1), [&](Dim j) {
    auto [x, y] = rotation.apply(matrix(p, j), matrix(q, j));
    matrix(p, j) = x;
    matrix(q, j) = y;
  });
}

/// A selection sort, which moves each row at most once to its place.
void sortValues(Routine &r, const Array &values, ArrayRef<Array> vectors,
                bool isDescending) {
  Dim n = values.dim(0);
  auto at = [&](Dim t) { return isDescending ? n - 1 - t : t; };
  r.loop(0, n - 1, [&](Dim t) {
    Dim target = at(t);
    Place best = r.variable(target), least = r.variable(values(target));
    r.loop(t + 1, n, [&](Dim other) {
      Scalar value = values(at(other)), wins = value < least;
      best = select(wins, at(other), best);
      least = select(wins, value, least);
    });
    values(best) = values(target);
    values(target) = least;
    for (const Array &matrix : vectors)
      swapRows(r, matrix, target, best);
  });
}

} // namespace mlird::lowering
