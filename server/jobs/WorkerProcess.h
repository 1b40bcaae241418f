//===- WorkerProcess.h - One running worker ---------------------*- C++ -*-===//

#ifndef MLIRD_SERVER_JOBS_WORKERPROCESS_H
#define MLIRD_SERVER_JOBS_WORKERPROCESS_H

#include "mlird/wire/worker.pb.h"
#include "proto/Channel.h"
#include "support/Mutex.h"

namespace mlird::server {

/// Safe to use from any thread. Destroying it ends the worker and its jobs.
class WorkerProcess {
public:
  /// A worker that does nothing for this long is frozen.
  static constexpr std::chrono::seconds patience{8};

  /// Starts `program` without the server's environment or descriptors, and
  /// waits for its handshake.
  static absl::StatusOr<std::shared_ptr<WorkerProcess>>
  start(const std::string &program);

  ~WorkerProcess();

  const wire::Hello &getHello() const { return hello; }
  pid_t getPid() const { return pid; }
  /// The file that it runs, even if a new build has since taken the path.
  int getExecutable() const { return executable.get(); }

  absl::Status fork(const wire::Fork &limits, std::span<const int> descriptors);

  /// Text that changes when its program, or a library of it, is built again.
  std::string stampFiles() const;
  const std::string &getStampAtStart() const { return stampAtStart; }

  /// Waits until the worker has died, `interruption` is readable or the time
  /// has passed. Gives true in the first case.
  bool waitForEnd(std::chrono::milliseconds time, int interruption) const;

  /// Waits until the worker has shown that it still forks.
  bool isResponsive();

  /// Ends it and its jobs.
  void kill() const;

private:
  absl::Status shakeHands();
  void findLibraries();

  pid_t pid = 0;
  wire::Hello hello;
  FileDescriptor executable;
  /// The program comes first.
  std::vector<std::string> files;
  std::string stampAtStart;
  /// Keeps the messages of two threads apart.
  Mutex sendMutex;
  Channel channel;
};

} // namespace mlird::server

#endif // MLIRD_SERVER_JOBS_WORKERPROCESS_H
