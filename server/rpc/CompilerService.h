//===- CompilerService.h - The gRPC face of the server ----------*- C++ -*-===//

#ifndef MLIRD_SERVER_RPC_COMPILERSERVICE_H
#define MLIRD_SERVER_RPC_COMPILERSERVICE_H

#include "mlird/v1/compiler.grpc.pb.h"
#include "server/rpc/CompileCall.h"
#include "server/rpc/Heartbeat.h"
#include "server/rpc/StallWatch.h"
#include "server/rpc/Tokens.h"

#include <atomic>

namespace mlird::server {

/// gRPC runs each call on a thread of its own.
class CompilerService final : public v1::Compiler::Service {
public:
  /// Without `tokens`, no call needs one.
  CompilerService(Backend backend, const Tokens *tokens, StallWatch &stalls);

  using Stream =
      grpc::ServerReaderWriter<v1::CompileResponse, v1::CompileRequest>;

  grpc::Status Compile(grpc::ServerContext *context,
                       const v1::CompileRequest *request,
                       v1::CompileResponse *response) override;
  grpc::Status CompileStream(grpc::ServerContext *context,
                             Stream *stream) override;
  grpc::Status NegotiatedCompile(grpc::ServerContext *context,
                                 Stream *stream) override;
  grpc::Status GetStatus(grpc::ServerContext *context,
                         const v1::GetStatusRequest *request,
                         v1::GetStatusResponse *response) override;
  grpc::Status ListPasses(grpc::ServerContext *context,
                          const v1::ListPassesRequest *request,
                          v1::ListPassesResponse *response) override;

private:
  std::string takeRequestId();

  /// Logs and ends a call that has no CompileCall.
  grpc::Status refuse(const absl::Status &failure,
                      grpc::ServerContext &context);

  absl::StatusOr<Caller> authenticate(const grpc::ServerContext &context) const;

  /// What all forms of the compile call share. `respond` sends the reply.
  grpc::Status serve(grpc::ServerContext &context, const Peer &peer,
                     const std::function<bool(CompileCall &)> &respond);

  grpc::Status serveStream(grpc::ServerContext *context, Stream *stream,
                           bool negotiates);

  const Backend backend;
  const Tokens *const tokens;
  StallWatch &stalls;
  HeartbeatStarter heartbeats;
  const Stopwatch uptime;
  /// Starts at random, so that the servers of a farm do not share ids.
  std::atomic<uint64_t> nextRequestId;
};

} // namespace mlird::server

#endif // MLIRD_SERVER_RPC_COMPILERSERVICE_H
