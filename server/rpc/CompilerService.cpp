//===- CompilerService.cpp - The gRPC face of the server ------------------===//

#include "server/rpc/CompilerService.h"

#include "proto/Protocol.h"
#include "proto/Text.h"
#include "server/rpc/ReplyWriter.h"

#include "absl/strings/match.h"
#include <spdlog/spdlog.h>

#include <random>
#include <unistd.h>

using namespace mlird;
using namespace mlird::server;

static constexpr uint64_t maxUnaryReplySize = 64 << 20;

static grpc::Status toGrpc(const absl::Status &status,
                           grpc::ServerContext &context) {
  if (auto wait = Scheduler::getRetryMilliseconds(status))
    context.AddTrailingMetadata(retryAfterTrailer, *wait);
  // Any other code would come from the server's own troubles, such as a full
  // disk, and another server may do better.
  bool isAboutCall = status.ok() || absl::IsCancelled(status) ||
                     absl::IsInvalidArgument(status) ||
                     absl::IsUnauthenticated(status);
  return {isAboutCall ? grpc::StatusCode(status.code()) : grpc::UNAVAILABLE,
          messageOf(status)};
}

CompilerService::CompilerService(Backend backend, const Tokens *tokens,
                                 StallWatch &stalls)
    : backend(backend), tokens(tokens), stalls(stalls),
      nextRequestId(uint64_t(std::random_device()()) << 32) {}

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
      if (auto name = tokens->identify(value.substr(scheme.size())))
        return Caller{*name, true};
    const char *reason =
        hasToken ? "the token is not valid" : "this server needs a token";
    spdlog::warn("refused a call from {}: {}", toPrintableLine(context.peer()),
                 reason);
    return absl::UnauthenticatedError(reason);
  }
  if (auto tls = context.auth_context())
    for (const grpc::string_ref &name : tls->GetPeerIdentity())
      return Caller{std::string(name.data(), name.size()), true};
  // "ipv4:192.0.2.7:51234" less the port, or "unix".
  std::string peer = context.peer();
  return Caller{peer.substr(0, peer.rfind(':')), false};
}

grpc::Status
CompilerService::serve(grpc::ServerContext &context,
                       const CompileCall::Receive &receive,
                       const std::function<bool(CompileCall &)> &respond) {
  absl::StatusOr<Caller> caller = authenticate(context);
  if (!caller.ok())
    return toGrpc(caller.status(), context);
  CompileCall call(backend, fmt::format("{:016x}", nextRequestId++), *caller,
                   [&] { return context.IsCancelled(); });
  absl::Status status = call.run(receive);
  if (status.ok() && !respond(call))
    status = absl::CancelledError("the client did not read the reply");
  call.log(status);
  return toGrpc(status, context);
}

grpc::Status CompilerService::Compile(grpc::ServerContext *context,
                                      const v1::CompileRequest *request,
                                      v1::CompileResponse *response) {
  auto receive = [&] { return std::exchange(request, nullptr); };
  return serve(*context, receive, [&](CompileCall &call) {
    if (call.getReply().getSize() > maxUnaryReplySize)
      call.refuse("the reply is over " + formatSize(maxUnaryReplySize) +
                  ", which is too large for Compile; call CompileStream");
    return writeReply(call.getReply(), call.getResult(), SIZE_MAX,
                      [&](v1::CompileResponse &whole) {
                        *response = std::move(whole);
                        return true;
                      });
  });
}

grpc::Status CompilerService::CompileStream(grpc::ServerContext *context,
                                            Stream *stream) {
  v1::CompileRequest piece;
  StallWatch::Allowance reading, writing;
  auto receive = [&] {
    bool received = stalls.watch(*context, reading, [&] {
      return stream->Read(&piece) ? std::optional(piece.ByteSizeLong())
                                  : std::nullopt;
    });
    return received ? &piece : nullptr;
  };
  auto send = [&](v1::CompileResponse &part) {
    return stalls.watch(*context, writing, [&] {
      return stream->Write(part) ? std::optional(part.ByteSizeLong())
                                 : std::nullopt;
    });
  };
  return serve(*context, receive, [&](CompileCall &call) {
    return writeReply(call.getReply(), call.getResult(), streamChunkSize, send);
  });
}

grpc::Status CompilerService::GetStatus(grpc::ServerContext *context,
                                        const v1::GetStatusRequest *,
                                        v1::GetStatusResponse *response) {
  if (absl::StatusOr<Caller> caller = authenticate(*context); !caller.ok())
    return toGrpc(caller.status(), *context);
  response->set_version(MLIRD_VERSION);
  response->set_pid(getpid());
  response->set_uptime_seconds(uptime.milliseconds() / 1000);
  *response->mutable_jobs() = backend.scheduler.getCounts();
  *response->mutable_cache() = backend.cache.getStatus();
  if (auto worker = backend.supervisor.getWorker()) {
    response->set_serving(!backend.scheduler.isClosed());
    *response->mutable_toolchain() = worker->getHello().toolchain();
    *response->mutable_sandbox() = worker->getHello().sandbox();
  }
  return grpc::Status::OK;
}

grpc::Status CompilerService::ListPasses(grpc::ServerContext *context,
                                         const v1::ListPassesRequest *,
                                         v1::ListPassesResponse *response) {
  if (absl::StatusOr<Caller> caller = authenticate(*context); !caller.ok())
    return toGrpc(caller.status(), *context);
  auto worker = backend.supervisor.awaitWorker();
  if (worker.ok())
    *response = (*worker)->getHello().catalogue();
  return toGrpc(worker.status(), *context);
}
