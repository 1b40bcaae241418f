//===- Servers.cpp - Finding a server that takes a call -------------------===//

#include "client/lib/Servers.h"

#include "proto/Protocol.h"
#include "proto/Refusal.h"
#include "support/Stopwatch.h"

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"

#include <set>
#include <thread>

using namespace mlird;
using namespace mlird::client;
using namespace std::chrono_literals;

/// How long a job without a timeout waits for busy servers.
static constexpr auto defaultBusyPatience = 10min;
/// How long jobs fail at once when one has found that no server gives a sign of
/// life, or has the toolchain.
static constexpr auto failFastPeriod = 10s;

absl::StatusOr<std::unique_ptr<Servers>>
Servers::create(ClientOptions options, const std::string &worker) {
  auto group = std::make_unique<Servers>();
  if (options.servers.empty()) {
    MLIRD_ASSIGN_OR_RETURN(
        group->privateServer,
        PrivateServer::locate(options.serverProgram, worker));
    options = {.servers = {group->privateServer->getAddress()},
               .serverProgram = options.serverProgram,
               .sharesServerSettings = options.sharesServerSettings};
  }
  // gRPC aborts on a header that is not printable.
  if (!std::ranges::all_of(options.token, absl::ascii_isgraph))
    return absl::InvalidArgumentError(
        "a token must be one word of printable ASCII");
  MLIRD_ASSIGN_OR_RETURN(auto credentials, loadCredentials(options));
  for (const std::string &address : options.servers) {
    if (address.find(':') == address.npos || address.starts_with("http://") ||
        address.starts_with("https://"))
      return absl::InvalidArgumentError(
          "'" + address + "' is not an address; write HOST:PORT or unix:PATH");
    group->endpoints.emplace_back(address, credentials);
  }
  group->options = std::move(options);
  return group;
}

absl::Status Servers::callOne(Endpoint &endpoint, Route &route,
                              const Attempt &attempt, Round &round) {
  std::shared_ptr<v1::Compiler::Stub> stub = endpoint.getStub();
  grpc::ClientContext context;
  if (route.deadline)
    context.set_deadline(*route.deadline);
  if (!options.token.empty())
    context.AddMetadata("authorization", "Bearer " + options.token);
  if (route.wantsAnyServer)
    context.AddMetadata(anyServerHeader, "1");
  route.isOverTcp = !endpoint.getAddress().starts_with("unix:");
  Stopwatch waiting;
  absl::Status status = attempt(*stub, context);
  if (isRefusal(status, ErrorCode::UnknownToolchain) ||
      isRefusal(status, ErrorCode::WorkerRefused) ||
      isRefusal(status, ErrorCode::ServerTooOld)) {
    route.wantsAnyServer = true;
    round.refusalCode = getRefusalCode(status);
    // Without the request's id, equal reasons can be given once.
    std::string reason = messageOf(status);
    reason = reason.substr(0, reason.rfind(" (request "));
    round.reasons.push_back(
        privateServer ? reason : endpoint.getAddress() + ": " + reason);
    return absl::UnavailableError(reason);
  }
  // A server cancels calls when its time to drain is over, or its threads run
  // out; a proxy's faults come as Internal or Unknown.
  if (absl::IsCancelled(status) || absl::IsResourceExhausted(status) ||
      absl::IsInternal(status) || absl::IsUnknown(status))
    status = absl::UnavailableError(status.message());
  if (!absl::IsUnavailable(status))
    return status;

  std::string reason = messageOf(status);
  if (isSilence(reason, waiting.milliseconds())) {
    round.metSilence = true;
    reason = "it does not answer; it may be frozen, or behind a firewall";
  } else if (!privateServer) {
    reason = explainFailure(reason, options);
  }
  round.reasons.push_back(endpoint.getAddress() + ": " + reason);
  const auto &trailers = context.GetServerTrailingMetadata();
  auto hint = trailers.find(retryAfterTrailer);
  if (trailers.contains(troubleTrailer))
    round.metTrouble = route.wantsAnyServer = true;
  else if (uint32_t wait;
           hint != trailers.end() &&
           absl::SimpleAtoi({hint->second.data(), hint->second.size()}, &wait))
    round.busyWait = std::clamp<Milliseconds>(Milliseconds(wait), 5ms, 10s);
  else
    endpoint.discard(stub);
  return status;
}

