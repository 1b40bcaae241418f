//===- TranslateJob.cpp - mlir-translate's driver, inside a job -----------===//

#include "worker/process/TranslateJob.h"

#include "proto/Protocol.h"
#include "worker/process/Faults.h"
#include "worker/process/Job.h"
#include "worker/process/ToolCommand.h"

#include "mlir/IR/AsmState.h"
#include "mlir/Support/Timing.h"
#include "mlir/Tools/mlir-translate/MlirTranslateMain.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Signals.h"

#include <new>

using namespace mlir;
using namespace mlird;
namespace cl = llvm::cl;

int mlird::translateMain(int argc, char **argv,
                         void (*registerTranslations)()) {
  if (registerTranslations)
    registerTranslations();
  return failed(mlirTranslateMain(argc, argv, "MLIR Translation Testing Tool"));
}

TranslateDriver::TranslateDriver(void (*registerTranslations)())
    : registerTranslations(registerTranslations) {
  // Both tools have these, and a process can register them only once.
  registerAsmPrinterCLOptions();
  registerMLIRContextCLOptions();
  registerDefaultTimingManagerCLOptions();
  flags = cl::getRegisteredOptions();
  positionals = cl::SubCommand::getTopLevel().PositionalOpts;
}

/// These files get random names, in a folder that must exist.
static void prepareForSpirvFiles(Job &job) {
  const auto &arguments = job.getSettings().opt().arguments();
  for (int i = 0; i < arguments.size(); ++i) {
    auto [flag, prefix] = StringRef(arguments[i]).split('=');
    if (flag.ltrim('-') != spirvPrefixFlag)
      continue;
    if (flag == arguments[i] && i + 1 < arguments.size())
      prefix = arguments[i + 1];
    // Upstream reports a folder that is missing.
    (void)llvm::sys::fs::create_directory(llvm::sys::path::parent_path(prefix));
    job.getSummary().set_uncacheable(true);
  }
}

void TranslateDriver::run(Job &job) {
  std::vector<char *> argv = beginCommand(job);
  prepareForSpirvFiles(job);
  std::swap(cl::SubCommand::getTopLevel().OptionsMap, flags);
  std::swap(cl::SubCommand::getTopLevel().PositionalOpts, positionals);

  // Upstream has only a whole `main`, whose InitLLVM replaces the handlers of
  // signals and of `new`. Parsing comes next, so a flag can put the job's back.
  std::set_new_handler(nullptr);
  llvm::remove_bad_alloc_error_handler();
  cl::opt<bool> restoreHandlers("mlird-restore-handlers", cl::ReallyHidden,
                                cl::callback([&](const bool &) {
                                  // This brings back the handlers of a
                                  // sanitizer.
                                  if (job.isUnconfined())
                                    llvm::sys::unregisterHandlers();
                                  installFaultHandlers();
                                }));
  // Its contexts would start a thread for each core, whatever the job's share.
  std::vector<const char *> ours = {"--mlird-restore-handlers",
                                    "--mlir-disable-threading"};
  if (job.getSettings().opt().separate_output())
    ours.insert(ours.end(), {"-o", Job::outputPath});
  for (const char *argument : llvm::reverse(ours))
    argv.insert(argv.begin() + 1, const_cast<char *>(argument));

  int exitStatus =
      translateMain(argv.size(), argv.data(), registerTranslations);
  job.getSummary().set_no_output(false);
  job.finish(exitStatus);
}
