//===- DiskCache.h - Replies in a folder ------------------------*- C++ -*-===//

#ifndef MLIRD_SERVER_CACHE_DISKCACHE_H
#define MLIRD_SERVER_CACHE_DISKCACHE_H

#include "server/cache/LruMap.h"
#include "server/request/Reply.h"
#include "support/Mutex.h"

#include <filesystem>
#include <variant>

namespace mlird::server {

/// One file for each key. Any fault of the disk costs a miss and nothing else,
/// and files that it did not write are left alone. Safe to use from any thread.
class DiskCache {
public:
  /// Makes the folder if need be, and takes over the entries in it.
  static absl::StatusOr<std::unique_ptr<DiskCache>>
  open(const std::filesystem::path &folder, uint64_t capacity);

  DiskCache(std::filesystem::path folder, uint64_t capacity)
      : folder(std::move(folder)), index(capacity) {}

  std::optional<Reply> find(const std::string &key);
  void store(const std::string &key, const Reply &reply);
  /// Counts as a use, now and after a restart.
  void touch(const std::string &key);

  uint64_t getSize() const;

private:
  std::filesystem::path getPath(const std::string &key) const;
  /// Records an entry, and removes those that it crowds out.
  void remember(const std::string &key, uint64_t size);
  void remove(const std::string &key);

  const std::filesystem::path folder;
  mutable Mutex mutex;
  LruMap<std::monostate> index ABSL_GUARDED_BY(mutex);
};

} // namespace mlird::server

#endif // MLIRD_SERVER_CACHE_DISKCACHE_H
