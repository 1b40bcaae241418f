//===- Supervisor.h - Keeps a worker and spare jobs ready -------*- C++ -*-===//

#ifndef MLIRD_SERVER_WORKERS_SUPERVISOR_H
#define MLIRD_SERVER_WORKERS_SUPERVISOR_H

#include "server/workers/JobProcess.h"

#include <condition_variable>
#include <deque>
#include <thread>

namespace mlird::server {

struct SupervisorOptions {
  std::string program;
  std::filesystem::path workDir;
  Limits limits;
  /// How many processes to fork ahead of their requests.
  unsigned spareJobs;
};

/// Runs requests, and starts another worker whenever the last one has died.
/// Safe to use from any thread.
class Supervisor {
public:
  /// Fails if the first worker does not start.
  static absl::StatusOr<std::unique_ptr<Supervisor>>
  start(SupervisorOptions options);

  explicit Supervisor(SupervisorOptions options)
      : options(std::move(options)) {}
  ~Supervisor();

  /// Gives null between two workers.
  std::shared_ptr<const WorkerProcess> getWorker() const;

  /// Like `getWorker`, but waits a few seconds for the next one.
  absl::StatusOr<std::shared_ptr<WorkerProcess>> awaitWorker() const;

  /// Calls `listener` now and on each change with whether there is a worker. It
  /// is called under this object's lock.
  void setListener(std::function<void(bool)> listener);

  /// False if no job is forked and none can be, as when the disk is full.
  bool canStartJobs();

  /// A request that loses its worker is tried again on the next one.
  absl::StatusOr<Reply> run(const Request &request, unsigned threads,
                            const CancelCheck &isCancelled);

private:
  void supervise();
  void setWorker(std::shared_ptr<WorkerProcess> next);
  absl::Status addSpareJob();
  absl::StatusOr<std::unique_ptr<JobProcess>> takeJob();
  absl::StatusOr<Reply> runOnce(const Request &request, unsigned threads,
                                const CancelCheck &isCancelled);

  const SupervisorOptions options;
  mutable std::mutex mutex;
  mutable std::condition_variable changed;
  // Guarded by `mutex`.
  std::shared_ptr<WorkerProcess> worker;
  std::deque<std::unique_ptr<JobProcess>> spares;
  std::function<void(bool)> listener;
  bool stopping = false;

  std::jthread thread;
};

} // namespace mlird::server

#endif // MLIRD_SERVER_WORKERS_SUPERVISOR_H
