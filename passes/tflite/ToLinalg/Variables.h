//===- Variables.h - Globals for resource variables -------------*- C++ -*-===//

#ifndef MLIRD_PASSES_TFLITE_TOLINALG_VARIABLES_H
#define MLIRD_PASSES_TFLITE_TOLINALG_VARIABLES_H

#include "mlir/IR/BuiltinOps.h"

namespace mlird::tflite {

/// On a read or an assignment, the global that holds the variable.
inline constexpr llvm::StringLiteral globalName = "mlird.global";
/// A global of one i1. On a read or an assignment, it tells whether the
/// variable has a value, unless it always has. On a tfl.call_once, it tells
/// whether the function has run.
inline constexpr llvm::StringLiteral flagName = "mlird.flag";

/// On a recurrent op, the global that holds the state in `operand`.
std::string getStateName(unsigned operand);

/// Adds the globals for the module's resource variables, recurrent ops and
/// tfl.call_once ops, and names them on the ops.
mlir::LogicalResult declareVariables(mlir::ModuleOp module);

} // namespace mlird::tflite

#endif // MLIRD_PASSES_TFLITE_TOLINALG_VARIABLES_H
