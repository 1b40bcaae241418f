//===- Flag.h - One bit of state between calls ------------------*- C++ -*-===//

#ifndef MLIRD_PASSES_TF_TOLINALG_FLAG_H
#define MLIRD_PASSES_TF_TOLINALG_FLAG_H

#include "mlir/Dialect/MLProgram/IR/MLProgram.h"
#include "mlir/IR/Builders.h"

namespace mlird::tf {

/// A private global that holds a condition.
class Flag {
public:
  /// Adds the global to the module of `symbols`, under a free name.
  Flag(mlir::SymbolTable &symbols, const llvm::Twine &name, bool initial);

  /// Gives an `i1`.
  mlir::Value load(mlir::ImplicitLocOpBuilder &b);
  void store(mlir::ImplicitLocOpBuilder &b, bool value);

private:
  mlir::ml_program::GlobalOp global;
};

} // namespace mlird::tf

#endif // MLIRD_PASSES_TF_TOLINALG_FLAG_H
