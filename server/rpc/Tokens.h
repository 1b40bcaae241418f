//===- Tokens.h - Bearer tokens ---------------------------------*- C++ -*-===//

#ifndef MLIRD_SERVER_RPC_TOKENS_H
#define MLIRD_SERVER_RPC_TOKENS_H

#include "server/request/User.h"
#include "support/Mutex.h"
#include "support/Status.h"

#include <optional>
#include <vector>

namespace mlird::server {

/// The tokens in a file with lines of the form `TOKEN` or `NAME TOKEN`, and `#`
/// comments. It keeps only their digests. Safe to use from any thread.
class Tokens {
public:
  explicit Tokens(std::string path) : path(std::move(path)) {}

  /// Reads the file again. If it cannot be read, the tokens stay as they were.
  absl::Status reload();

  bool empty() const;

  /// Gives the holder. The time it takes does not depend on the tokens.
  std::optional<User> identify(std::string_view token) const;

private:
  const std::string path;
  mutable Mutex mutex;
  std::vector<User> holders ABSL_GUARDED_BY(mutex);
};

} // namespace mlird::server

#endif // MLIRD_SERVER_RPC_TOKENS_H
