//===- RedisCache.h - Replies that servers share ----------------*- C++ -*-===//

#ifndef MLIRD_SERVER_CACHE_REDISCACHE_H
#define MLIRD_SERVER_CACHE_REDISCACHE_H

#include "server/cache/RedisConnection.h"
#include "server/request/Reply.h"
#include "support/Mutex.h"

#include <atomic>
#include <deque>
#include <thread>

namespace mlird::server {

/// One compressed value for each key. Any fault costs a miss and nothing else.
/// After a failure, lookups miss at once until a thread in the background has
/// reached Redis again. That thread also does the storing. Safe to use from any
/// thread.
class RedisCache {
public:
  /// Gives null if the options name no Redis. Only wrong options are an error.
  static absl::StatusOr<std::unique_ptr<RedisCache>>
  open(const RedisOptions &options);

  /// Waits a moment for the first connection.
  RedisCache(RedisTarget target, const RedisOptions &options);
  /// Waits a moment for what is not yet stored.
  ~RedisCache();

  std::optional<Reply> find(const std::string &key);
  /// Returns at once.
  void store(const std::string &key, const Reply &reply);

  uint64_t getErrorCount() const { return errors; }

private:
  struct Unstored {
    std::string key;
    Reply reply;
    uint64_t size;
  };

  absl::StatusOr<RedisConnection> takeConnection(const SocketAddress &where);
  void markDown(const absl::Status &cause);
  /// Counts a fault that leaves the tier up, and logs it at most once a minute.
  void noteFault(const std::string &what);

  // These run in the background.
  void work();
  absl::StatusOr<std::vector<SocketAddress>> resolveUnlessStopped();
  absl::StatusOr<RedisConnection> reconnect();
  absl::Status write(RedisConnection &connection, const Unstored &entry);

  const RedisTarget target;
  const unsigned ttlSeconds;
  const uint64_t maxEntryBytes;
  std::atomic<uint64_t> errors = 0;
  std::atomic<bool> stopping = false;

  Mutex mutex;
  ConditionVariable changed;
  /// Nothing while the tier is down.
  std::optional<SocketAddress> address ABSL_GUARDED_BY(mutex);
  /// Why it is down, as last logged.
  absl::Status failure ABSL_GUARDED_BY(mutex);
  std::chrono::steady_clock::time_point nextAttempt ABSL_GUARDED_BY(mutex);
  std::chrono::steady_clock::time_point nextFaultLog ABSL_GUARDED_BY(mutex);
  std::vector<RedisConnection> idle ABSL_GUARDED_BY(mutex);
  /// Oldest first.
  std::deque<Unstored> backlog ABSL_GUARDED_BY(mutex);
  uint64_t backlogBytes ABSL_GUARDED_BY(mutex) = 0;
  bool isWriting ABSL_GUARDED_BY(mutex) = false;

  std::thread background;
};

} // namespace mlird::server

#endif // MLIRD_SERVER_CACHE_REDISCACHE_H
