//===- FixedPoint.h - The functions of an integer LSTM ----------*- C++ -*-===//
//
// Each rounds at the same points as the kernels, and so gives the same bits.
//
//===----------------------------------------------------------------------===//

#ifndef MLIRD_PASSES_TFLITE_TOLINALG_FIXEDPOINT_H
#define MLIRD_PASSES_TFLITE_TOLINALG_FIXEDPOINT_H

#include "passes/lowering/Core/Scalar.h"

namespace mlird::tflite {

/// These take an i32 that holds 16 bits, of which `wholeBits` (3 for the
/// sigmoid) lie between the sign and the point. They give 15 bits of fraction.
lowering::Scalar fixedSigmoid(lowering::Scalar x);
lowering::Scalar fixedTanh(lowering::Scalar x, int wholeBits);

/// 1 / sqrt(x) for a positive i64 below 2^31, as the significand and the
/// exponent that `multiplyFixed` takes.
std::pair<lowering::Scalar, lowering::Scalar>
fixedInverseRoot(lowering::Scalar x);

} // namespace mlird::tflite

#endif // MLIRD_PASSES_TFLITE_TOLINALG_FIXEDPOINT_H
