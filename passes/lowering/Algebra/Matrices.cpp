//===- Matrices.cpp - Batches of matrices ---------------------------------===//

#include "passes/lowering/Algebra/Algebra.h"
#include "passes/lowering/Algebra/Numbers.h"
#include "passes/lowering/Builders/Elementwise.h"
#include "passes/lowering/Builders/Shapes.h"
#include "passes/lowering/Core/Checks.h"

using namespace mlir;

namespace mlird::lowering {

bool requireMatrices(Emitter &b, const Tensor &x) {
  if (!b.require(x.getRank() >= 2, "expected matrices, but got rank {0}",
                 x.getRank()))
    return false;
  Type real = getRealType(widenType(x.getElementType()));
  return b.require(
      real.isF32() || real.isF64(),
      "expected matrices of floats or complex numbers, but got {0}",
      x.getElementType());
}

bool requireSquareMatrices(Emitter &b, const Tensor &x) {
  return requireMatrices(b, x) &&
         requireShowing(b, x.dim(-2) == x.dim(-1),
                        "the matrices {0} are not square", {x.getShape()});
}

Shape getBatchShape(const Tensor &matrices, ArrayRef<Dim> last) {
  Shape shape = matrices.getShape();
  shape.pop_back_n(std::min<size_t>(shape.size(), 2));
  llvm::append_range(shape, last);
  return shape;
}

Tensor transposeMatrices(Emitter &b, const Tensor &x) {
  if (!requireMatrices(b, x))
    return b.placeholder();
  auto order = llvm::to_vector(llvm::seq(x.getRank()));
  std::swap(order[order.size() - 2], order.back());
  return transpose(b, x, order);
}

Tensor adjoint(Emitter &b, const Tensor &x) {
  Tensor transposed = transposeMatrices(b, x);
  if (kindOf(x.getElementType()) != NumberKind::Complex)
    return transposed;
  return elementwise(b, transposed,
                     [](ArrayRef<Scalar> z) { return conjugate(z[0]); });
}

} // namespace mlird::lowering
