//===- Client.cpp - The C++ client of mlird -------------------------------===//

#include "mlird/Client.h"

#include "client/lib/Servers.h"
#include "client/lib/StoreKey.h"
#include "client/lib/ToolchainGuard.h"
#include "client/lib/Transfer.h"
#include "proto/Grpc.h"
#include "proto/Protocol.h"
#include "proto/Refusal.h"

#include <set>
#include <unistd.h>

using namespace mlird;
using namespace mlird::client;
using namespace std::chrono_literals;
using Stub = v1::Compiler::Stub;

static constexpr auto queryTimeout = 20s;
/// Behind a proxy, a question may not reach the server that got the worker.
static constexpr int maxWorkerRequests = 8;
/// How long jobs go straight to the private server once the others have failed.
static constexpr auto fallbackPeriod = 60s;

/// Constant once made, but for parts that lock themselves, and the atomic.
class Client::State {
public:
  /// Calls until the job has its worker and files, and once more after a crash.
  absl::StatusOr<v1::CompileResponse> compile(Servers &target, Route &route,
                                              CompileJob &job);

  absl::StatusOr<v1::ListPassesResponse> listPasses(Servers &target);

  bool canFallBack() const { return fallback && guard->allowsFallback(); }

  ClientOptions options;
  std::unique_ptr<ToolchainGuard> guard;
  std::unique_ptr<Servers> servers;
  /// The private server, if it stands in for those.
  std::unique_ptr<Servers> fallback;
  std::atomic<Clock::time_point> fallbackUntil;
  const std::string batch = absl::StrCat(drawRandomNumber());
};

Client::Client(std::unique_ptr<State> state) : state(std::move(state)) {}
Client::Client(Client &&) = default;
Client &Client::operator=(Client &&) = default;
Client::~Client() = default;

