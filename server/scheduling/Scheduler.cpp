//===- Scheduler.cpp - A bounded, fair queue for jobs ---------------------===//

#include "server/scheduling/Scheduler.h"

#include "proto/Protocol.h"
#include "server/scheduling/MemoryPlan.h"
#include "support/Stopwatch.h"

#include "absl/strings/cord.h"

using namespace mlird;
using namespace mlird::server;
using namespace std::chrono_literals;

Scheduler::Parties::iterator Scheduler::join(Parties &parties,
                                             const std::string &name) {
  auto party = parties.try_emplace(name, Party{0, ++clock}).first;
  ++party->second.tickets;
  return party;
}

void Scheduler::resize(Ticket &ticket, uint64_t size) {
  bytes += size - std::exchange(ticket.size, size);
}

void Scheduler::remove(Ticket &ticket) {
  if (ticket.state == Ticket::State::Removed)
    return;
  // A waiting job leaves at once. Any other keeps its bytes until it notices.
  if (ticket.state == Ticket::State::Waiting)
    resize(ticket, 0);
  ticket.state = Ticket::State::Removed;
  ticket.stateChanged.notify_one();
  tickets.remove(&ticket);
  if (--ticket.user->second.tickets == 0)
    users.erase(ticket.user);
  if (--ticket.batch->second.tickets == 0)
    batches.erase(ticket.batch);
  lastBusy = std::chrono::steady_clock::now();
}

/// `ticket` is counted already.
bool Scheduler::makeRoomFor(const Ticket &ticket) {
  auto places = [](const Ticket &of) {
    return std::pair(of.user->second.tickets, of.batch->second.tickets);
  };
  for (;;) {
    bool lacksPlaces = tickets.size() > options.workers + options.maxQueueJobs;
    uint64_t largest = 0;
    for (Ticket *other : tickets)
      largest = std::max(largest, other->size);
    if (!lacksPlaces && bytes - largest <= options.maxQueueBytes)
      return true;

    Ticket *victim = nullptr;
    for (Ticket *other : tickets) {
      bool holdsMore = other->user == ticket.user
                           ? places(*other).second > places(ticket).second
                           : places(*other).first > places(ticket).first;
      bool wouldHelp = other->state == Ticket::State::Waiting ||
                       (other->state == Ticket::State::Admitted && lacksPlaces);
      if (wouldHelp && holdsMore &&
          (!victim || places(*other) >= places(*victim)))
        victim = other;
    }
    if (!victim)
      return false;
    remove(*victim);
  }
}

absl::Status Scheduler::busyError() const {
  // By then a quarter of the queue should have gone.
  double expected = meanRunMilliseconds * tickets.size() / options.workers / 4;
  return makeBusy("its queue is full (see mlird-server --max-queue-jobs and "
                  "--max-queue-bytes)",
                  std::clamp(expected, 20.0, 2000.0));
}

absl::Status Scheduler::makeBusy(const std::string &reason,
                                 int waitMilliseconds) {
  std::string wait = absl::StrCat(waitMilliseconds);
  absl::Status busy = absl::UnavailableError(absl::StrCat(
      "the server is busy: ", reason, "; try again in ", wait, " ms"));
  busy.SetPayload(retryAfterTrailer, absl::Cord(wait));
  return busy;
}

std::optional<std::string>
Scheduler::getRetryMilliseconds(const absl::Status &status) {
  if (auto payload = status.GetPayload(retryAfterTrailer))
    return std::string(*payload);
  return std::nullopt;
}

absl::StatusOr<std::unique_ptr<Scheduler::Ticket>>
Scheduler::admit(const Sender &sender) {
  auto ticket = std::make_unique<Ticket>(*this);
  MutexLock lock(mutex);
  if (closed)
    return absl::UnavailableError("the server is shutting down");
  ticket->state = Ticket::State::Admitted;
  ticket->user = join(users, sender.user);
  ticket->batch = join(batches, sender.user + '\0' + sender.batch);
  tickets.push_back(ticket.get());
  if (makeRoomFor(*ticket))
    return ticket;
  remove(*ticket);
  return busyError();
}

/// Gives the waiting job whose turn it is, among those that fit in `room`.
Scheduler::Ticket *Scheduler::findNext(uint64_t room) const {
  auto turn = [](const Ticket &of) {
    return std::pair(of.user->second.lastTurn, of.batch->second.lastTurn);
  };
  Ticket *next = nullptr;
  for (Ticket *ticket : tickets)
    if (ticket->state == Ticket::State::Waiting && ticket->memory <= room &&
        (!next || turn(*ticket) < turn(*next)))
      next = ticket;
  return next;
}

