//===- Instrumentation.h - Sanitizers and coverage in a worker --*- C++ -*-===//

#ifndef MLIRD_WORKER_PROCESS_INSTRUMENTATION_H
#define MLIRD_WORKER_PROCESS_INSTRUMENTATION_H

#include "mlird/wire/worker.pb.h"

namespace mlird {

/// Tells which runtimes this program was linked with.
wire::Instrumentation findInstrumentation();

/// Has a sanitizer call `callback` when it ends the process after a report.
/// Returns false if there is no sanitizer.
bool setSanitizerCallback(void (*callback)());

/// Adds this process's coverage counts, if it has any, to those on disk.
void writeCoverage();

/// Sets the counts to zero, so that a job does not repeat the worker's.
void resetCoverage();

} // namespace mlird

#endif // MLIRD_WORKER_PROCESS_INSTRUMENTATION_H
