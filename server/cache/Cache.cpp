//===- Cache.cpp - Answers each distinct request once ---------------------===//

#include "server/cache/Cache.h"

using namespace mlird;
using namespace mlird::server;
using namespace std::chrono_literals;

void Cache::count(uint64_t CacheStatistics::*counter) {
  MutexLock lock(mutex);
  ++(statistics.*counter);
}

absl::StatusOr<Cache::Answer> Cache::lead(const std::string &key,
                                          Flight &flight,
                                          const CancelCheck &isCancelled,
                                          const Compute &compute) {
  if (std::optional<Reply> stored = disk ? disk->find(key) : std::nullopt) {
    count(&CacheStatistics::diskHits);
    return Answer{std::make_shared<Reply>(*std::move(stored)), true};
  }
  if (std::optional<Reply> shared = redis ? redis->find(key) : std::nullopt) {
    count(&CacheStatistics::redisHits);
    return Answer{std::make_shared<Reply>(*std::move(shared)), true};
  }

  auto nobodyIsLeft = [&] {
    if (!isCancelled())
      return false;
    MutexLock lock(mutex);
    return flight.waiters == 0;
  };
  MLIRD_ASSIGN_OR_RETURN(Reply reply, compute(nobodyIsLeft));
  count(&CacheStatistics::misses);
  if (redis && reply.cacheable)
    redis->store(key, reply);
  if (disk && reply.cacheable)
    disk->store(key, reply);
  return Answer{std::make_shared<Reply>(std::move(reply)), false};
}

absl::StatusOr<Cache::Answer>
Cache::findOrCompute(const std::string &key, const CancelCheck &isCancelled,
                     const Compute &compute) {
  MutexLock lock(mutex);
  if (const std::shared_ptr<const Reply> *stored = memory.find(key)) {
    Answer answer = {*stored, true};
    ++statistics.memoryHits;
    lock.unlock();
    if (disk)
      disk->touch(key);
    return answer;
  }

  // If the job that was waited for gave nothing to share, as after a crash,
  // each waiter runs its own: one after another, they could take very long.
  auto [entry, isFirst] = flights.try_emplace(key, std::make_shared<Flight>());
  std::shared_ptr<Flight> flight = entry->second;
  if (!isFirst) {
    ++flight->waiters;
    bool cancelled = false;
    while (!cancelled && !flight->changed.wait_for(
                             lock, 50ms, [&] { return flight->landed; })) {
      lock.unlock();
      cancelled = isCancelled();
      lock.lock();
    }
    --flight->waiters;
    if (cancelled)
      return absl::CancelledError("the call was cancelled");
    if (flight->reply) {
      ++statistics.memoryHits;
      return Answer{flight->reply, true};
    }
    flight = std::make_shared<Flight>();
  }

  lock.unlock();
  absl::StatusOr<Answer> answer = lead(key, *flight, isCancelled, compute);
  bool isShared = answer.ok() && answer->reply->cacheable;
  uint64_t size = isShared ? answer->reply->getSize() : 0;
  lock.lock();
  if (isShared) {
    flight->reply = answer->reply;
    memory.insert({key, answer->reply, size});
  }
  flight->landed = true;
  flight->changed.notify_all();
  if (isFirst)
    flights.erase(key);
  return answer;
}

CacheStatistics Cache::getStatistics() const {
  MutexLock lock(mutex);
  CacheStatistics counts = statistics;
  counts.redisErrors = redis ? redis->getErrorCount() : 0;
  return counts;
}

v1::CacheStatus Cache::getStatus() const {
  v1::CacheStatus status;
  status.set_disk_bytes(disk ? disk->getSize() : 0);
  MutexLock lock(mutex);
  status.set_hits(statistics.memoryHits + statistics.diskHits +
                  statistics.redisHits);
  status.set_misses(statistics.misses);
  status.set_memory_bytes(memory.getSize());
  return status;
}
