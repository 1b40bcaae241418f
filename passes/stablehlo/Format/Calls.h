//===- Calls.h - Which functions use which ----------------------*- C++ -*-===//

#ifndef MLIRD_PASSES_STABLEHLO_FORMAT_CALLS_H
#define MLIRD_PASSES_STABLEHLO_FORMAT_CALLS_H

#include "mlir/IR/BuiltinOps.h"

namespace mlird::stablehlo {

/// Visits each mention of a function in `root`, which has been verified.
void walkCallees(
    mlir::Operation *root,
    llvm::function_ref<void(mlir::Operation *user, mlir::StringAttr callee)>
        visit);

/// Erases the private functions that no public one reaches. Unlike
/// `symbol-dce`, it keeps meshes, which only text refers to.
void eraseUnusedFunctions(mlir::ModuleOp module);

} // namespace mlird::stablehlo

#endif // MLIRD_PASSES_STABLEHLO_FORMAT_CALLS_H
