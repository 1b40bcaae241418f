//===- Scheduler.h - A bounded, fair queue for jobs -------------*- C++ -*-===//

#ifndef MLIRD_SERVER_SCHEDULING_SCHEDULER_H
#define MLIRD_SERVER_SCHEDULING_SCHEDULER_H

#include "server/job/Request.h"

#include <condition_variable>
#include <list>
#include <map>
#include <mutex>

namespace mlird::server {

struct SchedulerOptions {
  unsigned workers;
  /// How many calls may be in progress beyond `workers`.
  uint64_t maxQueueJobs = 256;
  /// Of requests and unsent replies. The largest is not counted, so that one
  /// very large call neither starves nor keeps the others out.
  uint64_t maxQueueBytes;
};

/// Whose turn a job takes.
struct Sender {
  std::string user;
  std::string batch;
};

/// Admits calls and hands out workers. Users take turns, and within a user so
/// do batches. When it is full, a newcomer takes a place from someone who
/// holds more, though never a running job's; otherwise it is refused as busy.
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

  // These need `mutex`.
  Parties::iterator join(Parties &parties, const std::string &name);
  bool makeRoomFor(const Ticket &ticket);
  void remove(Ticket &ticket);
  void startWaitingJobs();
  absl::Status busyError() const;

  const SchedulerOptions options;
  mutable std::mutex mutex;
  // Guarded by `mutex`, as is the state of each ticket.
  std::list<Ticket *> tickets;
  Parties users, batches;
  uint64_t clock = 0, bytes = 0, started = 0;
  unsigned running = 0;
  double meanRunMilliseconds = 0;
  bool closed = false;
  std::chrono::steady_clock::time_point lastBusy =
      std::chrono::steady_clock::now();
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

  /// Waits for a worker, and calls `job` with the number of others that are
  /// idle. The error is Cancelled, or "busy" if the place was taken away.
  absl::Status run(const CancelCheck &isCancelled,
                   const std::function<void(unsigned idleWorkers)> &job);

private:
  friend class Scheduler;
  enum class State { Admitted, Waiting, Running, Removed };

  void setSize(uint64_t newSize);

  Scheduler &scheduler;
  State state = State::Removed;
  Parties::iterator user, batch;
  uint64_t size = 0;
  std::condition_variable stateChanged;
};

} // namespace mlird::server

#endif // MLIRD_SERVER_SCHEDULING_SCHEDULER_H
