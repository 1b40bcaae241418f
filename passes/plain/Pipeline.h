//===- Pipeline.h - The steps of the plain path, in order -------*- C++ -*-===//

#ifndef MLIRD_PASSES_PLAIN_PIPELINE_H
#define MLIRD_PASSES_PLAIN_PIPELINE_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/PassManager.h"

namespace mlird::plain {

/// Adds the steps for a module of upstream dialects.
void addSteps(mlir::OpPassManager &passes);

/// Whether `module` is a library already, from either path. If so, adds what it
/// still needs to be a plain one.
bool addStepsForLibrary(mlir::ModuleOp module, mlir::OpPassManager &passes);

} // namespace mlird::plain

#endif // MLIRD_PASSES_PLAIN_PIPELINE_H
