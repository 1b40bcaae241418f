//===- WorkerUpload.h - Receiving a compressed worker -----------*- C++ -*-===//

#ifndef MLIRD_SERVER_RPC_WORKERUPLOAD_H
#define MLIRD_SERVER_RPC_WORKERUPLOAD_H

#include "mlird/v1/compile.pb.h"
#include "support/Status.h"

#include <functional>

namespace mlird::server {

/// Takes messages from `receive` until the frame in their `worker` fields ends.
/// Writes its content, which must have `size` bytes, to `descriptor`, and
/// returns the SHA-256 of that.
absl::StatusOr<std::string>
receiveWorker(const std::function<const v1::CompileRequest *()> &receive,
              uint64_t size, int descriptor);

} // namespace mlird::server

#endif // MLIRD_SERVER_RPC_WORKERUPLOAD_H
