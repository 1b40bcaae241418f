//===- Exports.h - The functions that the header declares -------*- C++ -*-===//

#ifndef MLIRD_PASSES_CODEGEN_LIBRARY_EXPORTS_H
#define MLIRD_PASSES_CODEGEN_LIBRARY_EXPORTS_H

#include "passes/codegen/Library/State.h"

namespace mlird::codegen {

/// What the code asks of an instance, beside its state.
struct Needs {
  int64_t scratchBytes = 0;
  bool sharesLoops = false;
};

/// Adds them and the description, if the module has any invoker. Each only
/// passes the model's tables to the runtime.
mlir::LogicalResult exportInstances(mlir::ModuleOp module, const State &state,
                                    const Needs &needs, RuntimeLinker &runtime);

} // namespace mlird::codegen

#endif // MLIRD_PASSES_CODEGEN_LIBRARY_EXPORTS_H
