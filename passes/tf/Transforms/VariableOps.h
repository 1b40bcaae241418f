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
    /// Combines all of it, or a part, with its last operand.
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
};

} // namespace mlird::tf

#endif // MLIRD_PASSES_TF_TRANSFORMS_VARIABLEOPS_H
