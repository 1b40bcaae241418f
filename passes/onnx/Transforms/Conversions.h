//===- Conversions.h - ONNX's rules for converting numbers ------*- C++ -*-===//

#ifndef MLIRD_PASSES_ONNX_TRANSFORMS_CONVERSIONS_H
#define MLIRD_PASSES_ONNX_TRANSFORMS_CONVERSIONS_H

#include "passes/lowering/Driver/Node.h"

namespace mlird::onnx {

/// What becomes of a number beyond the range of an 8-bit float.
enum class Overflow {
  /// Infinity if the type has it, and otherwise NaN.
  Special,
  Saturate,
  /// The same, but infinity gives NaN in the types without negative zero.
  SaturateFinite
};

/// Reads the attribute `saturate`.
Overflow getOverflow(lowering::Node &node);

/// Like `convert`, and also for floats under 16 bits. LLVM has no arithmetic on
/// those, so they are taken apart and put together as integers.
lowering::Scalar castNumber(lowering::Emitter &b, lowering::Scalar x,
                            mlir::Type type,
                            Overflow overflow = Overflow::Saturate);

/// The type that the attribute `name` gives by its number. Absent or 0 gives
/// `otherwise`.
mlir::Type getDataType(lowering::Emitter &b, lowering::Node &node,
                       llvm::StringRef name, mlir::Type otherwise);

} // namespace mlird::onnx

#endif // MLIRD_PASSES_ONNX_TRANSFORMS_CONVERSIONS_H
