//===- Scheduler.h - A bounded, fair queue for jobs -------------*- C++ -*-===//

#ifndef MLIRD_SERVER_SCHEDULING_SCHEDULER_H
#define MLIRD_SERVER_SCHEDULING_SCHEDULER_H

#include "server/request/Request.h"
#include "support/Mutex.h"

#include <list>
#include <map>

namespace mlird::server {

struct SchedulerOptions {
  unsigned workers;
  /// How many calls may be in progress beyond `workers`.
  uint64_t maxQueueJobs = 256;
  /// Of requests and unsent replies. The largest is not counted, so that one
  /// very large call neither starves nor keeps the others out.
  uint64_t maxQueueBytes;
  /// The memory of all running jobs, and the most for one.
  uint64_t jobsMemory, maxJobMemory;

  /// What a job gets when it asks for no more, and memory is not short.
  uint64_t getShare() const {
    return std::min(maxJobMemory, jobsMemory / workers);
  }
};

/// What a job is given with its turn.
struct Grant {
  uint64_t memory;
  /// The number of other workers that have nothing to do.
  unsigned idleWorkers;
};

/// Whose turn a job takes.
struct Sender {
  std::string user;
  std::string batch;
};

/// Admits calls and hands out workers and memory. Users take turns, and within
/// a user so do batches. When it is full, a newcomer takes a place from someone
/// who holds more, though never a running job's; otherwise it is refused as
/// busy.
///
/// Safe to use from any thread. A ticket is for one thread.
class Scheduler {
public:
  class Ticket;

  explicit Scheduler(SchedulerOptions options) : options(options) {}

  /// The error is Unavailable.
  absl::StatusOr<std::unique_ptr<Ticket>> admit(const Sender &sender);

  /// Admits nothing more. Calls that are in progress go on.
  void close();
  bool isClosed() const;

  v1::JobCounts getCounts() const;

  /// How long no call has been in progress; nothing if one is.
  std::optional<std::chrono::steady_clock::duration> getIdleTime() const;

  /// Returns an error that asks the client to try again after a wait.
  static absl::Status makeBusy(const std::string &reason, int waitMilliseconds);

  /// The wait that a busy error asks for, if `status` is one.
  static std::optional<std::string>
  getRetryMilliseconds(const absl::Status &status);

private:
  /// A user or a batch, for as long as it has tickets.
  struct Party {
    uint64_t tickets = 0;
    /// The `clock` of its last turn or of its arrival. The oldest goes next.
    uint64_t lastTurn = 0;
  };
  using Parties = std::map<std::string, Party>;

  Parties::iterator join(Parties &parties, const std::string &name)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex);
  bool makeRoomFor(const Ticket &ticket) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex);
  void resize(Ticket &ticket, uint64_t size)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex);
  void remove(Ticket &ticket) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex);
  Ticket *findNext(uint64_t room) const ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex);
  void startWaitingJobs() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex);
  absl::Status busyError() const ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex);

  const SchedulerOptions options;
  mutable Mutex mutex;
  // The mutex also guards the state of each ticket.
  std::list<Ticket *> tickets ABSL_GUARDED_BY(mutex);
  Parties users ABSL_GUARDED_BY(mutex);
  Parties batches ABSL_GUARDED_BY(mutex);
  uint64_t clock ABSL_GUARDED_BY(mutex) = 0;
  uint64_t bytes ABSL_GUARDED_BY(mutex) = 0;
  uint64_t started ABSL_GUARDED_BY(mutex) = 0;
  unsigned running ABSL_GUARDED_BY(mutex) = 0;
  double meanRunMilliseconds ABSL_GUARDED_BY(mutex) = 0;
  bool closed ABSL_GUARDED_BY(mutex) = false;
  std::chrono::steady_clock::time_point
      lastBusy ABSL_GUARDED_BY(mutex) = std::chrono::steady_clock::now();
};

/// One call's place, from its first byte to the last of its reply.
class Scheduler::Ticket {
public:
  explicit Ticket(Scheduler &scheduler) : scheduler(scheduler) {}
  ~Ticket();

  /// The error is "busy", if the place was taken away.
  absl::Status checkPlace() const;

  /// Asks to hold `size` bytes of request. The error is "busy".
  absl::Status reserve(uint64_t size);

  /// Counts a reply of `size` bytes in place of the request. It exists already,
  /// so this cannot be refused, but it keeps others out until it is sent.
  void holdReply(uint64_t size);

  /// Waits for a worker and for `wantedMemory`, or the most that a job can
  /// have, and calls `job`. The error is Cancelled, or "busy" if the place was
  /// taken away.
  absl::Status run(uint64_t wantedMemory, const CancelCheck &isCancelled,
                   const std::function<void(Grant)> &job);

private:
  friend class Scheduler;
  enum class State { Admitted, Waiting, Running, Removed };

  Scheduler &scheduler;
  State state = State::Removed;
  Parties::iterator user, batch;
  uint64_t size = 0;
  /// What it waits for, and then what it holds.
  uint64_t memory = 0;
  /// Whether it started ahead of a job that waited for memory.
  bool hasOvertaken = false;
  ConditionVariable stateChanged;
};

} // namespace mlird::server

#endif // MLIRD_SERVER_SCHEDULING_SCHEDULER_H
