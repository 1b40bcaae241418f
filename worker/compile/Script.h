//===- Script.h - A request's transform script ------------------*- C++ -*-===//

#ifndef MLIRD_WORKER_COMPILE_SCRIPT_H
#define MLIRD_WORKER_COMPILE_SCRIPT_H

#include "mlir/IR/BuiltinOps.h"

namespace mlird {

class DiagnosticReporter;
class Job;

/// Makes the file `name` the script that transform-interpreter runs on
/// `payload`.
mlir::LogicalResult loadScript(llvm::StringRef name, mlir::ModuleOp payload,
                               Job &job, DiagnosticReporter &reporter);

} // namespace mlird

#endif // MLIRD_WORKER_COMPILE_SCRIPT_H
