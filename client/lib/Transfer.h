//===- Transfer.h - One attempt at a streamed compile -----------*- C++ -*-===//

#ifndef MLIRD_CLIENT_LIB_TRANSFER_H
#define MLIRD_CLIENT_LIB_TRANSFER_H

#include "client/lib/WorkerFile.h"
#include "mlird/Client.h"
#include "mlird/v1/compiler.grpc.pb.h"

namespace mlird::client {

/// Sends `job` and joins the pieces of the reply. A deadline that passes before
/// the server has taken the first piece gives Unavailable. If the job asks
/// first, `worker` is sent where it is wanted.
absl::StatusOr<v1::CompileResponse> transfer(v1::Compiler::Stub &stub,
                                             grpc::ClientContext &context,
                                             const CompileJob &job,
                                             const WorkerFile *worker);

/// The size of the job's input and files together.
uint64_t measureFiles(const CompileJob &job);

/// A NOT_FOUND with an error code becomes a refusal.
absl::Status toStatus(const grpc::Status &status,
                      const grpc::ClientContext &context);

} // namespace mlird::client

#endif // MLIRD_CLIENT_LIB_TRANSFER_H
