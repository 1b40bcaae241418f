//===- ComplexFunctions.cpp - Functions of complex numbers ----------------===//

#include "passes/lowering/Core/ComplexFunctions.h"

#include "passes/lowering/Core/MathFunctions.h"
#include "passes/lowering/Core/ScalarTable.h"

#include "mlir/Dialect/Complex/IR/Complex.h"

using namespace mlir;

namespace mlird::lowering {

Scalar conjugate(Scalar z) {
  if (z.getKind() != NumberKind::Complex)
    return z;
  return makeComplex(realPart(z), -imaginaryPart(z));
}

static Scalar timesI(Scalar z) {
  return makeComplex(-imaginaryPart(z), realPart(z));
}

static Scalar overI(Scalar z) {
  return makeComplex(imaginaryPart(z), -realPart(z));
}

/// Unlike a complex sum or product, these keep the sign of an imaginary zero.
static Scalar plusReal(Scalar z, double x) {
  return makeComplex(realPart(z) + x, imaginaryPart(z));
}

static Scalar overReal(Scalar z, double x) {
  return makeComplex(realPart(z) / x, imaginaryPart(z) / x);
}

/// Not complex.log1p, which is wrong at and around -1.
Scalar complexLog1p(Scalar z) {
  Scalar x = realPart(z), y = imaginaryPart(z), far = log(plusReal(z, 1));
  Scalar near = log1p(x * (x + 2) + y * y) / 2;
  return makeComplex(select(abs(z) < 0.5, near, realPart(far)),
                     imaginaryPart(far));
}

Scalar complexCbrt(Scalar z) { return exp(overReal(log(z), 3)); }

Scalar complexSinh(Scalar z) {
  Scalar x = realPart(z), y = imaginaryPart(z);
  return makeComplex(sinh(x) * cos(y), select(y == 0, y, cosh(x) * sin(y)));
}

Scalar complexCosh(Scalar z) {
  Scalar x = realPart(z), y = imaginaryPart(z);
  return makeComplex(cosh(x) * cos(y), select(y == 0, y, sinh(x) * sin(y)));
}

// The inverse functions follow Kahan, "Branch Cuts for Complex Elementary
// Functions", whose products of two roots neither cancel nor overflow.

Scalar complexAsin(Scalar z) {
  Scalar below = sqrt(plusReal(-z, 1)), above = sqrt(plusReal(z, 1));
  return makeComplex(atan2(realPart(z), realPart(below * above)),
                     asinh(imaginaryPart(conjugate(below) * above)));
}

Scalar complexAcos(Scalar z) {
  Scalar below = sqrt(plusReal(-z, 1)), above = sqrt(plusReal(z, 1));
  return makeComplex(2 * atan2(realPart(below), realPart(above)),
                     asinh(imaginaryPart(conjugate(above) * below)));
}

Scalar complexAcosh(Scalar z) {
  Scalar below = sqrt(plusReal(z, -1)), above = sqrt(plusReal(z, 1));
  return makeComplex(asinh(realPart(conjugate(below) * above)),
                     2 * atan2(imaginaryPart(below), realPart(above)));
}

Scalar complexAtanh(Scalar z) {
  return overReal(complexLog1p(z) - complexLog1p(-z), 2);
}

Scalar complexAsinh(Scalar z) { return overI(complexAsin(timesI(z))); }

Scalar complexAtan(Scalar z) { return overI(complexAtanh(timesI(z))); }

} // namespace mlird::lowering
