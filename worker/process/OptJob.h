//===- OptJob.h - mlir-opt's driver, inside a job ---------------*- C++ -*-===//

#ifndef MLIRD_WORKER_PROCESS_OPTJOB_H
#define MLIRD_WORKER_PROCESS_OPTJOB_H

#include "mlir/IR/DialectRegistry.h"

namespace mlird {

class Job;

/// The first line of `--help`, as in mlir-opt.
constexpr char optDescription[] = "MLIR modular optimizer driver\n";

/// Upstream's own option parser and driver. They keep their state in the
/// process, which is safe because a job's process is used once.
class OptDriver {
public:
  /// Registers the flags. Make one, in the worker, after all passes.
  explicit OptDriver(mlir::DialectRegistry &registry);

  /// Runs the job's command line, and finishes the job.
  [[noreturn]] void run(Job &job);

private:
  /// The input and the output.
  using FileNames = std::pair<std::string, std::string>;
  FileNames parseFlags(llvm::MutableArrayRef<char *> argv);

  mlir::DialectRegistry &registry;
  std::string helpHeader;
};

} // namespace mlird

#endif // MLIRD_WORKER_PROCESS_OPTJOB_H
