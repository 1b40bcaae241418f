//===- Transfer.h - One attempt at a streamed compile -----------*- C++ -*-===//

#ifndef MLIRD_CLIENT_LIB_TRANSFER_H
#define MLIRD_CLIENT_LIB_TRANSFER_H

#include "mlird/Client.h"
#include "mlird/v1/compiler.grpc.pb.h"

namespace mlird::client {

/// Sends `job` and joins the pieces of the reply. A deadline that passes before
/// the server has taken the first piece gives Unavailable.
absl::StatusOr<v1::CompileResponse> transfer(v1::Compiler::Stub &stub,
                                             grpc::ClientContext &context,
                                             const CompileJob &job);

inline absl::Status toStatus(const grpc::Status &status) {
  return {absl::StatusCode(status.error_code()), status.error_message()};
}

} // namespace mlird::client

#endif // MLIRD_CLIENT_LIB_TRANSFER_H
