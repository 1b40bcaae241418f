//===- EntryPoints.h - What a model offers its callers ----------*- C++ -*-===//

#ifndef MLIRD_PASSES_ENTRYPOINTS_H
#define MLIRD_PASSES_ENTRYPOINTS_H

#include "passes/lowering/Driver/Signature.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinOps.h"

namespace mlird {

struct EntryPoint {
  /// The name that it has after lowering.
  std::string name;
  /// Several entry points may share one.
  mlir::func::FuncOp function;
  /// The types are the declared ones, so a result may be less exact than after
  /// lowering, or unranked. Every port has a name, which lowering keeps.
  lowering::Signature signature;
  /// The argument of `function` that each input is. Variables are no inputs.
  llvm::SmallVector<unsigned> arguments;
};

/// For a valid module of any front end or of none, lowered or not.
std::vector<EntryPoint> getEntryPoints(mlir::ModuleOp module);

} // namespace mlird

#endif // MLIRD_PASSES_ENTRYPOINTS_H
