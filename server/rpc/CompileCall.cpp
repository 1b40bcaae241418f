//===- CompileCall.cpp - The way of one request ---------------------------===//

#include "server/rpc/CompileCall.h"

#include "proto/Protocol.h"
#include "proto/Refusal.h"
#include "proto/ToolchainNames.h"
#include "server/rpc/Negotiation.h"
#include "support/Text.h"

#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"

using namespace mlird;
using namespace mlird::server;

/// Below this, starting threads costs more than they save.
static constexpr uint64_t smallestThreadedInput = 128 << 10;

/// Enough to compile a model to any format. Text takes the most.
static constexpr uint64_t usualMemoryPerInputByte = 6;

/// How much more a job gets when it has outgrown its memory.
static constexpr uint64_t memoryGrowth = 4;

/// The longest text from a request that is kept for the log or the queue.
static constexpr size_t maxLabelSize = 256;

const char *Backend::findObstacle() const {
  if (scheduler.isClosed())
    return "draining";
  Supervisor &supervisor = toolchains.getDefault();
  if (!supervisor.getWorker())
    return "no worker";
  return supervisor.canStartJobs() ? nullptr : "cannot start jobs";
}

CompileCall::CompileCall(const Backend &backend, std::string requestId,
                         Caller caller, CancelCheck isCancelled)
    : backend(backend), requestId(std::move(requestId)),
      caller(std::move(caller)), isCancelled(std::move(isCancelled)),
      user(this->caller.user.name) {}

bool CompileCall::mustLeave() const {
  return isCancelled() || !ticket->checkPlace().ok();
}

absl::Status CompileCall::admit(const v1::CompileRequest &first) {
  if (!caller.isAuthenticated())
    user = first.user().substr(0, maxLabelSize) + "@" + caller.address;
  inputName = first.input_name().substr(0, maxLabelSize);
  pipeline = (first.has_opt() ? absl::StrJoin(first.opt().arguments(), " ")
                              : first.pipeline())
                 .substr(0, maxLabelSize);
  MLIRD_ASSIGN_OR_RETURN(
      ticket,
      backend.scheduler.admit({user, first.batch().substr(0, maxLabelSize)}));
  return absl::OkStatus();
}

absl::StatusOr<std::optional<Request>> CompileCall::upload(const Peer &peer) {
  MLIRD_ASSIGN_OR_RETURN(const v1::CompileRequest *piece, peer.receive());
  if (!piece)
    return absl::InvalidArgumentError("the call holds no request");
  // The messages of an upload would take its place.
  std::optional<v1::CompileRequest> kept;
  if (peer.sendWanted)
    piece = &kept.emplace(*piece);
  MLIRD_RETURN_IF_ERROR(admit(*piece));
  MLIRD_ASSIGN_OR_RETURN(RequestBuilder builder, RequestBuilder::start(*piece));
  MLIRD_ASSIGN_OR_RETURN(
      Negotiation negotiation,
      Negotiation::begin(*piece, caller, peer, [&] { return mustLeave(); }));
  MLIRD_ASSIGN_OR_RETURN(toolchain,
                         negotiation.chooseToolchain(backend.toolchains));

  uint64_t announced = piece->total_size();
  receivedBytes = negotiation.getSize();
  auto refusesSize = [&] {
    const Limit &limit = backend.limits.input;
    bool isTooLarge = std::max(receivedBytes, announced) > limit.value;
    if (isTooLarge)
      refuse(limit.code, limit.explain("the input is too large"));
    return isTooLarge;
  };
  if (refusesSize())
    return std::nullopt;
  MLIRD_ASSIGN_OR_RETURN(uint64_t storedInMemory,
                         negotiation.obtainFiles(backend.store, *ticket));
  uint64_t onDisk = negotiation.getSize() - storedInMemory;

  // The settings take room too, and so do file names.
  for (uint64_t overhead = 0; piece;) {
    uint64_t content = RequestBuilder::measure(*piece);
    receivedBytes += content;
    overhead += piece->ByteSizeLong() - content;
    if (refusesSize())
      return std::nullopt;
    MLIRD_RETURN_IF_ERROR(ticket->reserve(std::max(receivedBytes, announced) -
                                          onDisk + overhead));
    MLIRD_RETURN_IF_ERROR(builder.add(*piece));
    MLIRD_ASSIGN_OR_RETURN(piece, peer.receive());
  }
  // A stream that breaks ends as a whole one does.
  if (isCancelled())
    return absl::CancelledError("the upload broke off");
  MLIRD_RETURN_IF_ERROR(negotiation.addFilesTo(builder));
  return std::move(builder).finish();
}

