//===- RedisConnection.h - Redis commands with a deadline -------*- C++ -*-===//

#ifndef MLIRD_SERVER_CACHE_REDISCONNECTION_H
#define MLIRD_SERVER_CACHE_REDISCONNECTION_H

#include "server/cache/RedisOptions.h"
#include "support/FileDescriptor.h"

#include <chrono>
#include <sys/socket.h>
#include <vector>

namespace mlird::server {

struct SocketAddress {
  sockaddr_storage storage;
  socklen_t size;
};

/// Blocks for as long as the system's resolver takes.
absl::StatusOr<std::vector<SocketAddress>> resolve(const std::string &host,
                                                   unsigned port);

/// hiredis writes and parses the protocol. The socket is ours, because the
/// timeouts of hiredis cover neither a name lookup nor a reply that trickles,
/// and it reads replies of any size. For one thread at a time.
class RedisConnection {
public:
  /// How long Redis may take to connect, or to answer a small command.
  static constexpr std::chrono::milliseconds usualPatience{250};

  /// Connects, logs in and selects the database.
  static absl::StatusOr<RedisConnection> open(const SocketAddress &address,
                                              const RedisTarget &target);

  /// Gives the reply's text, which is empty for a missing key. The error is
  /// FailedPrecondition if Redis refused, and the connection stays usable. It
  /// is OutOfRange for a reply of much more than `maxReplyBytes`.
  absl::StatusOr<std::string>
  run(const std::vector<std::string_view> &command, uint64_t maxReplyBytes = 0,
      std::chrono::milliseconds patience = usualPatience);

  /// False after a failure, or once Redis has hung up.
  bool isUsable() const;

private:
  using Clock = std::chrono::steady_clock;

  absl::Status connectTo(const SocketAddress &address);
  absl::Status logIn(const RedisTarget &target);
  absl::Status await(short event) const;
  absl::Status sendCommand(const std::vector<std::string_view> &command);
  absl::StatusOr<std::string> receiveReply(uint64_t maxBytes);

  FileDescriptor socket;
  Clock::time_point deadline;
  /// Whether the next reply would belong to an earlier command.
  bool isOutOfStep = false;
};

} // namespace mlird::server

#endif // MLIRD_SERVER_CACHE_REDISCONNECTION_H
