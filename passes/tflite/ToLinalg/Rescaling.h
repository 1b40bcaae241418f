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

/// A multiplication of numbers from `-reach` to `reach`.
struct Rescaling {
  Multiplier factor;
  int64_t reach;
  bool halfGoesUp = false;
};

/// Like `rescale`, also for an i32 from `-reach` to `reach`.
lowering::Scalar rescaleWithin(lowering::Scalar x, int64_t reach, double factor,
                               bool halfGoesUp = false);

/// If not, as after a ReLU, it does not matter how a negative half rounds.
inline bool storesNegativeSteps(const Quantization &to, Activation bounds) {
  return getStepRange(to, bounds).first < 0;
}

/// Whether the totals of `channel` are small enough for `storeRescaled`.
bool staysInRange(const Rescaling &channel);

/// Adds `bias` to `sums`, rescales each channel and stores it. Both are i32,
/// and channels are last. One rescaling stands for all channels.
lowering::Tensor storeRescaled(lowering::Emitter &b,
                               const lowering::Tensor &sums,
                               const lowering::Tensor &bias,
                               llvm::ArrayRef<Rescaling> channels,
                               const Quantization &to, Activation bounds);

} // namespace mlird::tflite

#endif // MLIRD_PASSES_TFLITE_TOLINALG_RESCALING_H