absl::StatusOr<Reply> CompileCall::runJob(const Request &request,
                                          const CancelCheck &shouldStop) {
  absl::StatusOr<Reply> outcome;
  uint64_t wantedMemory = usualMemoryPerInputByte * request.size;
  do {
    Stopwatch stopwatch;
    MLIRD_RETURN_IF_ERROR(
        ticket->run(wantedMemory, shouldStop, [&](Grant grant) {
          double waited = stopwatch.lap();
          timings.set_queue_ms(timings.queue_ms() + waited);
          backend.metrics.observeWait(waited);
          unsigned threads =
              request.size < smallestThreadedInput
                  ? 1
                  : std::min(1 + grant.idleWorkers, backend.cores);
          outcome = backend.toolchains.supervise(*toolchain)
                        ->run(request,
                              {backend.limits.allot(grant.memory), threads,
                               timings.run_ms()},
                              shouldStop);
          double ran = stopwatch.lap();
          timings.set_run_ms(timings.run_ms() + ran);
          backend.metrics.observeRun(ran);
          wantedMemory = memoryGrowth * grant.memory;
        }));
  } while (outcome.ok() && outcome->needsMoreMemory);
  // The job read them in place. The client's next attempt sends what is
  // damaged.
  if (!std::ranges::all_of(request.separateFiles, &StoredFile::isIntact))
    return Scheduler::makeBusy("a stored file has changed on its disk",
                               /*waitMilliseconds=*/5);
  if (outcome.ok())
    if (uint64_t peak = outcome->summary.result().peak_memory_bytes())
      backend.metrics.observePeakMemory(peak);
  return outcome;
}

absl::StatusOr<Cache::Answer> CompileCall::answer(Request &request) {
  auto runUncached = [&]() -> absl::StatusOr<Cache::Answer> {
    MLIRD_ASSIGN_OR_RETURN(Reply fresh, runJob(request, isCancelled));
    return Cache::Answer{std::make_shared<Reply>(std::move(fresh)), false};
  };
  if (!request.digest)
    return runUncached();
  // An uploaded worker need not be started for a hit.
  request.fingerprint = toolchain->program.uploadSha256;
  if (request.fingerprint.empty()) {
    MLIRD_ASSIGN_OR_RETURN(
        auto worker, backend.toolchains.supervise(*toolchain)->awaitWorker());
    // A server that confines this worker may have filled the same cache.
    if (worker->isUnconfined())
      return runUncached();
    MLIRD_RETURN_IF_ERROR(worker->checkBuild(request.requiredBuildId));
    request.fingerprint = worker->getFingerprint();
  }
  absl::StatusOr<Cache::Answer> found = backend.cache.findOrCompute(
      Digest().add(*request.digest).add(request.fingerprint).finish(),
      [&] { return mustLeave(); },
      [&](const CancelCheck &shouldStop) {
        return runJob(request, shouldStop);
      });
  if (!found.ok())
    MLIRD_RETURN_IF_ERROR(ticket->checkPlace());
  return found;
}

void CompileCall::setReply(Cache::Answer answer) {
  reply = std::move(answer.reply);
  ticket->holdReply(reply->getSize());
  result = reply->summary.result();
  *result.mutable_toolchain() = toolchain->label(result.toolchain());
  result.set_request_id(requestId);
  result.set_cached(answer.cached);
  if (answer.cached) {
    result.clear_timings();
    result.clear_peak_memory_bytes();
  }
  timings.set_total_ms(sinceStart.milliseconds());
  result.mutable_timings()->MergeFrom(timings);
}

