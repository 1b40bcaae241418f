//===- LowerToLLVM.h - Lowers any input to LLVM -----------------*- C++ -*-===//

#ifndef MLIRD_PASSES_LOWERTOLLVM_H
#define MLIRD_PASSES_LOWERTOLLVM_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/PassManager.h"

namespace mlird {

/// Adds each step that `lower-to-llvm` would run on `module`, which is none if
/// that has only the LLVM dialect. If it is marked for the plain path, adds the
/// steps of `plain-to-llvm` instead, unless it has been through them.
void addStepsToLLVM(mlir::ModuleOp module, mlir::OpPassManager &passes);

/// Adds the pipelines that run the front ends to MLIR's pass registry.
void registerPipelines();

} // namespace mlird

#endif // MLIRD_PASSES_LOWERTOLLVM_H
