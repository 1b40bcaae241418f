//===- StallWatch.h - Drops clients that have stalled -----------*- C++ -*-===//

#ifndef MLIRD_SERVER_RPC_STALLWATCH_H
#define MLIRD_SERVER_RPC_STALLWATCH_H

#include <grpcpp/server_context.h>

#include <chrono>
#include <map>
#include <mutex>

namespace mlird::server {

/// A read or write on a gRPC stream has no timeout, but it ends when another
/// thread cancels the call. Safe to use from any thread.
class StallWatch {
public:
  using Clock = std::chrono::steady_clock;

  explicit StallWatch(Clock::duration patience) : patience(patience) {}

  /// Calls `transfer`, and gives its result.
  template <typename Transfer>
  bool watch(grpc::ServerContext &call, Transfer transfer) {
    std::unique_lock lock(mutex);
    deadlines[&call] = Clock::now() + patience;
    lock.unlock();
    bool result = transfer();
    lock.lock();
    deadlines.erase(&call);
    return result;
  }

  void cancelStalledCalls() {
    std::lock_guard lock(mutex);
    for (auto [call, deadline] : deadlines)
      if (deadline < Clock::now())
        call->TryCancel();
  }

private:
  const Clock::duration patience;
  std::mutex mutex;
  /// Guarded by `mutex`, which also keeps each call in it alive.
  std::map<grpc::ServerContext *, Clock::time_point> deadlines;
};

} // namespace mlird::server

#endif // MLIRD_SERVER_RPC_STALLWATCH_H
