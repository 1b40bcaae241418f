//===- Process.h - A process that is watched from outside -------*- C++ -*-===//

#ifndef MLIRD_LAUNCHER_PROCESS_H
#define MLIRD_LAUNCHER_PROCESS_H

#include "support/FileDescriptor.h"

#include <chrono>
#include <optional>
#include <sys/types.h>

namespace mlird::launcher {

/// Stays tied to one process, even when its id is used again.
class Process {
public:
  struct Usage {
    /// Its own pages, in memory or in swap, and its page tables.
    uint64_t memoryBytes;
    unsigned threads;
  };

  static absl::StatusOr<Process> open(pid_t pid);

  pid_t getPid() const { return pid; }

  /// Returns nothing once its main thread has ended.
  std::optional<Usage> measure() const;
  std::chrono::milliseconds getCpuTime() const;

  bool hasThread(pid_t thread) const;
  /// Whether its parent has collected it, so that it is no zombie either.
  bool isGone() const;
  void kill() const;

  /// Sets the soft limit, as far as the hard one allows.
  absl::Status limit(int resource, uint64_t value) const;

private:
  pid_t pid;
  FileDescriptor handle, status;
};

} // namespace mlird::launcher

#endif // MLIRD_LAUNCHER_PROCESS_H