absl::StatusOr<Client> Client::create(ClientOptions options) {
  startGrpc();
  auto state = std::make_unique<State>();
  MLIRD_ASSIGN_OR_RETURN(state->guard, ToolchainGuard::create(options));
  const WorkerFile *file = state->guard->getWorker();
  std::string worker = file ? file->getPath() : "";
  MLIRD_ASSIGN_OR_RETURN(state->servers, Servers::create(options, worker));
  if (options.fallbackLocal && !options.servers.empty()) {
    MLIRD_ASSIGN_OR_RETURN(
        state->fallback,
        Servers::create({.serverProgram = options.serverProgram}, worker));
  }
  state->options = std::move(options);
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

static void addAffinity(grpc::ClientContext &context,
                        const v1::ToolchainChoice &choice,
                        const LargeFiles &largeFiles = {}) {
  std::string digest = choice.worker_sha256().empty()
                           ? largeFiles.getLargestDigest()
                           : choice.worker_sha256();
  if (!digest.empty())
    context.AddMetadata(affinityHeader, digest);
}

absl::StatusOr<v1::CompileResponse>
Client::State::compile(Servers &target, Route &route, CompileJob &job) {
  absl::StatusOr<v1::CompileResponse> reply;
  LargeFiles largeFiles;
  // An older server cannot negotiate. It would compile for nothing, or else
  // needs whole files.
  enum { ForLargeFiles, Always, Never } negotiation = ForLargeFiles;
  auto attempt = [&](Stub &stub, grpc::ClientContext &context) -> absl::Status {
    MLIRD_ASSIGN_OR_RETURN(*job.settings.mutable_toolchain(),
                           guard->choose(target.isPrivate()));
    addAffinity(context, job.settings.toolchain(), largeFiles);
    bool negotiates = negotiation == Always ||
                      (negotiation == ForLargeFiles && !largeFiles.empty());
    reply = transfer(stub, context, job,
                     {negotiates ? &largeFiles : nullptr, guard->getWorker(),
                      route.isOverTcp});
    if (absl::IsUnimplemented(reply.status()) && negotiation == Always)
      return refuseOldServer();
    if (absl::IsDeadlineExceeded(reply.status()) && job.timeout)
      reply = absl::DeadlineExceededError(
          absl::StrCat("the job was cancelled: the limit on waiting and "
                       "running together is ",
                       job.timeout->count() / 1000.0, " s"));
    route.toolchainExists = guard->isPinned();
    MLIRD_RETURN_IF_ERROR(reply.status());
    absl::Status accepted =
        guard->accept(reply->result().toolchain(), target.isPrivate());
    if (isRefusal(accepted, ErrorCode::ServerTooOld))
      negotiation = Always;
    // The steps of a trace that have come are from the wrong compiler too.
    if (!accepted.ok() && job.onReplyStart)
      job.onReplyStart().IgnoreError();
    return accepted;
  };
  std::optional<v1::CompileResponse> crash;
  while (true) {
    if (absl::Status status = largeFiles.update(job); !status.ok())
      return absl::FailedPreconditionError(status.message());
    if (!largeFiles.empty())
      job.settings.set_store_key(findStoreKey(options.servers));
    absl::Status status = target.call(route, attempt);
    if (absl::IsUnimplemented(status) &&
        std::exchange(negotiation, Never) != Never)
      continue;
    if (isRefusal(status, ErrorCode::WorkerMissing) &&
        std::exchange(negotiation, Always) != Always)
      continue;
    if (isRefusal(status, ErrorCode::UnknownToolchain) && guard->isPinned())
      status =
          makeRefusal(ErrorCode::UnknownToolchain,
                      "the compiler of this run's first answer has gone; run "
                      "the command again: " +
                          messageOf(status));
    // A crash report says more than a second try that was not served.
    if (!status.ok())
      return crash ? *std::move(crash)
                   : absl::StatusOr<v1::CompileResponse>(status);
    if (addMissingFiles(reply->result(), job))
      continue;
    if (reply->result().outcome() != v1::OUTCOME_CRASH || crash ||
        target.isPrivate() || !job.retriesCrash)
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
  auto plan = [&](const Servers &target) {
    return target.plan(job.timeout ? std::optional(Clock::now() + *job.timeout)
                                   : std::nullopt);
  };

  if (Clock::now() >= state->fallbackUntil.load() || !state->canFallBack()) {
    Route route = plan(*state->servers);
    absl::StatusOr<v1::CompileResponse> reply =
        state->compile(*state->servers, route, job);
    // A run that began on the private server may have to end there.
    bool keepsToPrivate =
        isRefusal(reply.status(), ErrorCode::UnknownToolchain) &&
        state->fallbackUntil.load() != Clock::time_point();
    bool isUnreachable = absl::IsUnavailable(reply.status()) && !route.wasBusy;
    if (!state->canFallBack() || !(isUnreachable || keepsToPrivate))
      return reply;
    Clock::time_point now = Clock::now();
    if (state->fallbackUntil.exchange(now + fallbackPeriod) <= now &&
        isUnreachable && state->options.onFallback)
      state->options.onFallback(messageOf(reply.status()));
  }
  // Servers that never answer may have used up the timeout, so it starts anew.
  Route route = plan(*state->fallback);
  return state->compile(*state->fallback, route, job);
}

absl::StatusOr<v1::GetStatusResponse> Client::getStatus() const {
  v1::GetStatusResponse response;
  Route route = state->servers->plan(Clock::now() + queryTimeout);
  MLIRD_RETURN_IF_ERROR(state->servers->call(
      route, [&](Stub &stub, grpc::ClientContext &context) {
        return toStatus(stub.GetStatus(&context, {}, &response), context);
      }));
  return response;
}

absl::StatusOr<v1::ListPassesResponse>
Client::State::listPasses(Servers &target) {
  v1::ListPassesResponse response;
  auto attempt = [&](Stub &stub, grpc::ClientContext &context) -> absl::Status {
    v1::ListPassesRequest request;
    MLIRD_ASSIGN_OR_RETURN(*request.mutable_toolchain(),
                           guard->choose(target.isPrivate()));
    addAffinity(context, request.toolchain());
    MLIRD_RETURN_IF_ERROR(
        toStatus(stub.ListPasses(&context, request, &response), context));
    return request.toolchain().ByteSizeLong() == 0
               ? absl::OkStatus()
               : guard->accept(response.toolchain(), target.isPrivate());
  };
  for (int uploads = 0;; ++uploads) {
    Route route = target.plan(Clock::now() + queryTimeout);
    absl::Status status = target.call(route, attempt);
    if (status.ok())
      return response;
    if (!isRefusal(status, ErrorCode::WorkerMissing) ||
        uploads == maxWorkerRequests)
      return status;
    // Only a compile carries a worker.
    CompileJob empty = {
        .input = {.name = "empty.mlir", .content = "module {}"}};
    route.deadline.reset();
    MLIRD_RETURN_IF_ERROR(compile(target, route, empty).status());
  }
}

absl::StatusOr<v1::ListPassesResponse> Client::listPasses() const {
  absl::StatusOr<v1::ListPassesResponse> passes =
      state->listPasses(*state->servers);
  if (!state->canFallBack() || !absl::IsUnavailable(passes.status()))
    return passes;
  if (state->options.onFallback)
    state->options.onFallback(messageOf(passes.status()));
  return state->listPasses(*state->fallback);
}

absl::StatusOr<bool> Client::stopPrivateServer() const {
  MLIRD_ASSIGN_OR_RETURN(
      PrivateServer server,
      PrivateServer::locate(state->options.serverProgram, /*worker=*/""));
  return server.stop();
}
