//===- Constants.h - Brings constants to LLVM -------------------*- C++ -*-===//

#ifndef MLIRD_PASSES_CODEGEN_TOLLVM_CONSTANTS_H
#define MLIRD_PASSES_CODEGEN_TOLLVM_CONSTANTS_H

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

namespace mlird::codegen {

/// Null unless `global` is an array that has one number throughout.
mlir::SplatElementsAttr getSplat(mlir::LLVM::GlobalOp global);

/// Writes the elements of an array as one string or blob of bytes, if they have
/// no padding.
void flattenGlobal(mlir::LLVM::GlobalOp global);

} // namespace mlird::codegen

#endif // MLIRD_PASSES_CODEGEN_TOLLVM_CONSTANTS_H
