//===- Listener.h - Where and how the server listens ------------*- C++ -*-===//

#ifndef MLIRD_SERVER_RPC_LISTENER_H
#define MLIRD_SERVER_RPC_LISTENER_H

#include "support/Status.h"

#include <memory>

namespace grpc {
class ServerCredentials;
} // namespace grpc

namespace mlird::server {

struct ListenOptions {
  std::string address = "127.0.0.1:7447";
  /// Paths, each of which may be empty.
  std::string certificate, key, clientAuthority, tokenFile;
  bool insecure = false;
};

/// Checks that it is safe and possible to listen as `options` say. Certificates
/// are read again every second.
absl::StatusOr<std::shared_ptr<grpc::ServerCredentials>>
prepareToListen(const ListenOptions &options);

} // namespace mlird::server

#endif // MLIRD_SERVER_RPC_LISTENER_H
