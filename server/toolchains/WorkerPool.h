//===- WorkerPool.h - The workers that are kept running ---------*- C++ -*-===//

#ifndef MLIRD_SERVER_TOOLCHAINS_WORKERPOOL_H
#define MLIRD_SERVER_TOOLCHAINS_WORKERPOOL_H

#include "server/jobs/Supervisor.h"

#include <map>

namespace mlird::server {

struct PoolOptions {
  unsigned maxWorkers = 8;
  unsigned idleSeconds = 600;
};

/// Starts a supervisor for a program when it is first needed, and ends the
/// least recently used ones. One that a caller still holds is never ended, so
/// the limit is passed while more programs than that have a job. Safe to use
/// from any thread.
class WorkerPool {
public:
  WorkerPool(PoolOptions options, SupervisorOptions supervision)
      : options(options), supervision(std::move(supervision)) {}

  /// Does not wait for its worker.
  std::shared_ptr<Supervisor> acquire(const WorkerProgram &program);

  /// For a program that is about to be removed, and that nobody holds.
  void drop(const std::string &path);

  /// Ends what has been idle for too long, or is over the limit.
  void expire();

  bool isWarm(const std::string &path) const;
  unsigned countWarm() const;

private:
  using Clock = std::chrono::steady_clock;

  struct Entry {
    std::shared_ptr<Supervisor> supervisor;
    Clock::time_point start, lastUse;
  };

  const PoolOptions options;
  const SupervisorOptions supervision;
  mutable Mutex mutex;
  /// By the program's path.
  std::map<std::string, Entry> entries ABSL_GUARDED_BY(mutex);
};

} // namespace mlird::server

#endif // MLIRD_SERVER_TOOLCHAINS_WORKERPOOL_H
