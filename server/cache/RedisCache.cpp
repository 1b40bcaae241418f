//===- RedisCache.cpp - Replies that servers share ------------------------===//

#include "server/cache/RedisCache.h"

#include "server/cache/EntryFormat.h"

#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include <spdlog/spdlog.h>
#include <zstd.h>

#include <future>

using namespace mlird;
using namespace mlird::server;
using namespace std::chrono_literals;
using std::chrono::steady_clock;

static constexpr auto retryInterval = 1s;
/// No reply waits for a store, so it may take longer than a lookup.
static constexpr auto storePatience = 2s;
static constexpr size_t maxIdleConnections = 16;
static constexpr uint64_t maxBacklogBytes = 64 << 20;

/// The number changes with the format of the value, so that servers of two
/// releases do not overwrite each other's entries.
static std::string getRedisKey(const std::string &key) {
  return "mlird:1:" + absl::BytesToHexString(key);
}

/// Gives nothing for an entry of more than `maxBytes`.
static std::optional<std::string> compress(const std::vector<Bytes> &pieces,
                                           uint64_t maxBytes) {
  std::string entry;
  for (const Bytes &piece : pieces) {
    if (entry.size() + piece.size() > maxBytes)
      return std::nullopt;
    entry += piece.view();
  }
  std::string value(ZSTD_compressBound(entry.size()), '\0');
  size_t size = ZSTD_compress(value.data(), value.size(), entry.data(),
                              entry.size(), /*compressionLevel=*/1);
  if (ZSTD_isError(size))
    return std::nullopt;
  value.resize(size);
  return value;
}

static std::optional<Bytes> inflate(const std::string &value,
                                    uint64_t maxBytes) {
  // The codes for "unknown" and "not zstd" are above any cap.
  uint64_t size = ZSTD_getFrameContentSize(value.data(), value.size());
  if (size > maxBytes)
    return std::nullopt;
  std::string entry(size, '\0');
  if (ZSTD_decompress(entry.data(), size, value.data(), value.size()) != size)
    return std::nullopt;
  return Bytes(std::move(entry));
}

absl::StatusOr<std::unique_ptr<RedisCache>>
RedisCache::open(const RedisOptions &options) {
  if (options.url.empty())
    return nullptr;
  MLIRD_ASSIGN_OR_RETURN(RedisTarget target, RedisTarget::parse(options));
  return std::make_unique<RedisCache>(std::move(target), options);
}

RedisCache::RedisCache(RedisTarget target, const RedisOptions &options)
    : target(std::move(target)), ttlSeconds(options.ttlSeconds),
      maxEntryBytes(options.maxEntryBytes), background([this] { work(); }) {
  MutexLock lock(mutex);
  changed.wait_for(lock, 1s, [&]() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex) {
    return address || !failure.ok();
  });
}

RedisCache::~RedisCache() {
  MutexLock lock(mutex);
  changed.wait_for(lock, storePatience,
                   [&]() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex) {
                     return !address || (backlog.empty() && !isWriting);
                   });
  stopping = true;
  lock.unlock();
  changed.notify_all();
  background.join();
}

void RedisCache::markDown(const absl::Status &cause) {
  ++errors;
  MutexLock lock(mutex);
  address.reset();
  idle.clear();
  nextAttempt = steady_clock::now() + retryInterval;
  if (std::exchange(failure, cause) != cause && !stopping)
    spdlog::warn("cannot use Redis at {}: {}; going on without it",
                 target.getName(), messageOf(cause));
  changed.notify_all();
}

void RedisCache::noteFault(const std::string &what) {
  ++errors;
  MutexLock lock(mutex);
  if (steady_clock::now() < nextFaultLog)
    return;
  nextFaultLog = steady_clock::now() + 1min;
  spdlog::warn("Redis at {} {}", target.getName(), what);
}

absl::StatusOr<RedisConnection>
RedisCache::takeConnection(const SocketAddress &where) {
  MutexLock lock(mutex);
  while (!idle.empty()) {
    RedisConnection connection = std::move(idle.back());
    idle.pop_back();
    if (connection.isUsable())
      return connection;
  }
  lock.unlock();
  return RedisConnection::open(where, target);
}

