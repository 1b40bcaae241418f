//===- SyscallFilter.h - The system calls a job may make --------*- C++ -*-===//

#ifndef MLIRD_WORKER_PROCESS_SYSCALLFILTER_H
#define MLIRD_WORKER_PROCESS_SYSCALLFILTER_H

#include "support/Status.h"

#include <linux/filter.h>
#include <vector>

namespace mlird {

/// A seccomp filter, compiled once in the worker and loaded by each job.
class SyscallFilter {
public:
  /// `allowPaths` admits the calls that take a path. Only Landlock makes that
  /// safe, because seccomp cannot read the path.
  static absl::StatusOr<SyscallFilter> compile(bool allowPaths);

  /// Binds this process for good. It must have one thread.
  absl::Status load() const;

private:
  std::vector<sock_filter> program;
};

} // namespace mlird

#endif // MLIRD_WORKER_PROCESS_SYSCALLFILTER_H
