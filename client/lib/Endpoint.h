//===- Endpoint.h - The connection to one server ----------------*- C++ -*-===//

#ifndef MLIRD_CLIENT_LIB_ENDPOINT_H
#define MLIRD_CLIENT_LIB_ENDPOINT_H

#include "mlird/Client.h"
#include "mlird/v1/compiler.grpc.pb.h"
#include "support/Mutex.h"

namespace mlird::client {

absl::StatusOr<std::shared_ptr<grpc::ChannelCredentials>>
loadCredentials(const ClientOptions &options);

/// Whether a call that failed with gRPC's `reason`, after this long, found a
/// server that gives no sign of life.
bool isSilence(const std::string &reason, double milliseconds);

/// Adds to gRPC's reason for a failed connection the setting that would mend
/// it.
std::string explainFailure(const std::string &reason,
                           const ClientOptions &options);

/// Safe to use from any thread.
class Endpoint {
public:
  Endpoint(std::string address,
           std::shared_ptr<grpc::ChannelCredentials> credentials)
      : address(std::move(address)), credentials(std::move(credentials)) {}

  const std::string &getAddress() const { return address; }

  std::shared_ptr<v1::Compiler::Stub> getStub();

  /// Makes the next call connect afresh. gRPC would go on failing calls until
  /// its own back-off has passed.
  void discard(const std::shared_ptr<v1::Compiler::Stub> &failed);

  /// Whether a call has failed, and the server has taken no connection since.
  /// It does not wait, but keeps a connection on its way.
  bool isDown();

private:
  void openChannel() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex);

  const std::string address;
  const std::shared_ptr<grpc::ChannelCredentials> credentials;
  Mutex mutex;
  std::shared_ptr<grpc::Channel> channel ABSL_GUARDED_BY(mutex);
  std::shared_ptr<v1::Compiler::Stub> stub ABSL_GUARDED_BY(mutex);
  bool hasFailed ABSL_GUARDED_BY(mutex) = false;
};

} // namespace mlird::client

#endif // MLIRD_CLIENT_LIB_ENDPOINT_H
