//===- VariableOps.h - The ops that work on variables -----------*- C++ -*-===//

#ifndef MLIRD_PASSES_TF_TRANSFORMS_VARIABLEOPS_H
#define MLIRD_PASSES_TF_TRANSFORMS_VARIABLEOPS_H

#include "passes/tf/Analysis/Resources.h"
#include "passes/tf/Transforms/Variable.h"

namespace mlird::tf {

/// The names of the ops in the table.
std::vector<std::string> listVariableOps();

/// One row of the table of ops that work on variables.
struct VariableOp {
  /// What the op does with a variable's content.
  enum Kind {
    /// Takes nothing but its shape, or nothing at all.
    Inspect,
    /// Gives all of it, or a part, as its one result.
    Read,
    ReadPart,
    /// Combines all of it, or a part, with an update.
    Write,
    WritePart,
  };

  /// The row for `op`, or null.
  static const VariableOp *lookup(mlir::Operation *op);

  /// Says what is wrong with the form of `op`, if anything.
  std::optional<std::string> checkForm(mlir::Operation *op) const;

  /// Says why a well-formed `op` cannot work on `variable`, if it cannot.
  std::optional<std::string> checkUse(mlir::Operation *op,
                                      const Resource &variable) const;

  llvm::StringLiteral name;
  Kind kind;
  /// The operands are this many handles, then this many other tensors.
  unsigned numHandles;
  unsigned numValues;
  unsigned numResults;
  /// Builds the op's replacement, and returns its result if it has one.
  mlir::Value (*lower)(TFBuilder &builder, mlir::Operation *op,
                       llvm::ArrayRef<Variable> variables,
                       llvm::StringRef valueOp);
  /// The op on values that tells this row from others with the same `lower`.
  llvm::StringLiteral valueOp = "";
  /// How many operands follow the update.
  unsigned numAfterUpdate = 0;
};

/// The rows for the optimizers.
llvm::ArrayRef<VariableOp> getOptimizers();

/// Gives `x`, checked to have the shape of `variable`. Arithmetic on values
/// would broadcast, which ops on variables do not.
mlir::Value requireShapeOf(TFBuilder &b, const Variable &variable,
                           mlir::Value x);

/// Changes one row of each variable, given its update.
using RowUpdate = llvm::function_ref<void(
    llvm::MutableArrayRef<mlir::Value> rows, mlir::Value update)>;

/// Builds a loop, so that a repeated index sees the update before:
///
///   for i in range(size(indices)):
///     update([v[indices[i]] for v in variables], updates[i])
void updateRowsInTurn(TFBuilder &b, llvm::ArrayRef<Variable> variables,
                      mlir::Value indices, mlir::Value updates,
                      RowUpdate update);

} // namespace mlird::tf

#endif // MLIRD_PASSES_TF_TRANSFORMS_VARIABLEOPS_H
