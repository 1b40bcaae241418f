//===- Client.cpp - The C++ client of mlird -------------------------------===//

#include "mlird/Client.h"

#include "client/lib/Endpoint.h"
#include "client/lib/PrivateServer.h"
#include "client/lib/Transfer.h"
#include "proto/Grpc.h"
#include "proto/Protocol.h"
#include "support/Stopwatch.h"

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"

#include <atomic>
#include <deque>
#include <set>
#include <thread>
#include <unistd.h>

using namespace mlird;
using namespace mlird::client;
using namespace std::chrono_literals;
using Clock = std::chrono::system_clock;
using Milliseconds = std::chrono::milliseconds;
using Stub = v1::Compiler::Stub;

/// How long a job without a timeout waits for busy servers.
static constexpr auto defaultBusyPatience = 10min;
static constexpr auto queryTimeout = 20s;
/// How long named servers may all be down, as while their proxy restarts.
static constexpr auto outagePatience = 1s;
/// Behind a proxy, the next attempt may reach a server that is not in trouble.
static constexpr int maxTroubledRounds = 10;
/// How long jobs fail at once when servers that give no sign of life have
/// failed one, unless one of those takes a connection.
static constexpr auto silencePeriod = 10s;
/// How long jobs go straight to the private server once the others have failed.
static constexpr auto fallbackPeriod = 60s;

namespace {
/// Where one job's attempts go, and what they met.
struct Route {
  std::optional<Clock::time_point> deadline;
  /// The endpoint to try first, and afterwards the one that served.
  size_t first = 0;
  /// Whether the last round found a server, but a busy one.
  bool wasBusy = false;
};

/// What one round over the servers has met, if none of them served.
struct Round {
  /// Set if a server is busy.
  std::optional<Milliseconds> busyWait;
  /// Whether a server's machine has failed the job.
  bool metTrouble = false;
  /// Whether a server gave no sign of life for seconds.
  bool metSilence = false;
  std::vector<std::string> reasons;
};
} // namespace

/// Constant once made, but for the endpoints, which lock themselves, and the
/// atomics.
class Client::State {
public:
  using Attempt = std::function<absl::Status(Stub &, grpc::ClientContext &)>;

  static absl::StatusOr<std::unique_ptr<State>> create(ClientOptions options);

  /// One-shot clients would all go to the first address, were it not for
  /// chance.
  Route plan(std::optional<Clock::time_point> deadline) const {
    return {deadline, endpoints.size() > 1 ? draw() : 0};
  }

  /// Makes attempts until one is served, or there is no hope.
  absl::Status call(Route &route, const Attempt &attempt);

  /// Calls until the job has its files, and once more after a crash.
  absl::StatusOr<v1::CompileResponse> compile(Route &route, CompileJob &job);

  ClientOptions options;
  std::optional<PrivateServer> privateServer;
  std::deque<Endpoint> endpoints;
  /// The private server's state, if it stands in for these endpoints.
  std::unique_ptr<State> fallback;
  std::atomic<Clock::time_point> fallbackUntil, silentUntil;
  const std::string batch = absl::StrCat(draw());

private:
  static uint32_t draw() {
    uint32_t number = 0;
    getentropy(&number, sizeof number);
    return number;
  }

  absl::Status callOne(Endpoint &endpoint,
                       std::optional<Clock::time_point> deadline,
                       const Attempt &attempt, Round &round);

  /// Tries each endpoint once, until the error is not Unavailable.
  absl::Status callEach(Route &route, const Attempt &attempt, Round &round);
};

absl::Status Client::State::callOne(Endpoint &endpoint,
                                    std::optional<Clock::time_point> deadline,
                                    const Attempt &attempt, Round &round) {
  std::shared_ptr<Stub> stub = endpoint.getStub();
  grpc::ClientContext context;
  if (deadline)
    context.set_deadline(*deadline);
  if (!options.token.empty())
    context.AddMetadata("authorization", "Bearer " + options.token);
  Stopwatch waiting;
  absl::Status status = attempt(*stub, context);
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
    round.metTrouble = true;
  else if (uint32_t wait;
           hint != trailers.end() &&
           absl::SimpleAtoi({hint->second.data(), hint->second.size()}, &wait))
    round.busyWait = std::clamp<Milliseconds>(Milliseconds(wait), 5ms, 10s);
  else
    endpoint.discard(stub);
  return status;
}

