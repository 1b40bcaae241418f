//===- QuantizedNode.h - What quantized operators share ---------*- C++ -*-===//

#ifndef MLIRD_PASSES_TFLITE_TOLINALG_QUANTIZEDNODE_H
#define MLIRD_PASSES_TFLITE_TOLINALG_QUANTIZEDNODE_H

#include "passes/tflite/ToLinalg/QuantizedArithmetic.h"

namespace mlird::tflite {

/// The rows for ops that have a quantized operand or result.
using QuantizedRows = llvm::StringMap<lowering::Lowering>;

void addQuantizedAverageRows(QuantizedRows &rows);
void addQuantizedElementwiseRows(QuantizedRows &rows);
void addQuantizedProductRows(QuantizedRows &rows);

/// All inputs, where an absent one is an omitted value.
lowering::Tensors getInputs(lowering::Node &node);

/// The element type of the first result.
mlir::Type getResultType(lowering::Emitter &b, lowering::Node &node);

/// Which inputs hold an op's data, a bit for each. The others hold indices.
enum DataInputs : uint8_t {
  First = 0b1,
  Second = 0b10,
  FirstTwo = 0b11,
  FirstAndThird = 0b101,
  SecondAndThird = 0b110,
  All = UINT8_MAX
};

bool holdsData(DataInputs data, size_t index);

/// The quantization of the results, if each data input has the same.
std::optional<Quantization> getShared(lowering::Emitter &b,
                                      lowering::Node &node, DataInputs data);

/// Kernels that copy integers do not look at scales. Where those differ, what
/// the kernel gives is not what the types say, and neither is chosen.
Quantization requireShared(lowering::Emitter &b, lowering::Node &node,
                           DataInputs data);

/// What becomes of the fused activation.
enum class Fused { Kept, Dropped };

/// Lowers the op of `node` with its options, but for `inputs` that are not
/// quantized. Its first result and its quantized ones have `resultType`. Gives
/// a tensor for each result, also after an error.
lowering::Tensors lowerPlain(lowering::Emitter &b, lowering::Node &node,
                             llvm::ArrayRef<lowering::Tensor> inputs,
                             mlir::Type resultType, Fused fused);

/// The same with `x` for the first input, and no activation.
lowering::Tensor lowerWithFirst(lowering::Emitter &b, lowering::Node &node,
                                const lowering::Tensor &x,
                                mlir::Type resultType);

/// Dequantizes the inputs, lowers the op for f32 and quantizes the results.
lowering::Tensors lowerThroughFloats(lowering::Emitter &b,
                                     lowering::Node &node);

/// The same for a function of each element. For many bytes it is computed once
/// for each of their values, and looked up.
lowering::Tensors lowerThroughTable(lowering::Emitter &b, lowering::Node &node);

} // namespace mlird::tflite

#endif // MLIRD_PASSES_TFLITE_TOLINALG_QUANTIZEDNODE_H
