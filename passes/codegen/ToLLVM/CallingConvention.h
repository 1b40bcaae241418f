//===- CallingConvention.h - Passes scalars as C does -----------*- C++ -*-===//

#ifndef MLIRD_PASSES_CODEGEN_TOLLVM_CALLINGCONVENTION_H
#define MLIRD_PASSES_CODEGEN_TOLLVM_CALLINGCONVENTION_H

#include "passes/codegen/Target/Target.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

/// The code extends each narrow integer that it hands to C, and relies on the
/// upper bits of none that it is handed.
namespace mlird::codegen {

/// Fails with an error about the entry point `name`, if C cannot pass one of
/// the types of `function`.
mlir::LogicalResult checkCallableFromC(mlir::func::FuncOp function,
                                       llvm::StringRef name,
                                       const Target &target);

/// Makes `function`, which C calls through MLIR's C interface, take and give
/// scalars as C does.
void adaptToCallerInC(mlir::func::FuncOp function, const Target &target);

/// Finishes `adaptToCallerInC` on the C interface, which upstream has made to
/// give any struct through a pointer.
void returnComplexByValue(mlir::LLVM::LLVMFuncOp interface);

/// Does the same for the functions that `module` calls and only declares.
mlir::LogicalResult adaptToCalleesInC(mlir::ModuleOp module,
                                      const Target &target);

} // namespace mlird::codegen

#endif // MLIRD_PASSES_CODEGEN_TOLLVM_CALLINGCONVENTION_H
