//===- BitFunctions.h - Functions of a number's bits ------------*- C++ -*-===//
//
// Every argument has a type, of a kind that the function names.
//
//===----------------------------------------------------------------------===//

#ifndef MLIRD_PASSES_STABLEHLO_TOLINALG_BITFUNCTIONS_H
#define MLIRD_PASSES_STABLEHLO_TOLINALG_BITFUNCTIONS_H

#include "passes/lowering/Core/Scalar.h"

namespace mlird::stablehlo {

/// The width of a number, with both parts of a complex one.
unsigned getBitWidth(mlir::Type type);

/// The bits of any number as an unsigned integer of its width, and back. The
/// real part of a complex number is in the low half.
lowering::Scalar toBits(lowering::Scalar x);
lowering::Scalar fromBits(lowering::Scalar bits, mlir::Type type);

/// Shifts of integers. The count is read as unsigned, and one that reaches the
/// width shifts every bit out.
lowering::Scalar shiftLeftBy(lowering::Scalar x, lowering::Scalar count);
lowering::Scalar shiftRightLogical(lowering::Scalar x, lowering::Scalar count);
lowering::Scalar shiftRightArithmetic(lowering::Scalar x,
                                      lowering::Scalar count);

/// An integer that sorts as the float `x` does in IEEE 754's total order.
lowering::Scalar getTotalOrderKey(lowering::Scalar x);

/// These two take floats of at least 16 bits.
lowering::Scalar nextAfter(lowering::Scalar x, lowering::Scalar target);
lowering::Scalar reducePrecision(lowering::Scalar x, int64_t exponentBits,
                                 int64_t mantissaBits);

} // namespace mlird::stablehlo

#endif // MLIRD_PASSES_STABLEHLO_TOLINALG_BITFUNCTIONS_H