absl::Status Client::State::callEach(Route &route, const Attempt &attempt,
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
    else if (status = callOne(endpoint, route.deadline, attempt, round);
             !absl::IsUnavailable(status))
      return status;
  }
  for (Endpoint *endpoint : down)
    if (absl::IsUnavailable(status) && !round.busyWait)
      status = callOne(*endpoint, route.deadline, attempt, round);
  return status;
}

absl::Status Client::State::call(Route &route, const Attempt &attempt) {
  if (Clock::now() < silentUntil.load() &&
      std::ranges::all_of(endpoints, &Endpoint::isDown))
    return absl::UnavailableError(absl::StrJoin(options.servers, ", ") +
                                  ": there is still no answer");
  // A private server may be on its way out, and is then started again.
  const int minFailedRounds = privateServer ? 6 : 2;
  Clock::time_point outageEnd;
  Clock::time_point giveUp =
      route.deadline.value_or(Clock::now() + defaultBusyPatience);
  Round round;
  for (int failedRounds = 0, busyRounds = 0, troubledRounds = 0;;) {
    Round previous = std::exchange(round, {});
    if (absl::Status status = callEach(route, attempt, round);
        !absl::IsUnavailable(status))
      return status;

    // A round that the deadline has cut short says less than the one before.
    if (previous.busyWait && Clock::now() >= giveUp)
      round = std::move(previous);
    route.wasBusy = round.busyWait.has_value();
    Milliseconds pause = 20ms * ((1 << failedRounds) - bool(privateServer));
    bool isHopeless = false;
    if (round.busyWait) {
      // Each round waits longer, and chance keeps the clients apart.
      pause = *round.busyWait * (2 + std::min(busyRounds++, 6)) / 4;
      pause += Milliseconds(draw() % (pause.count() + 1));
      failedRounds = 0;
    } else if (round.metTrouble) {
      pause = 50ms * ++troubledRounds;
      isHopeless = privateServer || troubledRounds >= maxTroubledRounds;
    } else {
      if (++failedRounds == 1)
        outageEnd = Clock::now() + (privateServer ? 0s : outagePatience);
      isHopeless = failedRounds >= minFailedRounds && Clock::now() >= outageEnd;
    }
    if (isHopeless && round.metSilence && !privateServer)
      silentUntil = Clock::now() + silencePeriod;
    bool givesUp = isHopeless || Clock::now() + pause >= giveUp;
    if (!givesUp)
      std::this_thread::sleep_for(pause);
    // Also after a timeout, or a frozen one would fail every later call too.
    if (privateServer && !round.busyWait && !isHopeless)
      MLIRD_RETURN_IF_ERROR(
          privateServer->ensureRunning(options.sharesServerSettings));
    if (givesUp)
      return absl::UnavailableError(absl::StrJoin(round.reasons, "; "));
  }
}

Client::Client(std::unique_ptr<State> state) : state(std::move(state)) {}
Client::Client(Client &&) = default;
Client &Client::operator=(Client &&) = default;
Client::~Client() = default;

