//===- Reproducer.h - MLIR's format for a failure to replay -----*- C++ -*-===//

#ifndef MLIRD_CLIENT_MLIRD_TRACE_REPRODUCER_H
#define MLIRD_CLIENT_MLIRD_TRACE_REPRODUCER_H

#include "client/mlird/trace/Recorder.h"

namespace mlird::client {

/// Writes a file to `path` that makes `job` end with `failure` again. It begins
/// at `state`, unless a replay shows that it needs the whole input and
/// pipeline. Gives a line that tells the user what to do with the file.
absl::StatusOr<std::string> writeReproducer(const Client &client,
                                            const CompileJob &job,
                                            const v1::CompileResponse &failure,
                                            std::optional<Checkpoint> state,
                                            const std::string &path);

} // namespace mlird::client

#endif // MLIRD_CLIENT_MLIRD_TRACE_REPRODUCER_H
