//===- QuantizedArithmetic.h - Scales and zero points -----------*- C++ -*-===//
//
// A stored integer q stands for the real number (q - zeroPoint) * scale. Below,
// q - zeroPoint is called its steps. Rounding follows TFLite's kernels.
//
//===----------------------------------------------------------------------===//

#ifndef MLIRD_PASSES_TFLITE_TOLINALG_QUANTIZEDARITHMETIC_H
#define MLIRD_PASSES_TFLITE_TOLINALG_QUANTIZEDARITHMETIC_H

#include "passes/tflite/ToLinalg/Activation.h"

namespace mlird::tflite {

/// Whether `type`, or its element type, is quantized.
bool isQuantized(mlir::Type type);

/// A quantized element type, with no more than a .tflite file keeps of it:
/// scales are f32 and may be 0, and the whole range of the storage type is
/// used.
struct Quantization {
  /// After an error, these give parameters that are safe to go on with.
  static Quantization of(lowering::Emitter &b, mlir::Type type);
  static Quantization perTensor(lowering::Emitter &b, mlir::Type type);
  /// The same for a result that is computed, whose scale must not be 0.
  static Quantization ofResult(lowering::Emitter &b, mlir::Type type);

  bool isPerTensor() const { return scales.size() == 1; }
  float getScale() const { return scales.front(); }
  int64_t getZeroPoint() const { return zeroPoints.front(); }
  unsigned getWidth() const { return storage.getWidth(); }

  /// Whether each stored integer means the same under both.
  bool agreesWith(const Quantization &other) const;

  mlir::Type type;
  /// Signless or unsigned.
  mlir::IntegerType storage;
  llvm::SmallVector<float, 1> scales = {1};
  llvm::SmallVector<int64_t, 1> zeroPoints = {0};
  int64_t axis = 0;
};

/// A real factor in fixed point: significand * 2^(exponent - 31).
struct Multiplier {
  static Multiplier of(double factor);

  int64_t significand, exponent;
};

/// Divides an i64 by 2^count. A half goes away from zero, or else up.
lowering::Scalar shiftRounding(lowering::Scalar x, lowering::Scalar count,
                               lowering::Scalar halfGoesUp = false);

/// Multiplies an i64 as the kernels do an i32, which rounds twice.
lowering::Scalar multiplyFixed(lowering::Scalar x, lowering::Scalar significand,
                               lowering::Scalar exponent,
                               lowering::Scalar halfGoesUp = false);
lowering::Scalar rescale(lowering::Scalar x, double factor,
                         lowering::Scalar halfGoesUp = false);

/// Which channels fill whole vectors of `lanes`. In those a half goes up, since
/// the kernels' vector code rounds that way and their scalar code does not.
lowering::Tensor getVectorized(lowering::Emitter &b, lowering::Dim channels,
                               int64_t lanes);

/// A half goes away from zero.
lowering::Scalar roundAway(lowering::Scalar x);

/// The same from an f32 to an i32 between bounds that an f32 holds. NaN gives
/// 0.
lowering::Scalar roundWithin(lowering::Emitter &b, lowering::Scalar x,
                             int64_t low, int64_t high);

/// The least and the greatest steps that `to` can store within `bounds`.
std::pair<int64_t, int64_t> getStepRange(const Quantization &to,
                                         Activation bounds = {});

/// The farthest from 0 that the steps of any channel can be.
int64_t getReach(const Quantization &q);

/// The stored integer that is nearest to `steps`, an i32 or an i64, within
/// `bounds`.
lowering::Scalar store(lowering::Emitter &b, lowering::Scalar steps,
                       const Quantization &to, Activation bounds = {});

/// The same for `steps` that are f32.
lowering::Scalar storeNearest(lowering::Emitter &b, lowering::Scalar steps,
                              const Quantization &to);

/// The same for each whole number in `x`, where `zero` stands for no steps.
lowering::Tensor storeAll(lowering::Emitter &b, const lowering::Tensor &x,
                          int64_t zero, const Quantization &q,
                          Activation activation);

/// A constant of rank 1.
template <typename T>
lowering::Tensor vectorOf(lowering::Emitter &b, mlir::Type elementType,
                          llvm::ArrayRef<T> values) {
  auto type = mlir::RankedTensorType::get(std::ssize(values), elementType);
  return constant(b, mlir::DenseElementsAttr::get(type, values));
}

/// These take a quantized tensor.
lowering::Tensor getStored(lowering::Emitter &b, const lowering::Tensor &x);
lowering::Tensor getSteps(lowering::Emitter &b, const lowering::Tensor &x,
                          mlir::Type integerType);
lowering::Tensor dequantize(lowering::Emitter &b, const lowering::Tensor &x);

/// NaN gives the zero point.
lowering::Tensor quantize(lowering::Emitter &b, const lowering::Tensor &x,
                          const Quantization &to);

} // namespace mlird::tflite

#endif // MLIRD_PASSES_TFLITE_TOLINALG_QUANTIZEDARITHMETIC_H
