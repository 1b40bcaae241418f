//===- Rescaling.h - Fixed-point multiplication of an i32 -------*- C++ -*-===//
//
// `multiplyFixed` takes any i64. Where a bound on the number is known, the same
// result takes one widening multiply, an add and a shift.
//
//===----------------------------------------------------------------------===//

#ifndef MLIRD_PASSES_TFLITE_TOLINALG_RESCALING_H
#define MLIRD_PASSES_TFLITE_TOLINALG_RESCALING_H

#include "passes/tflite/ToLinalg/QuantizedArithmetic.h"

namespace mlird::tflite {

/// Computes `((x << left) * significand + addend) >> 32 >> right`.
struct Rescaling {
  /// For numbers from `-reach` to `reach`. Fails if they could overflow.
  static std::optional<Rescaling> of(Multiplier factor, int64_t reach,
                                     bool halfGoesUp);

  int64_t left, significand;
  /// The second is for negative products.
  int64_t addend, negativeAddend;
  int64_t right;
};

/// Like `rescale`, also for an i32 from `-reach` to `reach`.
lowering::Scalar rescaleWithin(lowering::Scalar x, int64_t reach,
                               double factor);

/// Adds `bias` to `sums`, rescales each channel and stores it. All are i32, and
/// channels are last. One rescaling stands for all channels.
lowering::Tensor storeRescaled(lowering::Emitter &b,
                               const lowering::Tensor &sums,
                               const lowering::Tensor &bias,
                               llvm::ArrayRef<Rescaling> channels,
                               const Quantization &to, Activation bounds);

} // namespace mlird::tflite

#endif // MLIRD_PASSES_TFLITE_TOLINALG_RESCALING_H
