//===- QuantizedNode.h - What quantized operators share ---------*- C++ -*-===//

#ifndef MLIRD_PASSES_TFLITE_TOLINALG_QUANTIZEDNODE_H
#define MLIRD_PASSES_TFLITE_TOLINALG_QUANTIZEDNODE_H

#include "passes/tflite/ToLinalg/QuantizedArithmetic.h"

namespace mlird::tflite {

/// The rows for ops that have a quantized operand or result.
using QuantizedRows = llvm::StringMap<lowering::Lowering>;

void addQuantizedElementwiseRows(QuantizedRows &rows);
void addQuantizedProductRows(QuantizedRows &rows);

/// All inputs, where an absent one is an omitted value.
lowering::Tensors getInputs(lowering::Node &node);

/// The element type of the first result.
mlir::Type getResultType(lowering::Emitter &b, lowering::Node &node);

/// What becomes of the fused activation.
enum class Fused { Kept, Dropped };

/// Lowers the op of `node` with its options, but for `inputs` that are not
/// quantized. Its first result and its quantized ones have `resultType`. Gives
/// a tensor for each result, also after an error.
lowering::Tensors lowerPlain(lowering::Emitter &b, lowering::Node &node,
                             llvm::ArrayRef<lowering::Tensor> inputs,
                             mlir::Type resultType, Fused fused);

/// Dequantizes the inputs, lowers the op for f32 and quantizes the results.
lowering::Tensors lowerThroughFloats(lowering::Emitter &b,
                                     lowering::Node &node);

} // namespace mlird::tflite

#endif // MLIRD_PASSES_TFLITE_TOLINALG_QUANTIZEDNODE_H
