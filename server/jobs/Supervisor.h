//===- Supervisor.h - Keeps a worker and spare jobs ready -------*- C++ -*-===//

#ifndef MLIRD_SERVER_JOBS_SUPERVISOR_H
#define MLIRD_SERVER_JOBS_SUPERVISOR_H

#include "server/jobs/JobProcess.h"
#include "support/Mutex.h"

#include <atomic>
#include <deque>
#include <thread>

namespace mlird::server {

struct SupervisorOptions {
  WorkerSite site;
  Limits limits;
  /// How many processes to fork ahead of their requests, and what each may
  /// hold.
  unsigned spareJobs;
  Allotment spareAllotment;
};

/// Runs requests, and starts another worker whenever the last one has died, is
/// frozen or has been built again. Safe to use from any thread.
class Supervisor {
public:
  /// Does not wait for the first worker. If that does not start, `awaitWorker`
  /// says why, and no other is tried.
  Supervisor(WorkerProgram program, SupervisorOptions options);
  ~Supervisor();

  /// Gives null between two workers.
  std::shared_ptr<WorkerProcess> getWorker() const;

  /// An error once it has given up, so that it will never have a worker.
  absl::Status getFailure() const;

  /// Like `getWorker`, but if the program has been built again, it waits until
  /// that has been tried, or `patience` has run out.
  std::shared_ptr<WorkerProcess> getLatestWorker(std::chrono::seconds patience);

  /// Like `getLatestWorker`, but between two workers it waits a few seconds.
  absl::StatusOr<std::shared_ptr<WorkerProcess>> awaitWorker();

  /// Forks a job ahead of its request, unless there are enough.
  absl::Status addSpareJob();

  /// False if no job is forked and none can be, or if the disk has failed a job
  /// and is still full.
  bool canStartJobs();

  /// A request that loses its worker is tried again on the next one.
  absl::StatusOr<Reply> run(const Request &request, const RunTerms &terms,
                            const CancelCheck &isCancelled);

private:
  void supervise();
  /// Returns after a while. Gives false if `current` can serve no more.
  bool watch(WorkerProcess &current);
  void pickUpRebuild(const WorkerProcess &current);
  void setWorker(std::shared_ptr<WorkerProcess> next);
  void giveUp(const absl::Status &reason);
  absl::Status checkFolder(const WorkerProcess &current) const;
  absl::StatusOr<std::unique_ptr<JobProcess>> takeJob(Allotment allotment);
  absl::StatusOr<Reply> runOnce(const Request &request, const RunTerms &terms,
                                const CancelCheck &isCancelled);

  const WorkerProgram program;
  const SupervisorOptions options;
  /// An eventfd that wakes the supervising thread. Only that thread starts
  /// workers, because a worker dies with the thread that started it.
  const FileDescriptor wakeUp;
  /// For that thread alone: the stamp of a build that took long to fail.
  std::string hangingBuild;
  std::atomic<bool> doubtsDisk = false;
  mutable Mutex mutex;
  ConditionVariable changed;
  std::shared_ptr<WorkerProcess> worker ABSL_GUARDED_BY(mutex);
  std::deque<std::unique_ptr<JobProcess>> spares ABSL_GUARDED_BY(mutex);
  /// The stamp of the last build that did not start.
  std::string brokenBuild ABSL_GUARDED_BY(mutex);
  /// How often the files on disk have been compared with the worker's.
  uint64_t comparisons ABSL_GUARDED_BY(mutex) = 0;
  absl::Status failure ABSL_GUARDED_BY(mutex);
  bool starting ABSL_GUARDED_BY(mutex) = true;
  bool stopping ABSL_GUARDED_BY(mutex) = false;

  std::jthread thread;
};

} // namespace mlird::server

#endif // MLIRD_SERVER_JOBS_SUPERVISOR_H
