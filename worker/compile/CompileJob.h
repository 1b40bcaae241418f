//===- CompileJob.h - Import, verify, run passes, print ---------*- C++ -*-===//

#ifndef MLIRD_WORKER_COMPILE_COMPILEJOB_H
#define MLIRD_WORKER_COMPILE_COMPILEJOB_H

#include "mlird/Worker.h"
#include "mlird/v1/status.pb.h"

namespace mlird {

class Job;

/// What a worker can compile with.
struct Toolchain {
  mlir::DialectRegistry &registry;
  llvm::ArrayRef<Importer> importers;
  llvm::ArrayRef<Exporter> exporters;
  const v1::ListPassesResponse &catalogue;
};

/// Compiles the job's input in a fresh context, and finishes the job.
[[noreturn]] void runCompileJob(Job &job, const Toolchain &toolchain);

} // namespace mlird

#endif // MLIRD_WORKER_COMPILE_COMPILEJOB_H