void Scheduler::startWaitingJobs() {
  while (running < options.workers) {
    uint64_t room = options.jobsMemory, overtaking = 0;
    for (Ticket *ticket : tickets) {
      if (ticket->state != Ticket::State::Running)
        continue;
      room -= ticket->memory;
      overtaking += ticket->hasOvertaken ? ticket->memory : 0;
    }
    Ticket *next = findNext(UINT64_MAX);
    // Others may pass a job that waits for memory, but only with memory that it
    // does not need, or it could wait for ever.
    bool overtakes = next && next->memory > room;
    if (overtakes) {
      uint64_t spare = options.jobsMemory - next->memory;
      room = std::min(room, spare - std::min(spare, overtaking));
      next = findNext(room);
    }
    if (!next)
      return;
    next->memory = std::max(next->memory, std::min(options.getShare(), room));
    next->hasOvertaken = overtakes;
    next->user->second.lastTurn = next->batch->second.lastTurn = ++clock;
    next->state = Ticket::State::Running;
    next->stateChanged.notify_one();
    ++running;
    ++started;
  }
}

void Scheduler::close() {
  MutexLock lock(mutex);
  closed = true;
}

bool Scheduler::isClosed() const {
  MutexLock lock(mutex);
  return closed;
}

v1::JobCounts Scheduler::getCounts() const {
  MutexLock lock(mutex);
  v1::JobCounts counts;
  counts.set_workers(options.workers);
  counts.set_running(running);
  counts.set_started(started);
  counts.set_queued(std::ranges::count(tickets, Ticket::State::Waiting,
                                       [](Ticket *of) { return of->state; }));
  return counts;
}

std::optional<std::chrono::steady_clock::duration>
Scheduler::getIdleTime() const {
  MutexLock lock(mutex);
  if (!tickets.empty())
    return std::nullopt;
  return std::chrono::steady_clock::now() - lastBusy;
}

Scheduler::Ticket::~Ticket() {
  MutexLock lock(scheduler.mutex);
  scheduler.resize(*this, 0);
  scheduler.remove(*this);
}

absl::Status Scheduler::Ticket::checkPlace() const {
  MutexLock lock(scheduler.mutex);
  return state == State::Removed ? scheduler.busyError() : absl::OkStatus();
}

absl::Status Scheduler::Ticket::reserve(uint64_t newSize) {
  MutexLock lock(scheduler.mutex);
  if (state != State::Removed) {
    scheduler.resize(*this, newSize);
    if (scheduler.makeRoomFor(*this))
      return absl::OkStatus();
  }
  scheduler.resize(*this, 0);
  scheduler.remove(*this);
  return scheduler.busyError();
}

void Scheduler::Ticket::holdReply(uint64_t newSize) {
  MutexLock lock(scheduler.mutex);
  scheduler.resize(*this, newSize);
}

absl::Status Scheduler::Ticket::run(uint64_t wantedMemory,
                                    const CancelCheck &isCancelled,
                                    const std::function<void(Grant)> &job) {
  MutexLock lock(scheduler.mutex);
  memory = std::clamp(wantedMemory,
                      std::min(smallJobMemory, scheduler.options.getShare()),
                      scheduler.options.maxJobMemory);
  if (state == State::Admitted)
    state = State::Waiting;
  scheduler.startWaitingJobs();
  while (!stateChanged.wait_for(lock, 50ms,
                                [&] { return state != State::Waiting; })) {
    lock.unlock();
    bool cancelled = isCancelled();
    lock.lock();
    if (cancelled && state == State::Waiting) {
      state = State::Admitted;
      scheduler.startWaitingJobs();
      return absl::CancelledError("the call was cancelled");
    }
  }
  if (state == State::Removed) {
    scheduler.startWaitingJobs();
    return scheduler.busyError();
  }

  Grant grant = {memory, scheduler.options.workers - scheduler.running};
  lock.unlock();
  Stopwatch stopwatch;
  job(grant);
  lock.lock();
  scheduler.meanRunMilliseconds +=
      (stopwatch.milliseconds() - scheduler.meanRunMilliseconds) / 8;
  state = State::Admitted;
  --scheduler.running;
  scheduler.startWaitingJobs();
  return absl::OkStatus();
}
