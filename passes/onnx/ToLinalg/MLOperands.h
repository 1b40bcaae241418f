//===- MLOperands.h - What operators of ai.onnx.ml read ---------*- C++ -*-===//

#ifndef MLIRD_PASSES_ONNX_TOLINALG_MLOPERANDS_H
#define MLIRD_PASSES_ONNX_TOLINALG_MLOPERANDS_H

#include "passes/lowering/Driver/Node.h"

#include <vector>

namespace mlird::onnx::ml {

/// A list or tensor attribute as a vector of integers, f16, f32 or f64. It is
/// null if the attribute is absent or empty.
mlir::DenseElementsAttr getVector(lowering::Emitter &b, lowering::Node &node,
                                  llvm::StringRef name);

/// The attribute `name` or `name`_as_tensor. It is empty if both are absent.
std::vector<double> getFloats(lowering::Emitter &b, lowering::Node &node,
                              llvm::StringRef name);
std::vector<int64_t> getIntegers(lowering::Emitter &b, lowering::Node &node,
                                 llvm::StringRef name);

/// Checks the length of the attribute `name`.
bool requireLength(lowering::Emitter &b, llvm::StringRef name, size_t length,
                   size_t expected);

/// `x` as a matrix of `type` with a row for each sample. A vector is one.
lowering::Tensor toSamples(lowering::Emitter &b, const lowering::Tensor &x,
                           mlir::Type type);

/// f64 for an input of that type, and f32 for any other.
mlir::Type getComputeType(lowering::Emitter &b, const lowering::Tensor &x);

} // namespace mlird::onnx::ml

#endif // MLIRD_PASSES_ONNX_TOLINALG_MLOPERANDS_H
