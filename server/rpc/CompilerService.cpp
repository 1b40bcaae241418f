//===- CompilerService.cpp - The gRPC face of the server ------------------===//

#include "server/rpc/CompilerService.h"

#include "proto/Compression.h"
#include "proto/Protocol.h"
#include "proto/Refusal.h"
#include "proto/TraceSteps.h"
#include "server/rpc/ReplyWriter.h"
#include "support/Digest.h"
#include "support/Mutex.h"
#include "support/Text.h"

#include "absl/strings/match.h"
#include <grpc/grpc_security_constants.h>
#include <spdlog/fmt/fmt.h>

#include <random>
#include <unistd.h>

using namespace mlird;
using namespace mlird::server;

static absl::StatusCode getPublicCode(const absl::Status &failure) {
  // Any other code would come from the server's own troubles, such as a full
  // disk, and another server may do better.
  bool isAboutCall =
      absl::IsCancelled(failure) || absl::IsInvalidArgument(failure) ||
      absl::IsUnauthenticated(failure) || !getRefusalCode(failure).empty();
  return isAboutCall ? failure.code() : absl::StatusCode::kUnavailable;
}

static grpc::Status toGrpc(const absl::Status &failure,
                           const std::string &requestId,
                           grpc::ServerContext &context) {
  if (auto wait = Scheduler::getRetryMilliseconds(failure))
    context.AddTrailingMetadata(retryAfterTrailer, *wait);
  if (std::string code = getRefusalCode(failure); !code.empty())
    context.AddTrailingMetadata(errorCodeTrailer, code);
  if (getPublicCode(failure) != failure.code())
    context.AddTrailingMetadata(troubleTrailer, "1");
  context.AddTrailingMetadata(requestIdTrailer, requestId);
  // In the message, the id reaches the users of any client.
  return {grpc::StatusCode(getPublicCode(failure)),
          messageOf(failure) + " (request " + requestId + ")"};
}

CompilerService::CompilerService(Backend backend, const Tokens *tokens,
                                 StallWatch &stalls)
    : backend(backend), tokens(tokens), stalls(stalls),
      nextRequestId(uint64_t(std::random_device()()) << 32) {}

std::string CompilerService::takeRequestId() {
  return fmt::format("{:016x}", nextRequestId++);
}

grpc::Status CompilerService::refuse(const absl::Status &failure,
                                     grpc::ServerContext &context) {
  std::string requestId = takeRequestId();
  logRequest(spdlog::level::warn, requestId,
             {{"peer", context.peer()},
              {"outcome", LogField::Word{getFailureName(failure.code())}},
              {"reason", messageOf(failure)}});
  return toGrpc(failure, requestId, context);
}

absl::StatusOr<Caller>
CompilerService::authenticate(const grpc::ServerContext &context) const {
  if (tokens) {
    constexpr std::string_view scheme = "Bearer ";
    auto header = context.client_metadata().find("authorization");
    std::string value;
    if (header != context.client_metadata().end())
      value.assign(header->second.data(), header->second.size());
    bool hasToken = absl::StartsWithIgnoreCase(value, scheme.data());
    if (hasToken)
      if (auto user = tokens->identify(value.substr(scheme.size())))
        return Caller{*user};
    return absl::UnauthenticatedError(hasToken ? "the token is not valid"
                                               : "this server needs a token");
  }
  if (auto tls = context.auth_context())
    for (const grpc::string_ref &name : tls->GetPeerIdentity())
      for (const grpc::string_ref &certificate :
           tls->FindPropertyValues(GRPC_X509_PEM_CERT_PROPERTY_NAME))
        return Caller{
            {std::string(name.data(), name.size()),
             Digest()
                 .add(std::string_view(certificate.data(), certificate.size()))
                 .finish()}};
  // "ipv4:192.0.2.7:51234" less the port, or "unix".
  std::string peer = context.peer();
  return Caller{.address = peer.substr(0, peer.rfind(':'))};
}

