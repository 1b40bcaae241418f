//===- Conversions.h - ONNX's rules for converting numbers ------*- C++ -*-===//

#ifndef MLIRD_PASSES_ONNX_TOLINALG_CONVERSIONS_H
#define MLIRD_PASSES_ONNX_TOLINALG_CONVERSIONS_H

#include "passes/lowering/Core/TinyFloats.h"
#include "passes/lowering/Driver/Node.h"

namespace mlird::onnx {

using lowering::Overflow;

/// Reads the attribute `saturate`.
Overflow getOverflow(lowering::Node &node);

/// Like `convert`, and also for floats under 16 bits.
lowering::Scalar castNumber(lowering::Emitter &b, lowering::Scalar x,
                            mlir::Type type,
                            Overflow overflow = Overflow::Saturate);

/// The type that the attribute `name` gives by its number. Absent or 0 gives
/// `otherwise`.
mlir::Type getDataType(lowering::Emitter &b, lowering::Node &node,
                       llvm::StringRef name, mlir::Type otherwise);

} // namespace mlird::onnx

#endif // MLIRD_PASSES_ONNX_TOLINALG_CONVERSIONS_H
