//===- RedisOptions.h - Which Redis, and how to use it ----------*- C++ -*-===//

#ifndef MLIRD_SERVER_CACHE_REDISOPTIONS_H
#define MLIRD_SERVER_CACHE_REDISOPTIONS_H

#include "support/Status.h"

#include <cstdint>
#include <string>

namespace mlird::server {

struct RedisOptions {
  /// Empty for no Redis. It may hold a password, so it is never shown.
  std::string url;
  std::string passwordFile;
  unsigned ttlSeconds = 7 * 24 * 3600;
  /// Before compression, so it also bounds what is inflated.
  uint64_t maxEntryBytes = 32 << 20;
};

/// What redis://[[USER]:PASSWORD@]HOST[:PORT][/DATABASE] names.
struct RedisTarget {
  /// An error quotes no part of the URL.
  static absl::StatusOr<RedisTarget> parse(const RedisOptions &options);

  /// Reads the file anew, if there is one. Empty for no password.
  absl::StatusOr<std::string> getPassword() const;

  /// HOST:PORT, for the log.
  std::string getName() const;

  std::string host;
  unsigned port = 6379;
  unsigned database = 0;
  std::string user, password, passwordFile;
};

} // namespace mlird::server

#endif // MLIRD_SERVER_CACHE_REDISOPTIONS_H
