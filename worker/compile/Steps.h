//===- Steps.h - Running a pipeline one pass at a time ----------*- C++ -*-===//

#ifndef MLIRD_WORKER_COMPILE_STEPS_H
#define MLIRD_WORKER_COMPILE_STEPS_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/PassManager.h"

namespace mlird {

class DiagnosticReporter;
class Job;

/// Writes the module as it now is.
using PrintModule = llvm::function_ref<void(llvm::raw_ostream &)>;

/// Runs `manager`, and sends a step for the input and for each entry at the top
/// of the pipeline. The steps have IR if the request asks for a trace. The last
/// is that of the first pass to raise an error.
mlir::LogicalResult runInSteps(mlir::PassManager &manager,
                               mlir::ModuleOp module, PrintModule print,
                               Job &job, const DiagnosticReporter &reporter);

} // namespace mlird

#endif // MLIRD_WORKER_COMPILE_STEPS_H
