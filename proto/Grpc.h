//===- Grpc.h - Starting gRPC -----------------------------------*- C++ -*-===//

#ifndef MLIRD_PROTO_GRPC_H
#define MLIRD_PROTO_GRPC_H

#include "absl/synchronization/mutex.h"
#include <grpc/grpc.h>

#include <malloc.h>

namespace mlird {

/// Starts gRPC for the rest of the process's life: after a large message, it
/// would take ten seconds to shut down.
inline void startGrpc() {
  // Debian's Abseil is a debugging build, which tracks the order of all locks.
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);
  grpc_init();
}

/// For a program, not a library. Otherwise each piece of a large file is given
/// back to the kernel, and the next one faults its pages in again.
inline void keepBuffersOfPieces() {
  mallopt(M_MMAP_THRESHOLD, 4 << 20);
  mallopt(M_TRIM_THRESHOLD, 16 << 20);
}

} // namespace mlird

#endif // MLIRD_PROTO_GRPC_H
