//===- ComplexParts.h - The two parts of a complex number -------*- C++ -*-===//

#ifndef MLIRD_PASSES_LOWERING_CORE_COMPLEXPARTS_H
#define MLIRD_PASSES_LOWERING_CORE_COMPLEXPARTS_H

#include "passes/lowering/Core/Scalar.h"

namespace mlird::lowering {

/// These two also take a real number, which has a type.
Scalar realPart(Scalar z);
Scalar imaginaryPart(Scalar z);

Scalar makeComplex(Scalar real, Scalar imaginary);

} // namespace mlird::lowering

#endif // MLIRD_PASSES_LOWERING_CORE_COMPLEXPARTS_H
