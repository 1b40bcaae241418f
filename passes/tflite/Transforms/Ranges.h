//===- Ranges.h - What values a float tensor can hold -----------*- C++ -*-===//

#ifndef MLIRD_PASSES_TFLITE_TRANSFORMS_RANGES_H
#define MLIRD_PASSES_TFLITE_TRANSFORMS_RANGES_H

#include "passes/tflite/Transforms/Match.h"

#include <cmath>

namespace mlird::tflite {

/// Bounds on the elements that are numbers. By default, nothing is known.
struct Range {
  float getMagnitude() const { return std::max(-low, high); }
  bool isFinite() const { return std::isfinite(getMagnitude()); }
  bool holdsZero() const { return low <= 0 && high >= 0; }
  /// NaN stays.
  Range clamp(float least, float greatest) const;

  float low = -INFINITY, high = INFINITY;
  bool mayBeNaN = true;
};

/// An op that only clamps, and may have a twin that layers apply themselves.
struct ClampingOp {
  llvm::StringLiteral kind;
  float low, high;
  /// Whether the op gives `low` for NaN. Its twin never does.
  bool dropsNaN;
  /// If so, the option is the kind in capitals.
  bool canFuse;
};

inline constexpr ClampingOp clampingOps[] = {
    {"relu", 0, INFINITY, /*dropsNaN=*/false, /*canFuse=*/true},
    {"relu6", 0, 6, /*dropsNaN=*/true, /*canFuse=*/true},
    {"relu_n1_to_1", -1, 1, /*dropsNaN=*/false, /*canFuse=*/true},
    {"relu_0_to_1", 0, 1, /*dropsNaN=*/false, /*canFuse=*/false}};

/// The bounds of the activation of an op whose kernel can apply one. Such a
/// kernel also clamps an infinity to the largest float, whatever they are.
std::optional<Range> getFusedBounds(mlir::Operation *op);

/// Whether `op` gives elements of its first operand, and no others.
bool movesElements(mlir::Operation *op);

/// Works out ranges as TFLite's builtin kernels compute them, from the few ops
/// that come before a value. So an answer takes constant time, and none goes
/// stale when the graph changes.
class RangeFinder {
public:
  Range find(mlir::Value value);

  /// Whether the kernel of `op` may give the largest float in place of an
  /// infinity or a NaN.
  bool mayClamp(mlir::Operation *op);

private:
  Range visit(mlir::Value value);
  Range compute(mlir::Operation *op);
  Range computeUnary(mlir::Operation *op);
  Range computeBinary(mlir::Operation *op);
  Range computeLayer(mlir::Operation *op);
  Range measure(mlir::DenseElementsAttr elements);

  llvm::DenseMap<mlir::Attribute, Range> ofConstants;
  /// Of the present question.
  llvm::SmallDenseMap<mlir::Value, Range, 64> visited;
};

} // namespace mlird::tflite

#endif // MLIRD_PASSES_TFLITE_TRANSFORMS_RANGES_H
