//===- Steps.h - Running a pipeline one pass at a time ----------*- C++ -*-===//

#ifndef MLIRD_WORKER_COMPILE_STEPS_H
#define MLIRD_WORKER_COMPILE_STEPS_H

#include "mlird/v1/compile.pb.h"
#include "support/Stopwatch.h"
#include "worker/compile/Constants.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/PassManager.h"
#include "llvm/Support/BLAKE3.h"

namespace mlird {

class CompileHost;
class DiagnosticReporter;

/// Writes the module as it now is, in generic form unless it is valid.
using PrintModule = std::function<void(llvm::raw_ostream &, bool isValid)>;

/// Gives the passes that are to follow the pipeline. The module is then valid,
/// and as the pipeline leaves it.
using GetLaterPasses = std::function<mlir::OpPassManager &()>;

/// Runs passes, and sends a step for the input and for each entry at the top of
/// a manager. The steps have IR if `options` ask for a trace. The last is that
/// of the first pass to raise an error.
class StepRunner {
public:
  StepRunner(mlir::ModuleOp module, PrintModule print,
             GetLaterPasses getLaterPasses, const v1::CompileOptions &options,
             CompileHost &host, const DiagnosticReporter &reporter)
      : module(module), print(std::move(print)),
        getLaterPasses(std::move(getLaterPasses)), options(options), host(host),
        reporter(reporter) {}

  /// Sends the input, with `replay`, and runs the pipeline.
  mlir::LogicalResult runPipeline(mlir::PassManager &manager,
                                  const v1::Replay &replay);

  /// Goes on with the `manager` that `getLaterPasses` gave.
  mlir::LogicalResult runLaterPasses(mlir::PassManager &manager) {
    return run(manager);
  }

private:
  /// A pass that gave up leaves IR in an unknown state, which is not printed.
  enum class IrState { Valid, Invalid, Unknown };

  mlir::LogicalResult run(mlir::PassManager &manager);
  void listPasses(mlir::OpPassManager &manager);
  /// Sends the next step, with whatever `step` has already.
  void send(bool failed, IrState state, v1::TraceStep step = {});
  /// Writes the text of a step, and returns the size of the module printed
  /// whole. With `takeConstant`, the text refers to its large constants.
  uint64_t printStep(bool isValid,
                     llvm::function_ref<void(llvm::StringRef)> takeText,
                     ConstantSplitter::TakeConstant takeConstant);
  void sendWithIr(v1::TraceStep step);

  mlir::ModuleOp module;
  PrintModule print;
  GetLaterPasses getLaterPasses;
  const v1::CompileOptions &options;
  CompileHost &host;
  const DiagnosticReporter &reporter;
  std::vector<std::string> passes;
  /// How many of `passes` are the pipeline's.
  size_t pipelineSize = 0;
  std::string nextName;
  uint32_t index = 0;
  bool ended = false;
  std::optional<llvm::BLAKE3Result<>> lastDigest;
  ConstantIndex constants;
  Stopwatch stopwatch;
};

} // namespace mlird

#endif // MLIRD_WORKER_COMPILE_STEPS_H
