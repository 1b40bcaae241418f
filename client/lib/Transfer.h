//===- Transfer.h - One attempt at a streamed compile -----------*- C++ -*-===//

#ifndef MLIRD_CLIENT_LIB_TRANSFER_H
#define MLIRD_CLIENT_LIB_TRANSFER_H

#include "client/lib/Uploader.h"

namespace mlird::client {

/// Sends `job` and joins the pieces of the reply. A deadline that passes before
/// the server has taken the first piece gives Unavailable. The error is
/// Unimplemented if the server may be too old to negotiate.
absl::StatusOr<v1::CompileResponse> transfer(v1::Compiler::Stub &stub,
                                             grpc::ClientContext &context,
                                             const CompileJob &job,
                                             const UploadPlan &plan);

/// A NOT_FOUND with an error code becomes a refusal.
absl::Status toStatus(const grpc::Status &status,
                      const grpc::ClientContext &context);

} // namespace mlird::client

#endif // MLIRD_CLIENT_LIB_TRANSFER_H
