//===- HandleAnalysis.h - Where each handle may come from -------*- C++ -*-===//
//
// A function is analysed once, in terms of its own arguments, and each call
// puts its operands in their place. So callers do not blur one another, and
// recursion ends at a fixed point like any loop.
//
//===----------------------------------------------------------------------===//

#ifndef MLIRD_PASSES_TF_ANALYSIS_HANDLEANALYSIS_H
#define MLIRD_PASSES_TF_ANALYSIS_HANDLEANALYSIS_H

#include "passes/tf/Analysis/Resources.h"

#include "mlir/Analysis/DataFlowFramework.h"

namespace mlird::tf {

/// The lattice value of a handle: everything it may be.
struct Origins {
  static Origins join(const Origins &lhs, const Origins &rhs);
  bool operator==(const Origins &) const = default;
  void print(llvm::raw_ostream &os) const;

  ResourceSet resources;
  /// Positions among the arguments of the enclosing function.
  llvm::SparseBitVector<> arguments;
};

/// Traces the handles in a module's functions, whose tf_executor graphs must
/// have been flattened. Every branch counts as one that may be taken.
class HandleAnalysis {
public:
  explicit HandleAnalysis(mlir::ModuleOp module);

  const mlir::SymbolTable &getSymbols() const { return symbols; }
  const ResourceTable &getResources() const { return resources; }
  const Origins &getOrigins(mlir::Value handle) const;

  /// The handles of the same function that `handle` is directly taken from.
  llvm::ArrayRef<mlir::Value> getPredecessors(mlir::Value handle) const;

  /// Whether `use` only passes its handle on, to a place that is traced too.
  bool isFollowed(mlir::OpOperand &use) const {
    return followed.contains(&use);
  }

private:
  class Propagation;

  mlir::SymbolTable symbols;
  ResourceTable resources;
  llvm::DenseMap<mlir::Value, llvm::SmallVector<mlir::Value, 2>> predecessors;
  llvm::DenseSet<mlir::OpOperand *> followed;
  mlir::DataFlowSolver solver;
};

} // namespace mlird::tf

#endif // MLIRD_PASSES_TF_ANALYSIS_HANDLEANALYSIS_H