grpc::Status
CompilerService::serve(grpc::ServerContext &context, const Peer &peer,
                       const std::function<bool(CompileCall &)> &respond) {
  absl::StatusOr<Caller> caller = authenticate(context);
  if (!caller.ok()) {
    backend.metrics.countCall(getFailureName(caller.status().code()));
    return refuse(caller.status(), context);
  }
  std::string requestId = takeRequestId();
  CompileCall call(backend, requestId, *caller,
                   [&] { return context.IsCancelled(); });
  absl::Status status = call.run(peer);
  if (status.ok() && !respond(call))
    status = absl::CancelledError("the client did not read the reply");
  call.log(status);
  backend.metrics.countCall(status.ok()
                                ? getOutcomeName(call.getResult().outcome())
                                : getFailureName(getPublicCode(status)));
  return status.ok() ? grpc::Status::OK : toGrpc(status, requestId, context);
}

grpc::Status CompilerService::Compile(grpc::ServerContext *context,
                                      const v1::CompileRequest *request,
                                      v1::CompileResponse *response) {
  backend.metrics.countReceived(request->ByteSizeLong());
  auto receive = [&]() -> absl::StatusOr<const v1::CompileRequest *> {
    return std::exchange(request, nullptr);
  };
  google::protobuf::RepeatedPtrField<v1::TraceStep> steps;
  uint64_t stepBytes = 0;
  auto keepStep = [&](v1::TraceStep piece) {
    if ((stepBytes += piece.SpaceUsedLong()) <= maxUnaryReplySize)
      joinStep(steps, std::move(piece));
  };
  return serve(*context, {receive, keepStep}, [&](CompileCall &call) {
    if (stepBytes + call.getReply().getSize() > maxUnaryReplySize) {
      steps.Clear();
      call.refuse(ErrorCode::LimitOutput,
                  "the reply is over " + formatSize(maxUnaryReplySize) +
                      ", which is too large for Compile; call CompileStream");
    }
    return writeReply(call.getReply(), call.getResult(), SIZE_MAX,
                      [&](v1::CompileResponse &whole) {
                        whole.mutable_steps()->Swap(&steps);
                        backend.metrics.countSent(whole.ByteSizeLong());
                        *response = std::move(whole);
                        return true;
                      });
  });
}

grpc::Status CompilerService::CompileStream(grpc::ServerContext *context,
                                            Stream *stream) {
  return serveStream(context, stream, /*negotiates=*/false);
}

grpc::Status CompilerService::NegotiatedCompile(grpc::ServerContext *context,
                                                Stream *stream) {
  return serveStream(context, stream, /*negotiates=*/true);
}

