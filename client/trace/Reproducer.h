//===- Reproducer.h - MLIR's format for a failure to replay -----*- C++ -*-===//

#ifndef MLIRD_CLIENT_TRACE_REPRODUCER_H
#define MLIRD_CLIENT_TRACE_REPRODUCER_H

#include "client/trace/Recorder.h"

namespace mlird::client {

/// Writes the state before the failure of `job` to `path`, in the form that
/// --run-reproducer reads. Without a checkpoint, that is the job's own input
/// and pipeline. Gives a line that tells the user what to do with the file.
absl::StatusOr<std::string> writeReproducer(const CompileJob &job,
                                            std::optional<Checkpoint> state,
                                            const std::string &path);

} // namespace mlird::client

#endif // MLIRD_CLIENT_TRACE_REPRODUCER_H
