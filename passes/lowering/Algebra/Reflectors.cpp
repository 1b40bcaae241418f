//===- Reflectors.cpp - Householder reflectors ----------------------------===//

#include "passes/lowering/Algebra/Reflectors.h"

using namespace mlir;

namespace mlird::lowering {

Scalar makeReflector(Routine &r, const Array &x, Dim first) {
  Emitter &b = r.b;
  Type type = x.getElementType(), real = getRealType(type);
  Dim end = x.dim(0);
  Scalar head = x(first);
  Place largest = r.variable(abs(imaginaryPart(head)));
  r.loop(first + 1, end,
         [&](Dim i) { largest = max(largest, getLargerPart(x(i))); });
  Place scale = r.variable(0, type);
  r.when(largest != 0, [&] {
    Scaling scaling(max(largest, abs(realPart(head))));
    Place squares = r.variable(0, b.getF64Type());
    r.loop(first, end, [&](Dim i) {
      squares = squares + convert(b, getSquaredModulus(scaling.apply(x(i))),
                                  b.getF64Type());
    });
    Scalar image = -copySign(convert(b, sqrt(squares), real), realPart(head));
    Scalar gap = scaling.apply(head) - convert(b, image, type);
    scale = divideParts(-gap, image);
    Scalar factor = 1 / gap;
    x(first) = convert(b, scaling.undo(image), type);
    r.loop(first + 1, end, [&](Dim i) { x(i) = scaling.apply(x(i)) * factor; });
  });
  return scale;
}

void reflectColumns(Routine &r, const Array &matrix, Interval columns,
                    const Array &v, Dim first, Scalar scale,
                    const Array &sums) {
  Interval below = {first + 1, v.dim(0)};
  r.when(scale != 0, [&] {
    r.loop(columns.from, columns.to,
           [&](Dim j) { sums(j) = matrix(first, j); });
    subtractRows(r, sums, matrix, below, columns,
                 [&](Dim i) { return -conjugate(v(i)); });
    subtractMultiple(r, matrix[first], sums, scale, columns);
    r.loop(below.from, below.to, [&](Dim i) {
      subtractMultiple(r, matrix[i], sums, scale * v(i), columns);
    });
  });
}

Scalar clearColumn(Routine &r, const Array &a, Dim k, const Array &sums) {
  Scalar scale = makeReflector(r, a.column(k), k);
  reflectColumns(r, a, {k + 1, a.dim(1)}, a.column(k), k, conjugate(scale),
                 sums);
  return scale;
}

void applyReflectors(Routine &r, const Array &matrix, const Array &vectors,
                     const Array &scales, Dim count, Dim shift) {
  Array sums = r.array(matrix.dim(1), matrix.getElementType());
  r.loopDown(0, select(matrix.dim(1) == 0, 0, count), [&](Dim k) {
    reflectColumns(r, matrix, {0, matrix.dim(1)}, vectors.column(k), k + shift,
                   scales(k), sums);
  });
}

} // namespace mlird::lowering
