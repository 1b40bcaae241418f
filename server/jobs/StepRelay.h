//===- StepRelay.h - A job's steps, on their way to the client --*- C++ -*-===//

#ifndef MLIRD_SERVER_JOBS_STEPRELAY_H
#define MLIRD_SERVER_JOBS_STEPRELAY_H

#include "server/request/Limits.h"
#include "server/request/Reply.h"
#include "server/request/Request.h"
#include "support/Stopwatch.h"

namespace mlird::server {

/// Checks the pieces of steps that a job sends and passes them on, keeping only
/// the passes' times. For one thread.
class StepRelay {
public:
  /// Both must outlive this object.
  StepRelay(const Request &request, const Limit &limit)
      : request(request), limit(limit) {}

  /// Gives false if the job is to end, and `reply` then says why.
  bool accept(v1::TraceStep piece, Reply &reply);

  /// Adds the pass in which the job died, if it did, and the times.
  void finish(Reply &reply);

private:
  bool isWithinStep() const { return awaitedIr > 0 || awaitedConstants > 0; }
  bool isNext(const v1::TraceStep &piece) const;
  void forward(v1::TraceStep piece);

  const Request &request;
  const Limit &limit;
  /// The latest step, without its IR and constants, and how much of each is
  /// still to come.
  std::optional<v1::TraceStep> last;
  uint64_t awaitedIr = 0, awaitedConstants = 0;
  uint64_t totalBytes = 0, reportBytes = 0;
  bool stoppedJob = false;
  std::vector<v1::PassReport> passes;
  Stopwatch sinceLast;
};

} // namespace mlird::server

#endif // MLIRD_SERVER_JOBS_STEPRELAY_H
