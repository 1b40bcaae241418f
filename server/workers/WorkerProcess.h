//===- WorkerProcess.h - One running worker ---------------------*- C++ -*-===//

#ifndef MLIRD_SERVER_WORKERS_WORKERPROCESS_H
#define MLIRD_SERVER_WORKERS_WORKERPROCESS_H

#include "mlird/wire/worker.pb.h"
#include "proto/Channel.h"

#include <mutex>

namespace mlird::server {

/// Safe to use from any thread. Destroying it ends the worker and its jobs.
class WorkerProcess {
public:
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

  /// Waits until the worker has died or `disconnect` is called.
  void waitForEnd() const;
  void disconnect();

private:
  absl::Status shakeHands();

  pid_t pid = 0;
  wire::Hello hello;
  FileDescriptor executable;
  std::mutex sendMutex;
  Channel channel;
};

} // namespace mlird::server

#endif // MLIRD_SERVER_WORKERS_WORKERPROCESS_H
