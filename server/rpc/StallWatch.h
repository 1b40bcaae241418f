//===- StallWatch.h - Drops clients that have stalled -----------*- C++ -*-===//

#ifndef MLIRD_SERVER_RPC_STALLWATCH_H
#define MLIRD_SERVER_RPC_STALLWATCH_H

#include "support/Mutex.h"

#include <grpcpp/server_context.h>

#include <chrono>
#include <map>
#include <optional>

namespace mlird::server {

/// A read or write on a gRPC stream has no timeout, but it ends when another
/// thread cancels the call. Safe to use from any thread.
class StallWatch {
public:
  using Clock = std::chrono::steady_clock;

  explicit StallWatch(Clock::duration patience) : patience(patience) {}

  /// What a call has spent on the chunk that it is moving.
  struct Allowance {
    Clock::duration used = {};
    size_t bytes = 0;
  };

  /// Calls `transfer`, which gives the bytes that it moved, or nothing at the
  /// end. Small messages share the time of one chunk, so a trickle stalls too.
  template <typename Transfer>
  bool watch(grpc::ServerContext &call, Allowance &allowance,
             Transfer transfer) {
    Clock::time_point start = Clock::now();
    MutexLock lock(mutex);
    auto entry = deadlines.emplace(&call, start + patience - allowance.used);
    lock.unlock();
    std::optional<size_t> moved = transfer();
    lock.lock();
    deadlines.erase(entry);
    allowance.used += Clock::now() - start;
    allowance.bytes += moved.value_or(0);
    if (allowance.bytes >= smallestChunk)
      allowance = {};
    return moved.has_value();
  }

  void cancelStalledCalls() {
    MutexLock lock(mutex);
    for (auto [call, deadline] : deadlines)
      if (deadline < Clock::now())
        call->TryCancel();
  }

private:
  static constexpr size_t smallestChunk = 256 << 10;

  const Clock::duration patience;
  Mutex mutex;
  /// The mutex also keeps each call in it alive.
  std::multimap<grpc::ServerContext *, Clock::time_point>
      deadlines ABSL_GUARDED_BY(mutex);
};

} // namespace mlird::server

#endif // MLIRD_SERVER_RPC_STALLWATCH_H
