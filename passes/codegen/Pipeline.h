//===- Pipeline.h - Builds the passes of lower-to-llvm ----------*- C++ -*-===//

#ifndef MLIRD_PASSES_CODEGEN_PIPELINE_H
#define MLIRD_PASSES_CODEGEN_PIPELINE_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/PassManager.h"

#include <functional>

namespace mlird::codegen {

/// A step that fails has emitted an error.
using Step = std::function<mlir::LogicalResult(mlir::ModuleOp)>;

/// Adds registered passes, written as on the command line.
void addPasses(mlir::OpPassManager &passes, llvm::StringRef text);

/// Adds a function as a pass. `name` is what timings and errors call it, and
/// outlives the pass.
void addStep(mlir::OpPassManager &passes, llvm::StringRef name, Step step);

} // namespace mlird::codegen

#endif // MLIRD_PASSES_CODEGEN_PIPELINE_H
