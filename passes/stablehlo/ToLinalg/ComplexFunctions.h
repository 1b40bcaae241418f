//===- ComplexFunctions.h - Functions of complex numbers --------*- C++ -*-===//
//
// Every argument has a type. Branch cuts and signed zeros are as in C.
//
//===----------------------------------------------------------------------===//

#ifndef MLIRD_PASSES_STABLEHLO_TOLINALG_COMPLEXFUNCTIONS_H
#define MLIRD_PASSES_STABLEHLO_TOLINALG_COMPLEXFUNCTIONS_H

#include "passes/lowering/Core/ComplexParts.h"

namespace mlird::stablehlo {

/// This also takes a real number.
lowering::Scalar conjugate(lowering::Scalar z);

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
