//===- ForkServer.h - One process for each job ------------------*- C++ -*-===//

#ifndef MLIRD_WORKER_PROCESS_FORKSERVER_H
#define MLIRD_WORKER_PROCESS_FORKSERVER_H

#include "mlird/wire/worker.pb.h"
#include "proto/Channel.h"

#include <optional>

namespace mlird {

/// What a new job's process is given.
struct ForkedJob {
  wire::Fork limits;
  /// Indexed by wire::ForkDescriptor.
  std::vector<FileDescriptor> descriptors;
};

/// Forks whenever the server asks, kills a job whose lifeline the server has
/// closed, and reports how each one ended.
///
/// Like fork, it returns in many processes: in each job with what the job is
/// given, having closed all else, and in the worker with nothing once the
/// server has gone. No request passes through the worker, so no job can find
/// another's data in the memory that it inherits.
absl::StatusOr<std::optional<ForkedJob>> forkJobs(Channel server);

} // namespace mlird

#endif // MLIRD_WORKER_PROCESS_FORKSERVER_H
