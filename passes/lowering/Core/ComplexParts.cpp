//===- ComplexParts.cpp - The two parts of a complex number ---------------===//

#include "passes/lowering/Core/ComplexParts.h"

#include "passes/lowering/Core/ScalarTable.h"

#include "mlir/Dialect/Complex/IR/Complex.h"

using namespace mlir;

namespace mlird::lowering {

Scalar realPart(Scalar z) {
  if (z.getKind() != NumberKind::Complex)
    return z;
  return evaluate(z, {.name = "real", .complex = use<complex::ReOp>});
}

Scalar imaginaryPart(Scalar z) {
  if (z.getKind() != NumberKind::Complex)
    return z.getEmitter()->scalar(0, z.getType());
  return evaluate(z, {.name = "imag", .complex = use<complex::ImOp>});
}

Scalar makeComplex(Scalar real, Scalar imaginary) {
  auto create = [](Emitter &b, ValueRange parts) {
    return b.emit<complex::CreateOp>(ComplexType::get(parts[0].getType()),
                                     parts[0], parts[1]);
  };
  return evaluate({real, imaginary}, {.name = "complex", .real = create});
}

} // namespace mlird::lowering