absl::StatusOr<std::unique_ptr<Client::State>>
Client::State::create(ClientOptions options) {
  auto state = std::make_unique<State>();
  if (options.servers.empty()) {
    MLIRD_ASSIGN_OR_RETURN(state->privateServer,
                           PrivateServer::locate(options.serverProgram));
    options = {.servers = {state->privateServer->getAddress()},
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
    state->endpoints.emplace_back(address, credentials);
  }
  if (options.fallbackLocal) {
    MLIRD_ASSIGN_OR_RETURN(state->fallback,
                           create({.serverProgram = options.serverProgram}));
  }
  state->options = std::move(options);
  return state;
}

absl::StatusOr<Client> Client::create(ClientOptions options) {
  startGrpc();
  MLIRD_ASSIGN_OR_RETURN(auto state, State::create(std::move(options)));
  return Client(std::move(state));
}

/// Adds the files that `result` misses and the job can find. Gives false if
/// there are none.
static bool addMissingFiles(const v1::CompileResult &result, CompileJob &job) {
  if (!job.findFiles || result.missing_files().empty())
    return false;
  std::set<std::string> sent;
  for (const InputFile &file : job.files)
    sent.insert(file.name);
  size_t countBefore = job.files.size();
  for (const std::string &name : result.missing_files())
    if (!sent.contains(name))
      for (InputFile &file : job.findFiles(name))
        if (sent.insert(file.name).second)
          job.files.push_back(std::move(file));
  return job.files.size() > countBefore;
}

absl::StatusOr<v1::CompileResponse> Client::State::compile(Route &route,
                                                           CompileJob &job) {
  absl::StatusOr<v1::CompileResponse> reply;
  auto attempt = [&](Stub &stub, grpc::ClientContext &context) {
    reply = transfer(stub, context, job);
    if (absl::IsDeadlineExceeded(reply.status()) && job.timeout)
      reply = absl::DeadlineExceededError(
          absl::StrCat("the job was cancelled: the limit on waiting and "
                       "running together is ",
                       job.timeout->count() / 1000.0, " s"));
    return reply.status();
  };
  std::optional<v1::CompileResponse> crash;
  while (true) {
    // A crash report says more than a second try that was not served.
    if (absl::Status status = call(route, attempt); !status.ok())
      return crash ? *std::move(crash)
                   : absl::StatusOr<v1::CompileResponse>(status);
    if (addMissingFiles(reply->result(), job))
      continue;
    if (reply->result().outcome() != v1::OUTCOME_CRASH || crash ||
        privateServer || !job.retriesCrash)
      return reply;
    crash.emplace().Swap(&*reply);
    ++route.first;
  }
}

absl::StatusOr<v1::CompileResponse> Client::compile(CompileJob job) const {
  if (job.settings.batch().empty())
    job.settings.set_batch(state->batch);
  if (job.settings.user().empty())
    job.settings.set_user(absl::StrCat(geteuid()));
  auto plan = [&](const State &servers) {
    return servers.plan(job.timeout ? std::optional(Clock::now() + *job.timeout)
                                    : std::nullopt);
  };

  if (Clock::now() >= state->fallbackUntil.load()) {
    Route route = plan(*state);
    absl::StatusOr<v1::CompileResponse> reply = state->compile(route, job);
    if (!state->fallback || !absl::IsUnavailable(reply.status()) ||
        route.wasBusy)
      return reply;
    Clock::time_point now = Clock::now();
    if (state->fallbackUntil.exchange(now + fallbackPeriod) <= now &&
        state->options.onFallback)
      state->options.onFallback(messageOf(reply.status()));
  }
  // Servers that never answer may have used up the timeout, so it starts anew.
  Route route = plan(*state->fallback);
  return state->fallback->compile(route, job);
}

template <typename Request, typename Response>
static auto makeQuery(grpc::Status (Stub::*method)(grpc::ClientContext *,
                                                   const Request &, Response *),
                      Response &response) {
  return [method, &response](Stub &stub, grpc::ClientContext &context) {
    return toStatus((stub.*method)(&context, Request(), &response));
  };
}

absl::StatusOr<v1::GetStatusResponse> Client::getStatus() const {
  v1::GetStatusResponse response;
  Route route = state->plan(Clock::now() + queryTimeout);
  MLIRD_RETURN_IF_ERROR(
      state->call(route, makeQuery(&Stub::GetStatus, response)));
  return response;
}

absl::StatusOr<v1::ListPassesResponse> Client::listPasses() const {
  v1::ListPassesResponse response;
  Route route = state->plan(Clock::now() + queryTimeout);
  auto query = makeQuery(&Stub::ListPasses, response);
  absl::Status status = state->call(route, query);
  if (state->fallback && absl::IsUnavailable(status)) {
    if (state->options.onFallback)
      state->options.onFallback(messageOf(status));
    route = state->fallback->plan(Clock::now() + queryTimeout);
    status = state->fallback->call(route, query);
  }
  MLIRD_RETURN_IF_ERROR(status);
  return response;
}

absl::StatusOr<bool> Client::stopPrivateServer() const {
  MLIRD_ASSIGN_OR_RETURN(PrivateServer server,
                         PrivateServer::locate(state->options.serverProgram));
  return server.stop();
}
