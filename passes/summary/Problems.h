//===- Problems.h - What keeps a module from compiling ----------*- C++ -*-===//

#ifndef MLIRD_PASSES_SUMMARY_PROBLEMS_H
#define MLIRD_PASSES_SUMMARY_PROBLEMS_H

#include "passes/lowering/Driver/Survey.h"

namespace mlird {

/// Gives a copy of `module` in upstream dialects, or null if that fails. Emits
/// no diagnostic.
mlir::OwningOpRef<mlir::ModuleOp> tryToLower(mlir::ModuleOp module);

/// Finds all that can be told of why `module` does not lower: to linalg if it
/// is of a front end, and otherwise to the LLVM dialect. Emits no diagnostic.
std::vector<lowering::Problem> findProblems(mlir::ModuleOp module);

} // namespace mlird

#endif // MLIRD_PASSES_SUMMARY_PROBLEMS_H
