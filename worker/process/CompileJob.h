//===- CompileJob.h - A compile, inside a job -------------------*- C++ -*-===//

#ifndef MLIRD_WORKER_PROCESS_COMPILEJOB_H
#define MLIRD_WORKER_PROCESS_COMPILEJOB_H

#include "worker/compile/Compile.h"

namespace mlird {

class Job;

/// Compiles the job's request, and finishes the job.
[[noreturn]] void runCompileJob(Job &job, const Toolchain &toolchain);

} // namespace mlird

#endif // MLIRD_WORKER_PROCESS_COMPILEJOB_H
