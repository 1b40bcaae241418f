//===- Script.h - A request's transform script ------------------*- C++ -*-===//

#ifndef MLIRD_WORKER_COMPILE_SCRIPT_H
#define MLIRD_WORKER_COMPILE_SCRIPT_H

#include "mlir/IR/BuiltinOps.h"

namespace mlird {

class CompileHost;
class DiagnosticReporter;

/// The pass that runs a script.
constexpr llvm::StringLiteral interpreterPass = "transform-interpreter";

/// Makes the file `name` the script that transform-interpreter runs on
/// `payload`.
mlir::LogicalResult loadScript(llvm::StringRef name, mlir::ModuleOp payload,
                               CompileHost &host, DiagnosticReporter &reporter);

} // namespace mlird

#endif // MLIRD_WORKER_COMPILE_SCRIPT_H