std::optional<Reply> RedisCache::find(const std::string &key) {
  MutexLock lock(mutex);
  std::optional<SocketAddress> where = address;
  lock.unlock();
  if (!where)
    return std::nullopt;
  absl::StatusOr<RedisConnection> connection = takeConnection(*where);
  if (!connection.ok()) {
    markDown(connection.status());
    return std::nullopt;
  }
  absl::StatusOr<std::string> value = connection->run(
      {"GET", getRedisKey(key)}, ZSTD_compressBound(maxEntryBytes));
  if (!value.ok() && !absl::IsOutOfRange(value.status()) &&
      !absl::StartsWith(value.status().message(), "WRONGTYPE")) {
    markDown(value.status());
    return std::nullopt;
  }
  lock.lock();
  if (value.ok() && address && idle.size() < maxIdleConnections)
    idle.push_back(*std::move(connection));
  lock.unlock();

  if (value.ok() && value->empty())
    return std::nullopt;
  std::optional<Bytes> entry =
      value.ok() ? inflate(*value, maxEntryBytes) : std::nullopt;
  std::optional<Reply> reply = entry ? decodeEntry(key, *entry) : std::nullopt;
  if (!reply)
    noteFault("holds an entry that is damaged, foreign or larger than "
              "--redis-max-entry: " +
              getRedisKey(key));
  return reply;
}

void RedisCache::store(const std::string &key, const Reply &reply) {
  uint64_t size = reply.getSize();
  if (size > maxEntryBytes)
    return;
  Unstored entry = {key, reply, size};
  MutexLock lock(mutex);
  while (!backlog.empty() && backlogBytes + size > maxBacklogBytes) {
    backlogBytes -= backlog.front().size;
    backlog.pop_front();
  }
  backlog.push_back(std::move(entry));
  backlogBytes += size;
  changed.notify_all();
}

absl::StatusOr<std::vector<SocketAddress>> RedisCache::resolveUnlessStopped() {
  // A resolver cannot be interrupted, and must not hold up the server's exit.
  std::packaged_task task(resolve);
  auto addresses = task.get_future();
  std::thread(std::move(task), target.host, target.port).detach();
  while (addresses.wait_for(50ms) != std::future_status::ready)
    if (stopping)
      return absl::CancelledError("the server is stopping");
  return addresses.get();
}

absl::StatusOr<RedisConnection> RedisCache::reconnect() {
  MLIRD_ASSIGN_OR_RETURN(auto candidates, resolveUnlessStopped());
  absl::Status cause;
  for (const SocketAddress &candidate : candidates) {
    auto connection = RedisConnection::open(candidate, target);
    // A Redis may accept connections and yet not serve, as while it loads.
    absl::Status status =
        connection.ok() ? connection->run({"GET", getRedisKey("")}).status()
                        : connection.status();
    if (status.ok()) {
      MutexLock lock(mutex);
      if (!std::exchange(address, candidate))
        spdlog::info("sharing the cache through Redis at {}", target.getName());
      failure = absl::OkStatus();
      changed.notify_all();
      return connection;
    }
    // An address where nothing listens says least about the cause.
    if (cause.ok() || absl::IsUnavailable(cause))
      cause = status;
  }
  return cause;
}

absl::Status RedisCache::write(RedisConnection &connection,
                               const Unstored &entry) {
  std::optional<std::string> value =
      compress(encodeEntry(entry.key, entry.reply), maxEntryBytes);
  if (!value)
    return absl::OkStatus();
  return connection
      .run({"SET", getRedisKey(entry.key), *value, "EX",
            absl::StrCat(ttlSeconds)},
           /*maxReplyBytes=*/0, storePatience)
      .status();
}

void RedisCache::work() {
  absl::StatusOr<RedisConnection> connection;
  MutexLock lock(mutex);
  while (!stopping) {
    if (!address && steady_clock::now() < nextAttempt) {
      changed.wait_for(lock, nextAttempt - steady_clock::now());
    } else if (address && backlog.empty()) {
      changed.wait(lock);
    } else if (!address || !connection.ok() || !connection->isUsable()) {
      lock.unlock();
      connection = reconnect();
      if (connection.ok() && !connection->isUsable())
        connection = absl::UnavailableError("it closed the connection");
      if (!connection.ok())
        markDown(connection.status());
      lock.lock();
    } else {
      Unstored entry = std::move(backlog.front());
      backlog.pop_front();
      backlogBytes -= entry.size;
      isWriting = true;
      lock.unlock();
      absl::Status status = write(*connection, entry);
      // A Redis that is full or read-only still answers lookups.
      if (absl::IsFailedPrecondition(status))
        noteFault("refuses to store: " + messageOf(status));
      else if (!status.ok())
        markDown(status);
      // After a failover, the name leads to the new primary.
      if (absl::StartsWith(status.message(), "READONLY"))
        connection = status;
      lock.lock();
      isWriting = false;
      changed.notify_all();
    }
  }
}
