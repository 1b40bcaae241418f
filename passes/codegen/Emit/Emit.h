//===- Emit.h - Writes LLVM IR and object files -----------------*- C++ -*-===//

#ifndef MLIRD_PASSES_CODEGEN_EMIT_EMIT_H
#define MLIRD_PASSES_CODEGEN_EMIT_EMIT_H

#include "mlir/IR/BuiltinOps.h"

/// Each takes a module in the LLVM dialect, which it may change, and optimizes
/// for the target that its settings name.
namespace mlird::codegen {

mlir::LogicalResult emitLLVM(mlir::ModuleOp module, llvm::raw_ostream &output);

/// The object is position-independent, and needs only libc and libm.
mlir::LogicalResult emitObject(mlir::ModuleOp module,
                               llvm::raw_ostream &output);

/// The same object as a shared library for Linux. It uses temporary files.
mlir::LogicalResult emitShared(mlir::ModuleOp module,
                               llvm::raw_ostream &output);

} // namespace mlird::codegen

#endif // MLIRD_PASSES_CODEGEN_EMIT_EMIT_H