absl::Status Servers::callEach(Route &route, const Attempt &attempt,
                               Round &round) {
  // A frozen server takes seconds to fail, so one that has failed is left out
  // for as long as another answers.
  std::vector<Endpoint *> down;
  absl::Status status = absl::UnavailableError("");
  for (size_t i = 0; i < endpoints.size(); ++i, ++route.first) {
    // The rest would be blamed for the time that the others took.
    if (!round.reasons.empty() && route.deadline &&
        Clock::now() >= *route.deadline)
      return status;
    Endpoint &endpoint = endpoints[route.first % endpoints.size()];
    if (endpoints.size() > 1 && endpoint.isDown())
      down.push_back(&endpoint);
    else if (status = callOne(endpoint, route, attempt, round);
             !absl::IsUnavailable(status))
      return status;
  }
  for (Endpoint *endpoint : down)
    if (absl::IsUnavailable(status) && !round.busyWait)
      status = callOne(*endpoint, route, attempt, round);
  return status;
}

absl::Status Servers::call(Route &route, const Attempt &attempt) {
  constexpr size_t maxRefusalsShown = 8;
  if (Clock::now() < silentUntil.load() &&
      std::ranges::all_of(endpoints, &Endpoint::isDown))
    return absl::UnavailableError(absl::StrJoin(options.servers, ", ") +
                                  ": there is still no answer");
  Clock::time_point giveUp =
      route.deadline.value_or(Clock::now() + defaultBusyPatience);
  RetryPolicy policy(isPrivate());
  // Behind a proxy, each round may hear from another server.
  std::set<std::string> refusals;
  for (Round round;;) {
    Round previous = std::exchange(round, {});
    if (absl::Status status = callEach(route, attempt, round);
        !absl::IsUnavailable(status))
      return status;

    // A round that the deadline has cut short says less than the one before.
    if (previous.busyWait && Clock::now() >= giveUp)
      round = std::move(previous);
    route.wasBusy = round.busyWait.has_value();
    bool wasRefused = !route.wasBusy && !round.refusalCode.empty();
    if (wasRefused && refusals.size() < maxRefusalsShown)
      refusals.insert(round.reasons.begin(), round.reasons.end());
    // That no server knows an option says nothing about a toolchain.
    std::atomic<Clock::time_point> &refusedUntil =
        round.refusalCode == getName(ErrorCode::ServerTooOld) ? tooOldUntil
                                                              : lackingUntil;
    using enum RetryPolicy::Prospect;
    RetryPolicy::Prospect prospect = route.toolchainExists ? Good : Unknown;
    if (Clock::now() < refusedUntil.load())
      prospect = None;
    std::optional<Milliseconds> pause = policy.planNext(round, prospect);
    if (!pause && round.metSilence && !privateServer)
      silentUntil = Clock::now() + failFastPeriod;
    if (!pause && wasRefused && prospect != None)
      refusedUntil = Clock::now() + failFastPeriod;
    bool givesUp = !pause || Clock::now() + *pause >= giveUp;
    if (!givesUp)
      std::this_thread::sleep_for(*pause);
    // Also after a timeout, or a frozen one would fail every later call too.
    if (privateServer && !round.busyWait && pause)
      MLIRD_RETURN_IF_ERROR(
          privateServer->ensureRunning(options.sharesServerSettings));
    if (givesUp)
      return wasRefused
                 ? makeRefusal(round.refusalCode, absl::StrJoin(refusals, "; "))
                 : absl::UnavailableError(absl::StrJoin(round.reasons, "; "));
  }
}
