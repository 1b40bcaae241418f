//===- Messages.h - What a failed assertion says ----------------*- C++ -*-===//

#ifndef MLIRD_PASSES_CODEGEN_TOLLVM_MESSAGES_H
#define MLIRD_PASSES_CODEGEN_TOLLVM_MESSAGES_H

#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"

namespace mlird::codegen {

/// Marks a cf.assert whose failure is the fault of the caller, not of a node.
inline constexpr llvm::StringLiteral badArgumentAttribute =
    "mlird.bad_argument";

struct Message {
  /// For printf: one line without its end, with a %lld for each value.
  std::string format;
  /// Of type i64, and at most `lowering::maxShownValues`.
  llvm::SmallVector<mlir::Value> values;
};

/// Adds the node's name and the actual numbers to the message of `assertion`.
/// Any casts of the numbers go where `b` is.
Message composeMessage(mlir::ImplicitLocOpBuilder &b,
                       mlir::cf::AssertOp assertion);

/// Makes one op of `assertion` and the ops that lead to its numbers, so that no
/// cut through its block can hide them from `composeMessage`.
void encloseWithNumbers(mlir::cf::AssertOp assertion);

} // namespace mlird::codegen

#endif // MLIRD_PASSES_CODEGEN_TOLLVM_MESSAGES_H
