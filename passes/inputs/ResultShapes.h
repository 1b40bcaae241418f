//===- ResultShapes.h - Static results for upstream ops ---------*- C++ -*-===//

#ifndef MLIRD_PASSES_INPUTS_RESULTSHAPES_H
#define MLIRD_PASSES_INPUTS_RESULTSHAPES_H

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinOps.h"

namespace mlird::inputs {

/// Gives the results of `functions`, which nothing calls, the static sizes that
/// follow from their bodies. For a front end, lowering does that.
mlir::LogicalResult narrowResults(mlir::ModuleOp module,
                                  llvm::ArrayRef<mlir::func::FuncOp> functions);

} // namespace mlird::inputs

#endif // MLIRD_PASSES_INPUTS_RESULTSHAPES_H
