//===- ModuleEditor.h - Taking parts out of any module ----------*- C++ -*-===//

#ifndef MLIRD_WORKER_REDUCE_MODULEEDITOR_H
#define MLIRD_WORKER_REDUCE_MODULEEDITOR_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

namespace mlird {

/// The steps of which shrinking edits are made. They know no dialect, so the
/// module must be verified afterwards.
class ModuleEditor {
public:
  /// What takes the place of a value that goes away. Where the choice is not to
  /// be had, it is a placeholder: a cast from nothing.
  enum class StandIn { ExistingValue, NewArgument, Placeholder };

  explicit ModuleEditor(mlir::ModuleOp module);

  /// Null unless `op` has a name in a symbol table.
  static mlir::StringAttr getSymbolName(mlir::Operation *op);
  static bool isTerminator(mlir::Operation *op);

  /// The attributes of `op` and its properties, even if it is unregistered.
  static llvm::SmallVector<mlir::NamedAttribute>
  getAttributes(mlir::Operation *op);
  /// Replaces one of them, or with null removes it.
  static void setAttribute(mlir::Operation *op, mlir::StringAttr name,
                           mlir::Attribute value);

  /// The ops that name `symbol`, or another symbol that has its name.
  llvm::ArrayRef<mlir::Operation *> getReferrers(mlir::Operation *symbol) const;
  /// Whether `function` is referred to by nothing but plain calls.
  bool isOnlyCalled(mlir::FunctionOpInterface function) const;
  /// The function around `op`, if it can be given another argument.
  mlir::FunctionOpInterface findOpenFunction(mlir::Operation *op) const;

  /// An op that is dropped leaves its block, but lives as long as the editor.
  static bool isDropped(mlir::Operation *op) { return !op->getBlock(); }
  void dropOp(mlir::Operation *op, StandIn standIn);
  /// Keeps those that something which stays refers to.
  void dropSymbols(llvm::ArrayRef<mlir::Operation *> symbols);
  /// Both need `isOnlyCalled`, and change the calls too.
  void dropArgument(mlir::FunctionOpInterface function, unsigned index);
  void dropResult(mlir::FunctionOpInterface function, unsigned index);
  /// Replaces `op` by the ops of `block`, whose arguments become `arguments`
  /// if those fit.
  void replaceByBlock(mlir::Operation *op, mlir::Block &block,
                      mlir::ValueRange arguments);
  /// Replaces `branch` by the ops of a successor that only it leads to.
  void followBranch(mlir::Operation *branch, unsigned successor);

private:
  /// Gives the uses of `values` to those of `others` if the types agree, and
  /// otherwise to stand-ins that are at hand before `op`.
  void replaceAll(mlir::ValueRange values, mlir::ValueRange others,
                  mlir::Operation *op);
  void replace(mlir::Value value, mlir::Operation *op, StandIn standIn);

  llvm::DenseMap<mlir::StringAttr, llvm::SmallVector<mlir::Operation *>>
      referrers;
  std::vector<mlir::OwningOpRef<mlir::Operation *>> dropped;
};

} // namespace mlird

#endif // MLIRD_WORKER_REDUCE_MODULEEDITOR_H
