//===- RedisConnection.cpp - Redis commands with a deadline ---------------===//

#include "server/cache/RedisConnection.h"

#include "support/Text.h"

#include "absl/strings/match.h"
#include <hiredis/hiredis.h>

#include <cstring>
#include <memory>
#include <netdb.h>
#include <netinet/tcp.h>
#include <poll.h>

using namespace mlird;
using namespace mlird::server;

/// Each byte that moves puts off the deadline: a large entry needs 20 MB/s.
static constexpr std::chrono::nanoseconds timePerByte{50};

absl::StatusOr<std::vector<SocketAddress>>
server::resolve(const std::string &host, unsigned port) {
  addrinfo hints = {};
  hints.ai_socktype = SOCK_STREAM;
  addrinfo *first = nullptr;
  if (int error =
          getaddrinfo(host.c_str(), absl::StrCat(port).c_str(), &hints, &first))
    return absl::UnavailableError(
        absl::StrCat("cannot resolve the name: ", gai_strerror(error)));
  std::unique_ptr<addrinfo, decltype(&freeaddrinfo)> owner(first, freeaddrinfo);
  std::vector<SocketAddress> addresses;
  for (const addrinfo *found = first; found; found = found->ai_next) {
    SocketAddress &address = addresses.emplace_back();
    address.size = found->ai_addrlen;
    std::memcpy(&address.storage, found->ai_addr, address.size);
  }
  return addresses;
}

absl::StatusOr<RedisConnection>
RedisConnection::open(const SocketAddress &address, const RedisTarget &target) {
  RedisConnection connection;
  MLIRD_RETURN_IF_ERROR(connection.connectTo(address));
  MLIRD_RETURN_IF_ERROR(connection.logIn(target));
  if (target.database != 0)
    MLIRD_RETURN_IF_ERROR(
        connection.run({"SELECT", absl::StrCat(target.database)}).status());
  return connection;
}

absl::Status RedisConnection::connectTo(const SocketAddress &address) {
  deadline = Clock::now() + usualPatience;
  socket =
      FileDescriptor(::socket(address.storage.ss_family,
                              SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0));
  if (!socket || (connect(socket.get(),
                          reinterpret_cast<const sockaddr *>(&address.storage),
                          address.size) != 0 &&
                  errno != EINPROGRESS))
    return systemError("cannot connect");
  MLIRD_RETURN_IF_ERROR(await(POLLOUT));
  int error = 0, on = 1;
  socklen_t size = sizeof error;
  getsockopt(socket.get(), SOL_SOCKET, SO_ERROR, &error, &size);
  setsockopt(socket.get(), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
  return absl::ErrnoToStatus(error, "cannot connect");
}

absl::Status RedisConnection::logIn(const RedisTarget &target) {
  MLIRD_ASSIGN_OR_RETURN(std::string password, target.getPassword());
  if (password.empty() && target.user.empty())
    return absl::OkStatus();
  absl::Status status = target.user.empty()
                            ? run({"AUTH", password}).status()
                            : run({"AUTH", target.user, password}).status();
  if (!absl::IsFailedPrecondition(status))
    return status;
  // Redis's own words may quote the command, and so the password.
  return absl::UnauthenticatedError(
      absl::StartsWith(status.message(), "WRONGPASS")
          ? "the user or password is wrong"
          : "it refuses to take a password");
}

bool RedisConnection::isUsable() const {
  // Redis sends nothing unasked, so anything to read is the end.
  pollfd waited = {socket.get(), POLLIN, 0};
  return !isOutOfStep && poll(&waited, 1, 0) == 0;
}

absl::Status RedisConnection::await(short event) const {
  pollfd waited = {socket.get(), event, 0};
  int ready;
  do {
    // Past the deadline it still looks: the delay may have been this thread's.
    auto left =
        std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now());
    ready = poll(&waited, 1, std::max<int>(left.count(), 0));
  } while (ready < 0 && errno == EINTR);
  return ready > 0 ? absl::OkStatus()
                   : absl::DeadlineExceededError("it does not answer in time");
}

absl::Status
RedisConnection::sendCommand(const std::vector<std::string_view> &command) {
  std::vector<const char *> words;
  std::vector<size_t> sizes;
  for (std::string_view word : command) {
    words.push_back(word.data());
    sizes.push_back(word.size());
  }
  char *text = nullptr;
  int size =
      redisFormatCommandArgv(&text, words.size(), words.data(), sizes.data());
  if (size < 0)
    return absl::ResourceExhaustedError("no memory for a command");
  std::unique_ptr<char, decltype(&redisFreeCommand)> owner(text,
                                                           redisFreeCommand);
  for (std::string_view rest(text, size); !rest.empty();) {
    MLIRD_RETURN_IF_ERROR(await(POLLOUT));
    ssize_t sent = send(socket.get(), rest.data(), rest.size(), MSG_NOSIGNAL);
    if (sent < 0)
      return absl::UnavailableError(messageOf(systemError("cannot send")));
    rest.remove_prefix(sent);
    deadline += sent * timePerByte;
  }
  return absl::OkStatus();
}

absl::StatusOr<std::string> RedisConnection::receiveReply(uint64_t maxBytes) {
  std::unique_ptr<redisReader, decltype(&redisReaderFree)> reader(
      redisReaderCreate(), redisReaderFree);
  if (!reader)
    return absl::ResourceExhaustedError("no memory for a reply");
  void *parsed = nullptr;
  for (uint64_t total = 0; !parsed;) {
    if (total > maxBytes)
      return absl::OutOfRangeError("a reply is too large");
    MLIRD_RETURN_IF_ERROR(await(POLLIN));
    char buffer[1 << 16];
    ssize_t received = recv(socket.get(), buffer, sizeof buffer, 0);
    if (received <= 0)
      return absl::UnavailableError("it closed the connection");
    // No command of ours gets an array, for which hiredis would allocate
    // whatever length is claimed.
    if ((total == 0 && buffer[0] == '*') ||
        redisReaderFeed(reader.get(), buffer, received) != REDIS_OK ||
        redisReaderGetReply(reader.get(), &parsed) != REDIS_OK)
      return absl::UnavailableError("it does not answer as Redis does");
    total += received;
    deadline += received * timePerByte;
  }
  isOutOfStep = false;

  std::unique_ptr<redisReply, decltype(&freeReplyObject)> reply(
      static_cast<redisReply *>(parsed), freeReplyObject);
  std::string_view text(reply->str, reply->len);
  if (reply->type == REDIS_REPLY_ERROR)
    return absl::FailedPreconditionError(toPrintableLine(text.substr(0, 200)));
  return std::string(text);
}

absl::StatusOr<std::string>
RedisConnection::run(const std::vector<std::string_view> &command,
                     uint64_t maxReplyBytes,
                     std::chrono::milliseconds patience) {
  // Room for the framing, or for an error's text.
  constexpr uint64_t slack = 4096;
  deadline = Clock::now() + patience;
  isOutOfStep = true;
  MLIRD_RETURN_IF_ERROR(sendCommand(command));
  return receiveReply(maxReplyBytes + slack);
}
