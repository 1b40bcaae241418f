//===- Approximations.h - Functions of f32 without a branch -----*- C++ -*-===//
//
// Each is within 5 ULP, with and without fused multiply-add, and gives what
// libm gives for NaN, infinities and zeros.
//
//===----------------------------------------------------------------------===//

#ifndef MLIRD_PASSES_CODEGEN_KERNELS_APPROXIMATIONS_H
#define MLIRD_PASSES_CODEGEN_KERNELS_APPROXIMATIONS_H

#include "passes/codegen/Kernels/Formula.h"

namespace mlird::codegen::approximate {

Formula exp(Formula x);
Formula exp2(Formula x);
Formula expm1(Formula x);
Formula log(Formula x);
Formula log2(Formula x);
Formula log1p(Formula x);
Formula tanh(Formula x);
Formula erf(Formula x);
Formula erfc(Formula x);

} // namespace mlird::codegen::approximate

#endif // MLIRD_PASSES_CODEGEN_KERNELS_APPROXIMATIONS_H
