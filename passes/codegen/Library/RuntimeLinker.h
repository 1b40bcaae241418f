//===- RuntimeLinker.h - Copies the runtime into a module -------*- C++ -*-===//

#ifndef MLIRD_PASSES_CODEGEN_LIBRARY_RUNTIMELINKER_H
#define MLIRD_PASSES_CODEGEN_LIBRARY_RUNTIMELINKER_H

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/BuiltinOps.h"

namespace mlird::codegen {

/// What the symbols of the runtime start with.
constexpr llvm::StringLiteral runtimePrefix = "mlird.runtime.";

/// Builds calls of the functions in Runtime/, and then adds those functions.
class RuntimeLinker {
public:
  explicit RuntimeLinker(mlir::ModuleOp module);
  /// For another runtime, which the build has turned into this `text`.
  RuntimeLinker(mlir::ModuleOp module, llvm::StringRef text);

  static bool isLinkedInto(mlir::ModuleOp module);

  bool has(llvm::StringRef name) const { return bool(find(name)); }

  /// `name` is as in C.
  mlir::LLVM::CallOp call(mlir::ImplicitLocOpBuilder &b, llvm::StringRef name,
                          mlir::ValueRange arguments);

  /// Makes the loader call a function when it unloads the object.
  void callAtUnload(mlir::ImplicitLocOpBuilder &b, llvm::StringRef name);

  mlir::LLVM::LLVMFunctionType getType(llvm::StringRef name) const {
    return find(name).getFunctionType();
  }

  /// Moves in what the calls need. Fails if the module declares a function of
  /// the C library with another type.
  mlir::LogicalResult link();

private:
  mlir::LLVM::LLVMFuncOp find(llvm::StringRef name) const;

  mlir::ModuleOp module;
  mlir::OwningOpRef<mlir::ModuleOp> runtime;
  mlir::SymbolTable symbols;
  llvm::SetVector<mlir::Operation *> needed;
};

} // namespace mlird::codegen

#endif // MLIRD_PASSES_CODEGEN_LIBRARY_RUNTIMELINKER_H
