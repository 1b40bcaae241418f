//===- JobProcess.h - One job, as the server sees it ------------*- C++ -*-===//

#ifndef MLIRD_SERVER_JOBS_JOBPROCESS_H
#define MLIRD_SERVER_JOBS_JOBPROCESS_H

#include "proto/CrashPage.h"
#include "server/jobs/JobFolder.h"
#include "server/jobs/StepRelay.h"
#include "server/jobs/WorkerProcess.h"
#include "server/request/Limits.h"
#include "server/request/Reply.h"
#include "server/request/Request.h"

namespace mlird::server {

/// A forked process that serves one request. All that it says is checked: it
/// may have been taken over by its input. Destroying this object kills it.
/// For one thread at a time.
class JobProcess {
public:
  /// Does not wait: the process confines itself and waits for `start`.
  static absl::StatusOr<std::unique_ptr<JobProcess>>
  fork(std::shared_ptr<WorkerProcess> worker, const Limits &limits,
       Allotment allotment, const WorkerSite &site);

  JobProcess(std::shared_ptr<WorkerProcess> worker, const Limits &limits,
             Allotment allotment, JobFolder folder);
  ~JobProcess();

  /// For before `start`: whether the process and its folder are still there.
  bool isUsable() const;

  /// `request` must last until `wait` has returned.
  absl::Status start(const Request &request, const RunTerms &terms);

  /// A crash or a limit is a reply. The error is Cancelled; Unavailable if
  /// another process may do better, as when the worker died; or Internal if the
  /// machine failed the job.
  absl::StatusOr<Reply> wait(const CancelCheck &isCancelled);

  /// For after `wait`: whether the process never took its request.
  bool wasFrozen() const { return frozen; }

private:
  bool hasReadRequest() const;
  absl::StatusOr<Reply> awaitEnd(const CancelCheck &isCancelled);
  /// Takes in what the job sends for a moment. Gives true once `reply` is
  /// whole.
  absl::StatusOr<bool> advance(Reply &reply);
  bool acceptDiagnostic(v1::Diagnostic &diagnostic, Reply &reply);
  absl::Status acceptAnswer(const wire::JobDone &done, Reply &reply);
  absl::Status takeStreams(Reply &reply);
  absl::Status acceptDeath(int waitStatus, Reply &reply);
  void salvage(Reply &reply);
  CrashPage readCrashPage() const;
  void stopAtLimit(const Limit &limit, const char *what, Reply &reply);
  /// Returns once the process can do nothing more.
  void kill();

  std::shared_ptr<WorkerProcess> worker;
  const Limits &limits;
  const Allotment allotment;
  JobFolder folder;
  Channel lifeline, channel;
  FileDescriptor crashPage, output, standardOutput, standardError;
  std::optional<StepRelay> steps;
  bool channelIsOpen = true, frozen = false, mayCache = false;
  double millisecondsLeft = 0;
  Stopwatch sinceStart;
  uint64_t inputSize = 0, diagnosticBytes = 0;
};

} // namespace mlird::server

#endif // MLIRD_SERVER_JOBS_JOBPROCESS_H
