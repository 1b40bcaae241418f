//===- Cache.h - Answers each distinct request once -------------*- C++ -*-===//

#ifndef MLIRD_SERVER_CACHE_CACHE_H
#define MLIRD_SERVER_CACHE_CACHE_H

#include "server/cache/DiskCache.h"
#include "server/cache/RedisCache.h"
#include "server/request/Request.h"
#include "support/Mutex.h"

#include <map>

namespace mlird::server {

/// Counts since the server started.
struct CacheStatistics {
  /// Includes those who shared the reply of a job in flight.
  uint64_t memoryHits = 0;
  uint64_t diskHits = 0;
  uint64_t redisHits = 0;
  uint64_t misses = 0;
  /// Failed connections and commands, and entries that could not be read.
  uint64_t redisErrors = 0;
};

/// Memory first, then a job that is already running for the same key, then the
/// disk, then Redis. Safe to use from any thread.
class Cache {
public:
  struct Answer {
    std::shared_ptr<const Reply> reply;
    bool cached;
  };

  /// Runs the job. It is told to give up only when no caller is left.
  using Compute = std::function<absl::StatusOr<Reply>(const CancelCheck &)>;

  /// `disk` and `redis` may be null.
  Cache(uint64_t memoryCapacity, std::unique_ptr<DiskCache> disk,
        std::unique_ptr<RedisCache> redis)
      : disk(std::move(disk)), redis(std::move(redis)), memory(memoryCapacity) {
  }

  /// Only a reply that is marked cacheable is stored or given to another
  /// caller.
  absl::StatusOr<Answer> findOrCompute(const std::string &key,
                                       const CancelCheck &isCancelled,
                                       const Compute &compute);

  CacheStatistics getStatistics() const;
  v1::CacheStatus getStatus() const;

private:
  /// A key whose reply is being looked for beyond memory, or computed.
  struct Flight {
    unsigned waiters = 0;
    bool landed = false;
    /// Null if the waiters must fend for themselves.
    std::shared_ptr<const Reply> reply;
    ConditionVariable changed;
  };

  absl::StatusOr<Answer> lead(const std::string &key, Flight &flight,
                              const CancelCheck &isCancelled,
                              const Compute &compute);

  void count(uint64_t CacheStatistics::*counter);

  const std::unique_ptr<DiskCache> disk;
  const std::unique_ptr<RedisCache> redis;
  mutable Mutex mutex;
  // The mutex also guards each flight.
  LruMap<std::shared_ptr<const Reply>> memory ABSL_GUARDED_BY(mutex);
  std::map<std::string, std::shared_ptr<Flight>> flights ABSL_GUARDED_BY(mutex);
  CacheStatistics statistics ABSL_GUARDED_BY(mutex);
};

} // namespace mlird::server

#endif // MLIRD_SERVER_CACHE_CACHE_H
