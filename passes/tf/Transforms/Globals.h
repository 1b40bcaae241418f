//===- Globals.h - Variables as ml_program globals --------------*- C++ -*-===//

#ifndef MLIRD_PASSES_TF_TRANSFORMS_GLOBALS_H
#define MLIRD_PASSES_TF_TRANSFORMS_GLOBALS_H

#include "passes/tf/Analysis/Instances.h"

#include "mlir/Dialect/MLProgram/IR/MLProgram.h"

#include <map>

namespace mlird::tf {

/// Hands out symbol names that collide with nothing in a module, not even with
/// an exported name, which a later lowering may make a symbol.
class SymbolNames {
public:
  explicit SymbolNames(mlir::ModuleOp module);

  /// Takes an exported name, unless some symbol has it.
  bool takeExported(mlir::StringAttr name);

  /// Takes `stem`, with a number after it if need be.
  mlir::StringAttr takeUnique(mlir::StringAttr stem);

private:
  llvm::DenseSet<mlir::StringAttr> symbols;
  llvm::DenseSet<mlir::StringAttr> exported;
  llvm::DenseMap<mlir::StringAttr, unsigned> lastSuffix;
};

/// The global of each variable, by its index in the ResourceTable.
using Globals = std::map<unsigned, mlir::ml_program::GlobalOp>;

/// Replaces the global tensors by globals, and adds one for each variable that
/// a tf.VarHandleOp in `instances` names.
Globals createGlobals(mlir::ModuleOp module, const ResourceTable &resources,
                      const std::deque<Instance> &instances, SymbolNames &names,
                      bool dropUnused);

/// The session's initializers in the order in which they run. Fails if one is
/// not a `func.func` with a body.
mlir::FailureOr<llvm::SmallVector<mlir::func::FuncOp>>
getInitializers(mlir::ModuleOp module, const mlir::SymbolTable &symbols);

/// Where the session initializers begin by storing constants, makes those the
/// globals' initial values, so that the weights are there without a call.
void foldInitializers(mlir::ModuleOp module);

/// Warns of each global that is loaded, but has neither a value nor a store.
/// That is what a model looks like when it is imported without its weights.
void warnOfMissingValues(mlir::ModuleOp module, const ResourceTable &resources,
                         const Globals &globals);

} // namespace mlird::tf

#endif // MLIRD_PASSES_TF_TRANSFORMS_GLOBALS_H
