//===- Pipelines.h - The stages of lower-to-llvm ----------------*- C++ -*-===//

#ifndef MLIRD_PASSES_CODEGEN_PIPELINES_H
#define MLIRD_PASSES_CODEGEN_PIPELINES_H

#include "passes/codegen/Passes.h"

#include "mlir/Pass/PassManager.h"

/// The stages are in the order in which they run, on a module of upstream
/// dialects. `registerPipelines` says what each does.
namespace mlird::codegen {

void addPrepareStage(mlir::OpPassManager &passes);
void addGraphStage(mlir::OpPassManager &passes, bool fuse);
void addMemoryStage(mlir::OpPassManager &passes);
void addKernelsStage(mlir::OpPassManager &passes,
                     const VectorizeReductionsPassOptions &options);
void addToLLVMStage(mlir::OpPassManager &passes);

/// What `codegen-lower-deallocations` runs.
void addDeallocationPasses(mlir::OpPassManager &passes, bool hasUnfreedMemrefs);

/// Adds the stages to MLIR's pass registry.
void registerPipelines();

} // namespace mlird::codegen

#endif // MLIRD_PASSES_CODEGEN_PIPELINES_H
