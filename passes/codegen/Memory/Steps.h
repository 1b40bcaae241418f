//===- Steps.h - From tensors to buffers ------------------------*- C++ -*-===//

#ifndef MLIRD_PASSES_CODEGEN_MEMORY_STEPS_H
#define MLIRD_PASSES_CODEGEN_MEMORY_STEPS_H

#include "mlir/IR/BuiltinOps.h"

/// Each is the body of a pass, which codegen/Passes.td describes.
namespace mlird::codegen {

mlir::LogicalResult declareGlobalAccess(mlir::ModuleOp module);
mlir::LogicalResult normalizeControlFlow(mlir::ModuleOp module);
mlir::LogicalResult bufferize(mlir::ModuleOp module);
mlir::LogicalResult defineGlobalAccess(mlir::ModuleOp module);
mlir::LogicalResult expandStridedCopies(mlir::ModuleOp module);

/// Whether a function of that name only reads its global.
bool isLoadAccessor(llvm::StringRef function);

} // namespace mlird::codegen

#endif // MLIRD_PASSES_CODEGEN_MEMORY_STEPS_H
