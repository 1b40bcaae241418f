//===- Quantization.h - Between reals and stored integers -------*- C++ -*-===//

#ifndef MLIRD_PASSES_ONNX_TOLINALG_QUANTIZATION_H
#define MLIRD_PASSES_ONNX_TOLINALG_QUANTIZATION_H

#include "passes/lowering/Core/Emitter.h"

namespace mlird::onnx {

/// `x - zeroPoint` as i32, so that padding with 0 is right. The zero point may
/// be omitted.
lowering::Tensor center(lowering::Emitter &b, const lowering::Tensor &x,
                        const lowering::Tensor &zeroPoint);

/// `(stored - zero) * scale`, as an f32.
lowering::Scalar dequantize(lowering::Emitter &b, lowering::Scalar stored,
                            lowering::Scalar scale, lowering::Scalar zero);

/// Rounds `steps` to even, adds `zero` and saturates to the integer `type`. NaN
/// gives 0. Both are f32 or both f64, and `zero` is a value of `type`.
lowering::Scalar roundToStored(lowering::Emitter &b, lowering::Scalar steps,
                               lowering::Scalar zero, mlir::Type type);

} // namespace mlird::onnx

#endif // MLIRD_PASSES_ONNX_TOLINALG_QUANTIZATION_H
