//===- Warden.h - Keeps a confined worker to its limits ---------*- C++ -*-===//

#ifndef MLIRD_LAUNCHER_WARDEN_H
#define MLIRD_LAUNCHER_WARDEN_H

#include "launcher/Confinement.h"

#include <deque>
#include <list>

namespace mlird::launcher {

/// Stands between the server and an uploaded worker. It counts on the worker
/// for nothing: it lets it fork only when the server asks, hands each job its
/// descriptors and limits itself, and kills the job when the server is done.
class Warden {
public:
  Warden(Channel &server, ConfinedWorker worker, unsigned maxThreads)
      : server(server), worker(std::move(worker)), maxThreads(maxThreads) {}

  /// Returns when the server has gone, or with the reason why the worker must
  /// end. That is InvalidArgument if the worker is at fault.
  absl::Status run();

private:
  /// A Fork of the server that no process has taken yet.
  struct Order {
    wire::Fork limits;
    std::vector<FileDescriptor> descriptors;
  };

  struct Job {
    Process process;
    uint64_t maxMemoryBytes;
    /// It is closed once the job has been killed or has ended.
    Channel lifeline;
    FileDescriptor crashPage;
    bool hasExited = false;
  };

  absl::Status hearWorker();
  absl::Status acceptHello(wire::Hello &hello);
  void takeOrder(Order order);
  absl::Status explainEnd();

  absl::Status decide(const Gate::Call &call);
  void allowWaitingFork();
  void decideClone(const Gate::Call &call);
  absl::Status lendScratchFile(const Gate::Call &call);
  absl::Status admitJob(const Gate::Call &call);
  const Job *findJob(pid_t thread) const;

  absl::Status inspectWorker();
  void inspect(Job &job);

  Channel &server;
  ConfinedWorker worker;
  const unsigned maxThreads;
  bool hasExecuted = false, hasStarted = false;
  /// The memfds that the worker has asked for while it starts.
  std::vector<FileDescriptor> scratchFiles;
  std::deque<Order> orders;
  /// Whether the worker has forked for the first order. The launcher cannot see
  /// that process until it asks for its descriptors, so the next fork waits.
  bool hasForked = false;
  std::optional<Gate::Call> waitingFork;
  std::list<Job> jobs;
  /// Inspections since the worker last did what it was waited for. Unlike a
  /// clock, they leave out time for which the whole machine stood still.
  unsigned ticksWaited = 0;
  std::chrono::milliseconds cpuAllowance = {};
};

} // namespace mlird::launcher

#endif // MLIRD_LAUNCHER_WARDEN_H
