//===- Quantization.h - Between reals and stored integers -------*- C++ -*-===//

#ifndef MLIRD_PASSES_ONNX_TOLINALG_QUANTIZATION_H
#define MLIRD_PASSES_ONNX_TOLINALG_QUANTIZATION_H

#include "passes/lowering/Driver/Node.h"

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

/// Integers, with a scale and a zero point that broadcast to them.
struct Quantized {
  lowering::Tensor stored, scale, zero;
};

/// `stored` with the node's inputs `scale` and `zero`. The latter is 0 if it is
/// omitted, and one with a single element gets rank 0.
Quantized getQuantized(lowering::Emitter &b, lowering::Node &node,
                       const lowering::Tensor &stored, unsigned scale,
                       unsigned zero);

/// The reals that `x` stands for, as f32.
lowering::Tensor dequantize(lowering::Emitter &b, const Quantized &x);

/// Unsigned bytes that span the range of `x` and 0.
Quantized quantizeDynamically(lowering::Emitter &b, const lowering::Tensor &x);

/// The matrix product, summed in integers and given in the type of the scale of
/// `y`. The bias may be omitted.
lowering::Tensor multiplyQuantized(lowering::Emitter &b, const Quantized &x,
                                   const Quantized &y,
                                   const lowering::Tensor &bias);

} // namespace mlird::onnx

#endif // MLIRD_PASSES_ONNX_TOLINALG_QUANTIZATION_H
