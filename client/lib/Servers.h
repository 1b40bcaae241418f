//===- Servers.h - Finding a server that takes a call -----------*- C++ -*-===//

#ifndef MLIRD_CLIENT_LIB_SERVERS_H
#define MLIRD_CLIENT_LIB_SERVERS_H

#include "client/lib/Endpoint.h"
#include "client/lib/PrivateServer.h"
#include "client/lib/RetryPolicy.h"

#include <atomic>
#include <deque>

namespace mlird::client {

/// Where one job's attempts go, and what they met.
struct Route {
  std::optional<Clock::time_point> deadline;
  /// The endpoint to try first, and afterwards the one that served.
  size_t first = 0;
  /// Whether the last round found a server, but a busy one.
  bool wasBusy = false;
  /// Whether some server is known to have had the toolchain.
  bool toolchainExists = false;
  /// Whether one has refused it, or is in trouble, and so may do that again.
  bool wantsAnyServer = false;
  /// Whether the present attempt goes through TCP.
  bool isOverTcp = false;
};

/// The named servers, or the private one. Safe to use from any thread.
class Servers {
public:
  using Attempt =
      std::function<absl::Status(v1::Compiler::Stub &, grpc::ClientContext &)>;

  /// `worker` is the absolute path of the options' one.
  static absl::StatusOr<std::unique_ptr<Servers>>
  create(ClientOptions options, const std::string &worker);

  bool isPrivate() const { return privateServer.has_value(); }

  /// One-shot clients would all go to the first address, were it not for
  /// chance.
  Route plan(std::optional<Clock::time_point> deadline) const {
    return {deadline, endpoints.size() > 1 ? drawRandomNumber() : 0};
  }

  /// Makes attempts until one is served, or there is no hope.
  absl::Status call(Route &route, const Attempt &attempt);

private:
  absl::Status callOne(Endpoint &endpoint, Route &route, const Attempt &attempt,
                       Round &round);

  /// Tries each endpoint once, until the error is not Unavailable.
  absl::Status callEach(Route &route, const Attempt &attempt, Round &round);

  ClientOptions options;
  std::optional<PrivateServer> privateServer;
  std::deque<Endpoint> endpoints;
  /// Until when a job need not find out again what another just has.
  std::atomic<Clock::time_point> silentUntil, lackingUntil, tooOldUntil;
};

} // namespace mlird::client

#endif // MLIRD_CLIENT_LIB_SERVERS_H
