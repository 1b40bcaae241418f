//===- Steps.h - From tensors to buffers ------------------------*- C++ -*-===//

#ifndef MLIRD_PASSES_CODEGEN_MEMORY_STEPS_H
#define MLIRD_PASSES_CODEGEN_MEMORY_STEPS_H

#include "mlir/IR/BuiltinOps.h"

/// In the order in which they run.
namespace mlird::codegen {

/// Rewrites scf.forall as scf.for, and a select of whole tensors as scf.if,
/// which leaves `bufferize` fewer kinds of control flow.
mlir::LogicalResult normalizeControlFlow(mlir::ModuleOp module);

/// Replaces tensors with buffers, and frees each after its last use. Unless the
/// module `freesItsBuffers`, it also frees those that the module allocates.
/// Such functions are left with bufferization.dealloc ops, for upstream's
/// passes to lower.
mlir::LogicalResult bufferize(mlir::ModuleOp module, bool freesItsBuffers);

/// Turns copies that would call MLIR's runtime library into linalg ops.
mlir::LogicalResult expandStridedCopies(mlir::ModuleOp module);

} // namespace mlird::codegen

#endif // MLIRD_PASSES_CODEGEN_MEMORY_STEPS_H
