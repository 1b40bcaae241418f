//===- Diagonals.cpp - The main diagonals of matrices ---------------------===//

#include "passes/lowering/Builders/Diagonals.h"

#include "passes/lowering/Builders/LoopNest.h"
#include "passes/lowering/Builders/Shapes.h"
#include "passes/lowering/Core/ScalarFunctions.h"

using namespace mlir;

namespace mlird::lowering {

Tensor setDiagonals(Emitter &b, const Tensor &matrices, const Tensor &given) {
  if (!b.require(matrices.getRank() >= 2, "expected rank 2 or more"))
    return b.placeholder();
  Shape shape(ArrayRef(matrices.getShape()).drop_back());
  shape.back() = min(matrices.dim(-2), matrices.dim(-1));
  Tensor diagonals = requireShape(b, given, shape);
  return generate(b, matrices.getShape(), {matrices, diagonals},
                  [&](ArrayRef<Dim> position) {
                    Shape source(position.drop_back());
                    Dim row = source.back(), column = position.back();
                    // This is within the diagonal, also where it is not
                    // selected.
                    source.back() = min(row, column);
                    return select(row == column, extract(b, diagonals, source),
                                  extract(b, matrices, position));
                  });
}

Tensor makeDiagonals(Emitter &b, const Tensor &diagonals) {
  Shape shape = diagonals.getShape();
  shape.push_back(diagonals.dim(-1));
  return setDiagonals(
      b, fill(b, shape, b.scalar(0, diagonals.getElementType())), diagonals);
}

} // namespace mlird::lowering
