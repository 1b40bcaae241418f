//===- ComplexFunctions.h - Functions of complex numbers --------*- C++ -*-===//
//
// Every argument has a type. Branch cuts and signed zeros are as in C.
//
//===----------------------------------------------------------------------===//

#ifndef MLIRD_PASSES_LOWERING_CORE_COMPLEXFUNCTIONS_H
#define MLIRD_PASSES_LOWERING_CORE_COMPLEXFUNCTIONS_H

#include "passes/lowering/Core/ComplexParts.h"

namespace mlird::lowering {

/// This also takes a real number.
Scalar conjugate(Scalar z);

Scalar complexLog1p(Scalar z);
Scalar complexCbrt(Scalar z);
Scalar complexSinh(Scalar z);
Scalar complexCosh(Scalar z);
Scalar complexAsin(Scalar z);
Scalar complexAcos(Scalar z);
Scalar complexAtan(Scalar z);
Scalar complexAsinh(Scalar z);
Scalar complexAcosh(Scalar z);
Scalar complexAtanh(Scalar z);

} // namespace mlird::lowering

#endif // MLIRD_PASSES_LOWERING_CORE_COMPLEXFUNCTIONS_H
