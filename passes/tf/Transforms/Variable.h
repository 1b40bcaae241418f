//===- Variable.h - Loads and stores through a handle -----------*- C++ -*-===//

#ifndef MLIRD_PASSES_TF_TRANSFORMS_VARIABLE_H
#define MLIRD_PASSES_TF_TRANSFORMS_VARIABLE_H

#include "passes/tf/Transforms/TFBuilder.h"

#include "mlir/Dialect/MLProgram/IR/MLProgram.h"

namespace mlird::tf {

/// What one use of a handle stands for: a global, or a choice between several.
class Variable {
public:
  struct Candidate {
    int32_t tag;
    mlir::ml_program::GlobalOp global;
  };

  /// `candidates` are sorted by tag. If there are several, `tag` is the scalar
  /// that says which of them is meant.
  Variable(llvm::SmallVector<Candidate, 1> candidates, mlir::Value tag)
      : candidates(std::move(candidates)), tag(tag) {}

  /// The most precise type that fits every candidate.
  mlir::TensorType getValueType() const;

  mlir::Value load(TFBuilder &builder) const;
  void store(TFBuilder &builder, mlir::Value value) const;

private:
  using Access = llvm::function_ref<mlir::Value(mlir::ml_program::GlobalOp)>;

  /// Builds `access` for the global that is meant. It gives a value of `type`,
  /// or nothing if that is null.
  mlir::Value dispatch(TFBuilder &builder, mlir::Type type,
                       Access access) const;
  mlir::Value buildBranchIndex(TFBuilder &builder) const;

  llvm::SmallVector<Candidate, 1> candidates;
  mlir::Value tag;
};

} // namespace mlird::tf

#endif // MLIRD_PASSES_TF_TRANSFORMS_VARIABLE_H
