//===- Output.h - Writing a module as MLIR ----------------------*- C++ -*-===//

#ifndef MLIRD_WORKER_COMPILE_OUTPUT_H
#define MLIRD_WORKER_COMPILE_OUTPUT_H

#include "mlird/v1/compile.pb.h"

#include "mlir/IR/AsmState.h"
#include "mlir/IR/BuiltinOps.h"

namespace mlird {

/// Writes text, in generic form if the module is invalid.
void printModule(mlir::ModuleOp module, const v1::CompileOptions &options,
                 mlir::FallbackAsmResourceMap &resources,
                 llvm::raw_ostream &output, bool isValid = true);

/// Writes the text of a compile's result, which alone may elide constants.
void printResult(mlir::ModuleOp module, const v1::CompileOptions &options,
                 mlir::FallbackAsmResourceMap &resources,
                 llvm::raw_ostream &output);

/// Writes bytecode if `options` ask for that, and otherwise text.
mlir::LogicalResult writeMlir(mlir::ModuleOp module,
                              const v1::CompileOptions &options,
                              mlir::FallbackAsmResourceMap &resources,
                              llvm::raw_ostream &output);

} // namespace mlird

#endif // MLIRD_WORKER_COMPILE_OUTPUT_H
