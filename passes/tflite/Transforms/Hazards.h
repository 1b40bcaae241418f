//===- Hazards.h - Where a rewrite could change a result --------*- C++ -*-===//
//
// TFLite's kernels make finite numbers of NaN and infinities, and not all
// alike:
//   - add, sub, mul, div, pools and layers other than batch_matmul clamp an
//     infinity to the largest float, even with no activation.
//   - maximum and minimum give their second operand if either is NaN.
//   - relu6 gives 0 for NaN, which a fused RELU6 does not.
// So two graphs that agree on all small numbers can differ in a finite result.
//
//===----------------------------------------------------------------------===//

#ifndef MLIRD_PASSES_TFLITE_TRANSFORMS_HAZARDS_H
#define MLIRD_PASSES_TFLITE_TRANSFORMS_HAZARDS_H

#include "passes/tflite/Transforms/Ranges.h"

namespace mlird::tflite {

/// The questions that a rewrite asks before it takes two graphs for equal. With
/// `fastMath`, the answer to each is no.
class Hazards {
public:
  explicit Hazards(bool fastMath) : fastMath(fastMath) {}

  bool areIgnored() const { return fastMath; }

  bool mayBeNaN(mlir::Value value);
  bool mayBeInfinite(mlir::Value value);
  bool mayBeZero(mlir::Value value);

  /// Whether an element could be so large that a few more steps overflow, or
  /// that the order of a sum decides whether they do.
  bool mayBeHuge(mlir::Value value);

  /// Whether the kernel of `op` may clamp an infinity, or that of one of the
  /// ops that compute `result` from `source` and constants.
  bool mayClamp(mlir::Operation *op);
  bool mayClampBetween(mlir::Value source, mlir::Value result);

  /// Whether a finite result could change, were the largest float in `value` to
  /// become an infinity.
  bool mayNoticeLostClamp(mlir::Value value);

private:
  bool fastMath;
  RangeFinder ranges;
};

/// Whether a result could differ by more than the sign of a zero, were a 0 in
/// `value` to become -0. It does in 1 / (x + 0).
bool mayTellZerosApart(mlir::Value value);

} // namespace mlird::tflite

#endif // MLIRD_PASSES_TFLITE_TRANSFORMS_HAZARDS_H
