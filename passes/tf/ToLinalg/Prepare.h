//===- Prepare.h - Readies a module for its operators -----------*- C++ -*-===//

#ifndef MLIRD_PASSES_TF_TOLINALG_PREPARE_H
#define MLIRD_PASSES_TF_TOLINALG_PREPARE_H

#include "mlir/IR/BuiltinOps.h"

namespace mlird::tf {

/// Removes what has no lowered form: the session initializer, whose work moves
/// to the first call of any entry point, assets, and the data of assertions.
/// Then checks that lists meet only the ops that know them.
mlir::LogicalResult prepareModule(mlir::ModuleOp module);

/// The names under which `function` is an entry point.
llvm::SmallVector<llvm::StringRef> getEntryNames(mlir::Operation *function);

} // namespace mlird::tf

#endif // MLIRD_PASSES_TF_TOLINALG_PREPARE_H
