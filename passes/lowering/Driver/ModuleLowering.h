//===- ModuleLowering.h - Entry points, calls and globals -------*- C++ -*-===//

#ifndef MLIRD_PASSES_LOWERING_DRIVER_MODULELOWERING_H
#define MLIRD_PASSES_LOWERING_DRIVER_MODULELOWERING_H

#include "passes/lowering/Driver/FunctionLowering.h"
#include "passes/lowering/Driver/Survey.h"

#include "mlir/IR/SymbolTable.h"

#include <map>

namespace mlird::lowering {

/// Whether `op` is of a dialect that lowered modules may hold.
bool isOutputOp(mlir::Operation *op);

/// Builds the lowered module beside its source, starting from the entry points.
///
/// A callee is lowered once for each way it is called: the shapes of its
/// arguments, which dynamic sizes are equal, and small integer constants.
class ModuleLowering {
public:
  ModuleLowering(mlir::ModuleOp source, const FrontEnd &frontEnd);

  mlir::LogicalResult run();

  const FrontEnd &getFrontEnd() const { return frontEnd; }
  /// Null unless the lowering is to go on after an op has failed.
  Survey *getSurvey() const { return Survey::find(source); }

  Tensors call(FunctionLowering &caller, mlir::FlatSymbolRefAttr callee,
               llvm::ArrayRef<Tensor> arguments);

  /// Null if the source has no such function.
  mlir::func::FuncOp findFunction(mlir::FlatSymbolRefAttr name) const {
    return sourceSymbols.lookup<mlir::func::FuncOp>(name.getAttr());
  }

  /// Warns that `check` stands for a case of `fork` that failed with `error`,
  /// unless the check is in code that is dropped later.
  void warnIfKept(mlir::Operation *check, const Emitter::Error &error,
                  mlir::Operation *fork);

  /// How many ops are being lowered, one inside the other.
  int depth = 0;
  /// The same for forks, and how many ops all forks have lowered.
  int openForks = 0;
  int64_t forkedOps = 0;
  /// How often a callee was lowered in place because it passes bundles.
  int64_t inlinedCalls = 0;
  /// An error that must not become a check at run time.
  std::optional<Emitter::Error> fatalError;

private:
  /// One lowered copy of a function. The tensors are values inside it, and are
  /// kept only to be compared.
  struct Instance {
    mlir::func::FuncOp function;
    Tensors arguments, results;
    std::optional<Emitter::Error> error;
  };
  struct Callee {
    std::map<std::vector<intptr_t>, Instance> specialized;
    /// The copy with the declared types, for when inference cannot be used.
    std::optional<Instance> declared;
    bool isBeingLowered = false;
  };

  mlir::LogicalResult copyGlobals();
  mlir::LogicalResult lowerEntryPoints();
  mlir::LogicalResult lowerEntryPoint(mlir::func::FuncOp from,
                                      mlir::func::FuncOp to);
  mlir::func::FuncOp addFunction(mlir::func::FuncOp from, llvm::StringRef name,
                                 mlir::TypeRange argumentTypes);
  void dropFrontEndAttributes(mlir::Operation *op) const;
  void replaceSource();
  void emitWarnings();

  Tensors callSpecialized(Emitter &b, mlir::func::FuncOp from,
                          llvm::ArrayRef<Tensor> arguments);
  void specialize(Instance &instance, mlir::func::FuncOp from,
                  llvm::ArrayRef<Tensor> arguments, bool isTentative);
  Tensors callDeclared(FunctionLowering &caller, mlir::func::FuncOp from,
                       llvm::ArrayRef<Tensor> arguments);
  std::optional<Emitter::Error> lowerAsDeclared(mlir::func::FuncOp from,
                                                mlir::func::FuncOp to);

  const FrontEnd &frontEnd;
  mlir::ModuleOp source;
  mlir::OwningOpRef<mlir::ModuleOp> target;
  mlir::SymbolTable sourceSymbols, targetSymbols;
  std::map<mlir::Operation *, Callee> callees;
  /// Each with the op whose case it ended.
  std::vector<std::pair<Emitter::Error, mlir::Operation *>> failedCases;
  bool hasListedUnsupported = false;
};

} // namespace mlird::lowering

#endif // MLIRD_PASSES_LOWERING_DRIVER_MODULELOWERING_H
