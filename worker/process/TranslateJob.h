//===- TranslateJob.h - mlir-translate's driver, inside a job ---*- C++ -*-===//

#ifndef MLIRD_WORKER_PROCESS_TRANSLATEJOB_H
#define MLIRD_WORKER_PROCESS_TRANSLATEJOB_H

#include "llvm/Support/CommandLine.h"

namespace mlird {

class Job;

/// Is mlir-translate's `main`, with the translations of this worker.
int translateMain(int argc, char **argv, void (*registerTranslations)());

/// Runs that in a job. LLVM has one table of flags, which the worker fills with
/// mlir-opt's so that those jobs start fast. A translation's job first goes
/// back to the table as it was before.
class TranslateDriver {
public:
  /// Make one, in the worker, before the OptDriver.
  explicit TranslateDriver(void (*registerTranslations)());

  /// Runs the job's command line, and finishes the job.
  [[noreturn]] void run(Job &job);

private:
  void (*const registerTranslations)();
  decltype(llvm::cl::SubCommand::OptionsMap) flags;
  decltype(llvm::cl::SubCommand::PositionalOpts) positionals;
};

} // namespace mlird

#endif // MLIRD_WORKER_PROCESS_TRANSLATEJOB_H
