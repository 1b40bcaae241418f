//===- Program.h - The functions around a loop ------------------*- C++ -*-===//

#ifndef MLIRD_PASSES_LOOPS_ANALYSIS_PROGRAM_H
#define MLIRD_PASSES_LOOPS_ANALYSIS_PROGRAM_H

#include "passes/loops/Analysis/Semantics.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace mlird::loops {

/// The `<{...}>` of an unregistered op, which its attributes leave out. Null
/// for other ops.
mlir::Attribute getUnregisteredProperties(mlir::Operation *op);

/// Calls are followed to this depth.
constexpr unsigned maxCallDepth = 200;

/// What some code holds, with all that it calls.
struct Summary {
  /// Without terminators. A callee counts once for each call.
  uint64_t ops = 0;
  /// Above maxCallDepth where there is recursion.
  unsigned callDepth = 0;
  bool hasEffects = false;
  Copying copying = Copying::Free;

  void add(const Summary &other);
};

/// The functions under one op; nothing outside it is read. It stays valid while
/// the code is rewritten to do the same, if no function is erased. For one
/// thread.
class Program {
public:
  Program(mlir::Operation *root, const Semantics &semantics);

  mlir::Operation *getRoot() const { return root; }
  const Semantics &getSemantics() const { return semantics; }
  mlir::SymbolTableCollection &getSymbols() { return symbols; }

  /// The function with a body that `symbol` names at `user`, or null.
  mlir::func::FuncOp lookup(mlir::Operation *user, mlir::SymbolRefAttr symbol);

  /// The functions that `op` names in any attribute.
  llvm::SmallVector<mlir::func::FuncOp> getReferenced(mlir::Operation *op);

  /// The body of the callee, if `op` is a func.call and that is one block that
  /// returns. Else null.
  mlir::Block *getCalleeBody(mlir::Operation *op);

  /// The scalar that every call passes for an argument of a private function.
  std::optional<llvm::APInt> getConstantArgument(mlir::Value argument) const;

  /// A callee is summarized once, so finish rewriting it first.
  Summary summarize(mlir::Block &block) { return summarize(block, 0); }
  Summary summarize(mlir::func::FuncOp function, unsigned depth = 0);

private:
  Summary summarize(mlir::Block &block, unsigned depth);
  void findConstantArguments();

  mlir::Operation *root;
  const Semantics &semantics;
  mlir::SymbolTableCollection symbols;
  llvm::DenseMap<mlir::Value, llvm::APInt> constantArguments;
  llvm::DenseMap<mlir::Operation *, Summary> summaries;
};

} // namespace mlird::loops

#endif // MLIRD_PASSES_LOOPS_ANALYSIS_PROGRAM_H
