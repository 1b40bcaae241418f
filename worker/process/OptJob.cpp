//===- OptJob.cpp - mlir-opt's driver, inside a job -----------------------===//

#include "worker/process/OptJob.h"

#include "proto/Protocol.h"
#include "worker/compile/PassWatch.h"
#include "worker/process/Job.h"

#include "mlir/Pass/PassManager.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/MemoryBuffer.h"

#include <cstdlib>
#include <unistd.h>

using namespace mlir;
using namespace mlird;

static constexpr char programName[] = "mlird-opt";

static constexpr StringLiteral nativeCodeFlags[] = {
    "load", "load-dialect-plugin", "load-pass-plugin",
    "mlir-enable-debugger-hook", "x86-lvi-load-opt-plugin"};

/// Flags whose output differs from run to run, or that report on the run.
static constexpr StringLiteral measuringFlags[] = {"mlir-timing",
                                                   "mlir-pass-statistics",
                                                   "profile-actions-to",
                                                   "log-actions-to",
                                                   "stats",
                                                   "time-passes"};

[[noreturn]] static void refuse(Job &job, const Twine &reason) {
  llvm::errs() << programName << ": " << reason << "\n";
  job.finish(EXIT_FAILURE);
}

static bool hasFlag(const v1::OptCommand &command, StringRef flag) {
  return llvm::any_of(command.arguments(), [&](StringRef argument) {
    return argument.starts_with("-") &&
           argument.ltrim('-').split('=').first == flag;
  });
}

/// Upstream acts on some flags as it parses them, so this comes first.
static void screenArguments(Job &job) {
  const v1::OptCommand &command = job.getSettings().opt();
  for (StringRef argument : command.arguments())
    if (argument.starts_with("@"))
      refuse(job, "cannot open the response file '" + argument.substr(1) + "'");
  for (StringRef flag : nativeCodeFlags)
    if (hasFlag(command, flag))
      refuse(job, "--" + flag +
                      " is refused: a job may not load or hand over to native "
                      "code. Link your dialects and passes into a worker, and "
                      "serve it with mlird-server --worker");
  for (StringRef flag : measuringFlags)
    if (hasFlag(command, flag))
      job.getSummary().set_uncacheable(true);
}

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
  if (command.merge_streams())
    dup3(STDOUT_FILENO, STDERR_FILENO, /*flags=*/0);
  screenArguments(job);

  // The option parser calls exit after --help or a mistake.
  job.getSummary().set_no_output(true);
  on_exit(
      [](int status, void *job) { static_cast<Job *>(job)->finish(status); },
      &job);
  std::vector<char *> argv = {const_cast<char *>(programName)};
  for (const std::string &argument : command.arguments())
    argv.push_back(const_cast<char *>(argument.c_str()));
  auto [inputName, outputName] = parseFlags(argv);
  if (outputName != "-")
    refuse(job, "-o is for the client to handle; set separate_output instead");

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
