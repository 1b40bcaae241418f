//===- OptJob.cpp - mlir-opt's driver, inside a job -----------------------===//

#include "worker/process/OptJob.h"

#include "proto/Protocol.h"
#include "worker/compile/PassWatch.h"
#include "worker/process/Job.h"
#include "worker/process/ToolCommand.h"

#include "mlir/Pass/PassManager.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace mlir;
using namespace mlird;

static std::unique_ptr<llvm::MemoryBuffer> openInput(Job &job, StringRef name) {
  std::optional<StringRef> content = job.getFiles().read(name);
  if (!content) {
    llvm::errs() << "cannot open input file '" << name
                 << "': No such file or directory\n";
    job.finish(EXIT_FAILURE);
  }
  return llvm::MemoryBuffer::getMemBuffer(
      *content, name == standardInputName ? "<stdin>" : name);
}

// Before MLIR 22 the flags cannot be registered ahead, which costs each job a
// few milliseconds.
#if LLVM_VERSION_MAJOR >= 22
OptDriver::OptDriver(DialectRegistry &registry)
    : registry(registry),
      helpHeader(registerCLIOptions(optDescription, registry)) {}

OptDriver::FileNames OptDriver::parseFlags(MutableArrayRef<char *> argv) {
  return parseCLIOptions(argv.size(), argv.data(), helpHeader);
}
#else
OptDriver::OptDriver(DialectRegistry &registry) : registry(registry) {}

OptDriver::FileNames OptDriver::parseFlags(MutableArrayRef<char *> argv) {
  return registerAndParseCLIOptions(argv.size(), argv.data(), optDescription,
                                    registry);
}
#endif

void OptDriver::run(Job &job) {
  const v1::OptCommand &command = job.getSettings().opt();
  std::vector<char *> argv = beginCommand(job);
  auto [inputName, outputName] = parseFlags(argv);
  if (outputName != "-")
    refuseCommand(
        job, "-o is for the client to handle; set separate_output instead");

  bool recoversFromCrashes =
      hasFlag(command, "mlir-pass-pipeline-crash-reproducer");
  const MlirOptMainConfig given = MlirOptMainConfig::createFromCLOptions();
  MlirOptMainConfig config = given;
  // This runs after the flags have been checked against a threaded context,
  // so the same ones are errors as in mlir-opt.
  config.setPassPipelineSetupFn([&](PassManager &manager) {
    MLIRContext *context = manager.getContext();
    bool mayUseThreads = context->isMultithreadingEnabled();
    context->disableMultithreading();
    // A reproducer records whether threading was on, so one thread must do.
    if (mayUseThreads && (job.getThreadCount() > 1 || recoversFromCrashes))
      context->setThreadPool(job.getThreadPool());
    watchPasses(manager, job.getCrashPage());
    return given.setupPassPipeline(manager);
  });

  bool needsInput = !config.shouldShowDialects() && !config.shouldListPasses();
  job.getSummary().set_no_output(!needsInput);
  job.getCrashPage().stage = CrashPage::Stage::Reading;
  // The overload that takes argv would install LLVM's signal handlers.
  LogicalResult result =
      MlirOptMain(command.separate_output() ? job.getOutput() : llvm::outs(),
                  needsInput ? openInput(job, inputName)
                             : llvm::MemoryBuffer::getMemBuffer(""),
                  registry, config);
  // MLIR then reports a crash as it does any other failure.
  if (recoversFromCrashes && failed(result))
    job.getSummary().set_uncacheable(true);
  job.finish(asMainReturnCode(result));
}
