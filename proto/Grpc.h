//===- Grpc.h - Starting gRPC -----------------------------------*- C++ -*-===//

#ifndef MLIRD_PROTO_GRPC_H
#define MLIRD_PROTO_GRPC_H

#include "absl/synchronization/mutex.h"
#include <grpc/grpc.h>

namespace mlird {

/// Starts gRPC for the rest of the process's life: after a large message, it
/// would take ten seconds to shut down.
inline void startGrpc() {
  // Debian's Abseil is a debugging build, which tracks the order of all locks.
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);
  grpc_init();
}

} // namespace mlird

#endif // MLIRD_PROTO_GRPC_H
