//===- ByteWidth.h - The size of an element ---------------------*- C++ -*-===//

#ifndef MLIRD_PASSES_CODEGEN_TARGET_BYTEWIDTH_H
#define MLIRD_PASSES_CODEGEN_TARGET_BYTEWIDTH_H

#include "mlir/IR/BuiltinTypes.h"

namespace mlird::codegen {

/// A resource with fewer elements is made foldable. A splat with more is filled
/// at run time, and takes no room in the object.
inline constexpr int64_t manyElements = 4096;

/// How many bytes an element has in a resource, and in memory.
inline int64_t getByteWidth(mlir::Type type) {
  if (auto complex = mlir::dyn_cast<mlir::ComplexType>(type))
    return 2 * getByteWidth(complex.getElementType());
  if (!type.isIntOrFloat())
    return sizeof(int64_t);
  return llvm::divideCeilSigned(type.getIntOrFloatBitWidth(), 8);
}

} // namespace mlird::codegen

#endif // MLIRD_PASSES_CODEGEN_TARGET_BYTEWIDTH_H
