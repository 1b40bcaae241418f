//===- Steps.h - Running a pipeline one pass at a time ----------*- C++ -*-===//

#ifndef MLIRD_WORKER_COMPILE_STEPS_H
#define MLIRD_WORKER_COMPILE_STEPS_H

#include "mlird/v1/compile.pb.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/PassManager.h"

namespace mlird {

class DiagnosticReporter;
class Job;

/// Writes the module as it now is, in generic form unless it is valid.
using PrintModule = llvm::function_ref<void(llvm::raw_ostream &, bool isValid)>;

/// Runs `manager`, and sends a step for the input and for each entry at the top
/// of the pipeline. The steps have IR if `options` ask for a trace. The first
/// has `replay`, and the last is that of the first pass to raise an error.
mlir::LogicalResult runInSteps(mlir::PassManager &manager,
                               mlir::ModuleOp module, PrintModule print,
                               const v1::CompileOptions &options,
                               const v1::Replay &replay, Job &job,
                               const DiagnosticReporter &reporter);

} // namespace mlird

#endif // MLIRD_WORKER_COMPILE_STEPS_H
