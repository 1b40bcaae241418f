//===- Rows.cpp - Operations on the rows of a matrix ----------------------===//

#include "passes/lowering/Algebra/Rows.h"

using namespace mlir;

namespace mlird::lowering {

/// So many rows are subtracted for each load and store of the target.
static constexpr int64_t rowsPerPass = 4;

void copyMatrix(Routine &r, const Array &target, const Array &source) {
  r.loopOver(target.dim(0), target.dim(1),
             [&](Dim i, Dim j) { target(i, j) = source(i, j); });
}

void setIdentity(Routine &r, const Array &matrix) {
  r.loopOver(matrix.dim(0), matrix.dim(1),
             [&](Dim i, Dim j) { matrix(i, j) = 0; });
  r.loop(0, min(matrix.dim(0), matrix.dim(1)),
         [&](Dim i) { matrix(i, i) = 1; });
}

void swapRows(Routine &r, const Array &matrix, Dim p, Dim q) {
  r.loop(0, select(p == q, 0, matrix.dim(1)), [&](Dim j) {
    Scalar first = matrix(p, j), second = matrix(q, j);
    matrix(p, j) = second;
    matrix(q, j) = first;
  });
}

void subtractMultiple(Routine &r, const Array &target, const Array &source,
                      Scalar factor, Interval columns) {
  r.loop(columns.from, columns.to,
         [&](Dim j) { target(j) = target(j) - factor * source(j); });
}

void subtractRows(Routine &r, const Array &target, const Array &matrix,
                  Interval rows, Interval columns,
                  function_ref<Scalar(Dim)> weight) {
  Dim passes = (rows.to - rows.from) / rowsPerPass;
  r.loop(0, passes, [&](Dim pass) {
    Shape indices;
    Scalars weights;
    for (int64_t offset : llvm::seq(rowsPerPass)) {
      indices.push_back(rows.from + pass * rowsPerPass + offset);
      weights.push_back(weight(indices.back()));
    }
    r.loop(columns.from, columns.to, [&](Dim j) {
      Scalar rest = target(j);
      for (auto [i, factor] : llvm::zip(indices, weights))
        rest = rest - factor * matrix(i, j);
      target(j) = rest;
    });
  });
  r.loop(rows.from + passes * rowsPerPass, rows.to, [&](Dim i) {
    subtractMultiple(r, target, matrix[i], weight(i), columns);
  });
}

std::pair<Scaling, Scalar> normalize(Routine &r, const Array &matrix) {
  Place largest = r.variable(0, getRealType(matrix.getElementType()));
  r.loopOver(matrix.dim(0), matrix.dim(1), [&](Dim i, Dim j) {
    largest = max(largest, getLargerPart(matrix(i, j)));
  });
  Scaling scaling(largest);
  r.loopOver(matrix.dim(0), matrix.dim(1),
             [&](Dim i, Dim j) { matrix(i, j) = scaling.apply(matrix(i, j)); });
  return {scaling, isFinite(largest)};
}

} // namespace mlird::lowering
