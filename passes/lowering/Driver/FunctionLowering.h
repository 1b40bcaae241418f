//===- FunctionLowering.h - Lowers one function body ------------*- C++ -*-===//

#ifndef MLIRD_PASSES_LOWERING_DRIVER_FUNCTIONLOWERING_H
#define MLIRD_PASSES_LOWERING_DRIVER_FUNCTIONLOWERING_H

#include "passes/lowering/Driver/FrontEnd.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace mlird::lowering {

class ModuleLowering;

/// Walks a source function in order and fills in a new one. Ops of the front
/// end go to their operators, and upstream ops are copied.
class FunctionLowering {
public:
  /// `target` is empty, and has its argument types.
  FunctionLowering(ModuleLowering &module, mlir::func::FuncOp source,
                   mlir::func::FuncOp target);

  Emitter &getEmitter() { return b; }
  const FrontEnd &getFrontEnd() const;

  /// Lowers the body and gives the target the types of what it returns.
  Tensors lowerInferringResults(llvm::ArrayRef<Tensor> arguments);
  /// Lowers the body with the types that the source declares.
  void lowerAsDeclared();

  Tensor lookup(mlir::Value value) { return widened(values.lookup(value)); }

  Tensors inlineRegion(mlir::Region &region, llvm::ArrayRef<Tensor> arguments);
  Tensors call(mlir::FlatSymbolRefAttr callee,
               llvm::ArrayRef<Tensor> arguments);

  /// Checks `x` against the source type `declared`, which may sharpen its
  /// shape.
  Tensor conform(const Tensor &x, mlir::Type declared);

  /// The value of `x` with the lowered form of the source type `type`.
  mlir::Value adapt(const Tensor &x, mlir::Type type);

  /// Whether `error` only follows from one that a survey has noted.
  static bool isConsequence(const Emitter::Error &error) {
    return error.message.empty();
  }

  /// See Node::withFloatsWidened.
  bool widensFloats = false;

private:
  friend class Fork;

  Tensor widened(const Tensor &x);
  /// Lowers `op`, and the ops after it that its cases take in. Gives the next.
  mlir::Operation *lowerFrom(mlir::Operation *op);
  void lowerOp(mlir::Operation *op);
  bool requireOperands(mlir::Operation *op);
  void goOnAfterFailure(mlir::Operation *op);
  Tensors dispatch(mlir::Operation *op);
  Tensors copyOp(mlir::Operation *op);
  void copyRegion(mlir::Region &from, mlir::Region &to);
  Tensors lookupOperands(mlir::Operation *op);
  void define(mlir::Value source, const Tensor &x);
  Tensor refine(const Tensor &x, mlir::Type declared, bool useShape);

  ModuleLowering &module;
  mlir::func::FuncOp source, target;
  Emitter b;
  llvm::DenseMap<mlir::Value, Tensor> values;
  llvm::DenseMap<mlir::Block *, mlir::Block *> blocks;
  /// In a survey, the results of failed ops that nothing can stand for.
  llvm::DenseSet<mlir::Value> lost;

  /// The interrupted ops, innermost first, that regions are to go on with.
  llvm::SmallVector<mlir::Operation *> resumed;
  /// Where the current op's code goes, and how many regions and callees it has
  /// lowered.
  mlir::Block *opBlock;
  int bodyCount = 0;
  /// The callees that are being lowered in place.
  llvm::DenseSet<mlir::Operation *> inlined;
  std::vector<std::unique_ptr<mlir::Block>> discarded;
};

/// The lowered form of a type that cannot be inferred, as that of an entry
/// point's argument. If it has none, `problem` says why and the result is null.
mlir::Type lowerDeclaredType(mlir::Type type, std::string &problem);

} // namespace mlird::lowering

#endif // MLIRD_PASSES_LOWERING_DRIVER_FUNCTIONLOWERING_H
