//===- Survey.h - All that a module fails on --------------------*- C++ -*-===//

#ifndef MLIRD_PASSES_LOWERING_DRIVER_SURVEY_H
#define MLIRD_PASSES_LOWERING_DRIVER_SURVEY_H

#include "mlir/IR/BuiltinOps.h"

namespace mlird::lowering {

struct Problem {
  /// An op of the surveyed module, or null for the module as a whole.
  mlir::Operation *op;
  std::string reason;
  /// The name of an error code, or empty.
  std::string code;
};

/// Collects the problems of a module. In a copy that a survey has made, the
/// driver notes each op that fails and goes on, and in the end fails without a
/// diagnostic.
class Survey {
public:
  explicit Survey(mlir::ModuleOp module) : module(module) {}

  /// Its locations lead back to this survey and to the original ops, through
  /// whichever passes come before the driver.
  mlir::OwningOpRef<mlir::ModuleOp> makeCopy();
  /// Null for any other module than such a copy.
  static Survey *find(mlir::ModuleOp copy);

  /// An op keeps its first problem.
  void note(mlir::Location location, llvm::StringRef reason,
            llvm::StringRef code);
  /// For an operator that its front end has no row for.
  void noteUnsupported(mlir::Location location);
  /// The op that a location in a copy stands for, or null.
  static mlir::Operation *findOriginal(mlir::Location location);

  llvm::ArrayRef<Problem> getProblems() const { return problems; }

private:
  mlir::ModuleOp module;
  std::vector<Problem> problems;
  llvm::DenseSet<mlir::Operation *> noted;
};

} // namespace mlird::lowering

#endif // MLIRD_PASSES_LOWERING_DRIVER_SURVEY_H
