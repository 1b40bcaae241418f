//===- ComplexFunctions.h - Functions of complex numbers --------*- C++ -*-===//
//
// Every argument has a type. Branch cuts and signed zeros are as in C.
//
//===----------------------------------------------------------------------===//

#ifndef MLIRD_PASSES_STABLEHLO_TOLINALG_COMPLEXFUNCTIONS_H
#define MLIRD_PASSES_STABLEHLO_TOLINALG_COMPLEXFUNCTIONS_H

#include "passes/lowering/Core/Scalar.h"

namespace mlird::stablehlo {

/// These three also take a real number.
lowering::Scalar realPart(lowering::Scalar z);
lowering::Scalar imaginaryPart(lowering::Scalar z);
lowering::Scalar conjugate(lowering::Scalar z);

lowering::Scalar makeComplex(lowering::Scalar real, lowering::Scalar imaginary);

lowering::Scalar complexLog(lowering::Scalar z);
lowering::Scalar complexLog1p(lowering::Scalar z);
lowering::Scalar complexCbrt(lowering::Scalar z);
lowering::Scalar complexSinh(lowering::Scalar z);
lowering::Scalar complexCosh(lowering::Scalar z);
lowering::Scalar complexAsin(lowering::Scalar z);
lowering::Scalar complexAcos(lowering::Scalar z);
lowering::Scalar complexAtan(lowering::Scalar z);
lowering::Scalar complexAsinh(lowering::Scalar z);
lowering::Scalar complexAcosh(lowering::Scalar z);
lowering::Scalar complexAtanh(lowering::Scalar z);

} // namespace mlird::stablehlo

#endif // MLIRD_PASSES_STABLEHLO_TOLINALG_COMPLEXFUNCTIONS_H
