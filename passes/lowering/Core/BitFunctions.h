//===- BitFunctions.h - Functions of a number's bits ------------*- C++ -*-===//
//
// Every argument has a type, of a kind that the function names.
//
//===----------------------------------------------------------------------===//

#ifndef MLIRD_PASSES_LOWERING_CORE_BITFUNCTIONS_H
#define MLIRD_PASSES_LOWERING_CORE_BITFUNCTIONS_H

#include "passes/lowering/Core/Scalar.h"

namespace mlird::lowering {

/// The width of a number, with both parts of a complex one.
unsigned getBitWidth(mlir::Type type);

/// The bits of any number as an unsigned integer of its width, and back. The
/// real part of a complex number is in the low half.
Scalar toBits(Scalar x);
Scalar fromBits(Scalar bits, mlir::Type type);

/// Shifts of integers. The count is read as unsigned, and one that reaches the
/// width shifts every bit out.
Scalar shiftLeftBy(Scalar x, Scalar count);
Scalar shiftRightLogical(Scalar x, Scalar count);
Scalar shiftRightArithmetic(Scalar x, Scalar count);

/// An integer that sorts as the float `x` does in IEEE 754's total order.
Scalar getTotalOrderKey(Scalar x);

/// These two take floats of at least 16 bits.
Scalar nextAfter(Scalar x, Scalar target);
Scalar reducePrecision(Scalar x, int64_t exponentBits, int64_t mantissaBits);

} // namespace mlird::lowering

#endif // MLIRD_PASSES_LOWERING_CORE_BITFUNCTIONS_H
