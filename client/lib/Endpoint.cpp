//===- Endpoint.cpp - The connection to one server ------------------------===//

#include "client/lib/Endpoint.h"

#include "proto/Protocol.h"
#include "support/Address.h"
#include "support/FileDescriptor.h"

#include "absl/strings/match.h"
#include <grpcpp/create_channel.h>

using namespace mlird;
using namespace mlird::client;

static constexpr int connectMilliseconds = 4000;

static absl::StatusOr<std::string> readPem(const std::string &path) {
  if (path.empty())
    return "";
  MLIRD_ASSIGN_OR_RETURN(std::string text, readFile(path));
  if (text.find("-----BEGIN ") == text.npos)
    return absl::InvalidArgumentError("'" + path + "' is not a PEM file");
  return text;
}

static bool usesTls(const ClientOptions &options) {
  return options.tls || !options.authorityFile.empty() ||
         !options.keyFile.empty();
}

absl::StatusOr<std::shared_ptr<grpc::ChannelCredentials>>
client::loadCredentials(const ClientOptions &options) {
  if (options.certificateFile.empty() != options.keyFile.empty())
    return absl::InvalidArgumentError("tls-cert and tls-key go together");
  if (!usesTls(options)) {
    if (!options.token.empty() && !options.insecure &&
        !std::ranges::all_of(options.servers, isLocalAddress))
      return absl::InvalidArgumentError(
          "the token would go to another machine without TLS; pass --tls, "
          "--tls-ca or --insecure");
    return grpc::InsecureChannelCredentials();
  }
  grpc::SslCredentialsOptions tls;
  MLIRD_ASSIGN_OR_RETURN(tls.pem_root_certs, readPem(options.authorityFile));
  MLIRD_ASSIGN_OR_RETURN(tls.pem_cert_chain, readPem(options.certificateFile));
  MLIRD_ASSIGN_OR_RETURN(tls.pem_private_key, readPem(options.keyFile));
  return grpc::SslCredentials(tls);
}

bool client::isSilence(const std::string &reason, double milliseconds) {
  // Another thread may have begun to connect a little earlier.
  return absl::StrContains(reason, "keepalive watchdog") ||
         absl::StrContains(reason, "before receiving SETTINGS") ||
         (absl::StrContains(reason, "failed to connect") &&
          milliseconds > connectMilliseconds / 2.0);
}

std::string client::explainFailure(const std::string &reason,
                                   const ClientOptions &options) {
  auto has = [&](const char *text) { return absl::StrContains(reason, text); };
  if (!has("failed to connect"))
    return reason;
  if (has("certificate verify failed"))
    return "its certificate is not from an authority that you trust, or has "
           "expired; name the authority's certificate with --tls-ca";
  if (has("wrong version number"))
    return "it does not use TLS; leave out --tls and --tls-ca";
  bool wasTurnedAway = has("Socket closed") || has("reset by peer") ||
                       has("Broken pipe") || has("Failed parsing HTTP/2");
  if (wasTurnedAway && !usesTls(options))
    return "it hung up, as a server with TLS does on a client without; name "
           "its authority's certificate with --tls-ca, or pass --tls";
  if (wasTurnedAway)
    return "it hung up, as a server does that wants a client's certificate; "
           "give one that it trusts with --tls-cert and --tls-key";
  return reason;
}

void Endpoint::openChannel() {
  if (channel)
    return;
  grpc::ChannelArguments arguments;
  arguments.SetMaxReceiveMessageSize(maxMessageSize);
  // Otherwise even a call to 127.0.0.1 obeys http_proxy.
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  // gRPC's own retries stop without a word past 256 KiB.
  arguments.SetInt(GRPC_ARG_ENABLE_RETRIES, 0);
  arguments.SetInt(GRPC_ARG_ENABLE_CHANNELZ, 0);
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  // Despite its name, this is the time allowed for connecting.
  arguments.SetInt(GRPC_ARG_MIN_RECONNECT_BACKOFF_MS, connectMilliseconds);
  arguments.SetInt(GRPC_ARG_MAX_RECONNECT_BACKOFF_MS, 10'000);
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIME_MS, keepaliveMilliseconds);
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, keepaliveMilliseconds / 2);
  arguments.SetInt(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  channel = grpc::CreateCustomChannel(address, credentials, arguments);
  stub = v1::Compiler::NewStub(channel);
}

std::shared_ptr<v1::Compiler::Stub> Endpoint::getStub() {
  MutexLock lock(mutex);
  openChannel();
  return stub;
}

void Endpoint::discard(const std::shared_ptr<v1::Compiler::Stub> &failed) {
  MutexLock lock(mutex);
  if (stub != failed)
    return;
  stub.reset();
  channel.reset();
  hasFailed = true;
}

bool Endpoint::isDown() {
  MutexLock lock(mutex);
  if (!hasFailed)
    return false;
  openChannel();
  hasFailed = channel->GetState(/*try_to_connect=*/true) != GRPC_CHANNEL_READY;
  return hasFailed;
}