void CompileCall::refuse(ErrorCode code, const std::string &message) {
  auto refusal = std::make_shared<Reply>();
  refusal->fail(v1::OUTCOME_LIMIT, message).set_code(getName(code));
  v1::Toolchain &identity =
      *refusal->summary.mutable_result()->mutable_toolchain();
  identity = toolchain->identity;
  if (auto worker = backend.toolchains.getDefault().getWorker();
      worker && identity.build_id().empty())
    identity = worker->getHello().toolchain();
  setReply({refusal, false});
}

/// A job that is run again makes its steps again, but a client takes each once.
static SendStep withoutRepeats(const SendStep &sendStep) {
  // A piece is known by its step and by how much IR comes before it there.
  using Position = std::pair<int64_t, uint64_t>;
  return [&sendStep, position = Position(-1, 0),
          lastSent = Position(-1, 0)](v1::TraceStep piece) mutable {
    if (piece.index() != position.first || piece.ir_size() != 0)
      position = {piece.index(), 0};
    Position start = position;
    position.second += piece.ir().size() + piece.constants().size();
    if (start <= lastSent)
      return;
    lastSent = start;
    sendStep(std::move(piece));
  };
}

absl::Status CompileCall::run(const Peer &peer) {
  absl::StatusOr<std::optional<Request>> uploaded = upload(peer);
  if (absl::IsCancelled(uploaded.status()))
    MLIRD_RETURN_IF_ERROR(ticket->checkPlace());
  MLIRD_ASSIGN_OR_RETURN(std::optional<Request> request, std::move(uploaded));
  if (!request)
    return absl::OkStatus();
  request->requiredBuildId = toolchain->identity.build_id();
  if (request->job.settings().options().trace())
    request->sendStep = withoutRepeats(peer.sendStep);
  timings.set_upload_ms(sinceStart.milliseconds());
  MLIRD_ASSIGN_OR_RETURN(Cache::Answer found, answer(*request));
  setReply(std::move(found));
  return absl::OkStatus();
}

std::string server::getFailureName(absl::StatusCode code) {
  return absl::AsciiStrToLower(absl::StatusCodeToString(code));
}

/// Clients ask server after server for a toolchain, until one has it.
static bool isRoutine(const absl::Status &status) {
  return isRefusal(status, ErrorCode::WorkerMissing) ||
         isRefusal(status, ErrorCode::UnknownToolchain);
}

void CompileCall::log(const absl::Status &status) const {
  bool isFault = status.ok() ? result.outcome() > v1::OUTCOME_ERROR
                             : !absl::IsCancelled(status) && !isRoutine(status);
  using Word = LogField::Word;
  std::vector<LogField> fields = {{"user", user},
                                  {"input", inputName},
                                  {"pipeline", pipeline},
                                  {"in", receivedBytes}};
  if (status.ok())
    fields.insert(
        fields.end(),
        {{"outcome", Word{getOutcomeName(result.outcome())}},
         {"cached", result.cached()},
         {"out", reply->output.size() + reply->standardOutput.size()}});
  else
    fields.insert(fields.end(),
                  {{"outcome", Word{getFailureName(status.code())}},
                   {"reason", messageOf(status)}});
  if (toolchain) {
    const v1::Toolchain &used =
        status.ok() ? result.toolchain() : toolchain->identity;
    std::string name = used.name().empty() ? "uploaded" : used.name();
    std::string build = shortenBuildId(used.build_id());
    fields.insert(fields.end(), {{"toolchain", name}, {"build", build}});
    if (status.ok())
      backend.metrics.countToolchainJob(name, build);
  }
  fields.insert(fields.end(), {{"queue_ms", timings.queue_ms()},
                               {"run_ms", timings.run_ms()},
                               {"total_ms", sinceStart.milliseconds()}});
  logRequest(isFault ? spdlog::level::warn : spdlog::level::info, requestId,
             fields);
}
