//===- UnsetVariables.h - Variables with no initial value -------*- C++ -*-===//

#ifndef MLIRD_PASSES_TF_TOLINALG_UNSETVARIABLES_H
#define MLIRD_PASSES_TF_TOLINALG_UNSETVARIABLES_H

#include "mlir/IR/BuiltinOps.h"

namespace mlird::tf {

/// Keeps a lowered module from computing with a variable that holds nothing. A
/// read is an error if no op assigns the variable. Otherwise the program checks
/// that one did, unless the same block has.
mlir::LogicalResult guardUnsetVariables(mlir::ModuleOp module);

} // namespace mlird::tf

#endif // MLIRD_PASSES_TF_TOLINALG_UNSETVARIABLES_H