grpc::Status CompilerService::serveStream(grpc::ServerContext *context,
                                          Stream *stream, bool negotiates) {
  v1::CompileRequest piece;
  StallWatch::Allowance reading, writing;
  bool received = true, clientWaits = negotiates, compresses = false;
  auto read = [&] {
    received = stalls.watch(*context, reading, [&] {
      return stream->Read(&piece) ? std::optional(piece.ByteSizeLong())
                                  : std::nullopt;
    });
  };
  auto receive = [&]() -> absl::StatusOr<const v1::CompileRequest *> {
    if (read(); !received)
      return nullptr;
    backend.metrics.countReceived(piece.ByteSizeLong());
    compresses |= piece.accepts_compressed();
    if (negotiates)
      MLIRD_RETURN_IF_ERROR(decompress(piece));
    return &piece;
  };
  // gRPC allows one write at a time, and none may follow the result.
  Mutex writeMutex;
  bool hasSentResult = false;
  auto write = [&](v1::CompileResponse &part, StallWatch::Allowance &allowance,
                   bool isLast) {
    size_t size = part.ByteSizeLong();
    backend.metrics.countSent(size);
    MutexLock lock(writeMutex);
    return !std::exchange(hasSentResult, hasSentResult || isLast) &&
           stalls.watch(*context, allowance, [&] {
             return stream->Write(part) ? std::optional(size) : std::nullopt;
           });
  };
  Compressor compressor;
  auto send = [&](v1::CompileResponse &part) {
    bool isLast = part.has_result();
    if (compresses)
      compressor.compress(part);
    return write(part, writing, isLast);
  };
  Heartbeat heartbeat(heartbeats, [&] {
    v1::CompileResponse empty;
    StallWatch::Allowance allowance;
    write(empty, allowance, /*isLast=*/false);
  });
  // If the client has gone, the job's next check for a cancel finds that out.
  auto sendStep = [&](v1::TraceStep step) {
    v1::CompileResponse part;
    *part.add_steps() = std::move(step);
    send(part);
  };
  auto sendWanted = [&](const v1::Wanted &wanted) {
    clientWaits = !wanted.rest() && !wanted.nothing();
    v1::CompileResponse part;
    *part.mutable_wanted() = wanted;
    send(part);
  };
  auto dismissClient = [&] {
    v1::Wanted wanted;
    wanted.set_nothing(true);
    if (clientWaits)
      sendWanted(wanted);
  };
  Peer peer = {receive, sendStep};
  if (negotiates)
    peer.sendWanted = sendWanted;
  grpc::Status status = serve(*context, peer, [&](CompileCall &call) {
    dismissClient();
    return writeReply(call.getReply(), call.getResult(), streamChunkSize, send);
  });
  dismissClient();
  // HAProxy loses the status of a call that ends during its upload, so it asks
  // for the rest to be read. A stranger gets no thread for that long.
  if (context->client_metadata().contains("mlird-finish-upload") &&
      status.error_code() != grpc::UNAUTHENTICATED) {
    constexpr int patienceMilliseconds = 60'000;
    Stopwatch discarding;
    while (received && discarding.milliseconds() < patienceMilliseconds)
      read();
  }
  return status;
}

grpc::Status CompilerService::GetStatus(grpc::ServerContext *context,
                                        const v1::GetStatusRequest *,
                                        v1::GetStatusResponse *response) {
  absl::StatusOr<Caller> caller = authenticate(*context);
  if (!caller.ok())
    return refuse(caller.status(), *context);
  response->set_version(MLIRD_VERSION);
  response->set_pid(getpid());
  response->set_max_input_bytes(backend.limits.input.value);
  response->set_uptime_seconds(uptime.milliseconds() / 1000);
  *response->mutable_jobs() = backend.scheduler.getCounts();
  *response->mutable_cache() = backend.cache.getStatus();
  if (auto worker = backend.toolchains.getDefault().getLatestWorker(
          std::chrono::seconds(3))) {
    response->set_serving(!backend.findObstacle());
    *response->mutable_toolchain() = backend.toolchains.chooseDefault().label(
        worker->getHello().toolchain());
    *response->mutable_sandbox() = worker->getHello().sandbox();
  }
  backend.toolchains.describe(caller->user, *response);
  return grpc::Status::OK;
}

grpc::Status CompilerService::ListPasses(grpc::ServerContext *context,
                                         const v1::ListPassesRequest *request,
                                         v1::ListPassesResponse *response) {
  absl::StatusOr<Caller> caller = authenticate(*context);
  if (!caller.ok())
    return refuse(caller.status(), *context);
  absl::StatusOr<ChosenToolchain> toolchain = backend.toolchains.choose(
      request->toolchain(), caller->user, /*fill=*/nullptr,
      [&] { return context->IsCancelled(); });
  if (!toolchain.ok())
    return refuse(toolchain.status(), *context);
  auto worker = backend.toolchains.supervise(*toolchain)->awaitWorker();
  if (!worker.ok())
    return refuse(worker.status(), *context);
  *response = (*worker)->getHello().catalogue();
  *response->mutable_toolchain() =
      toolchain->label((*worker)->getHello().toolchain());
  return grpc::Status::OK;
}
