//===- Confinement.h - What a confined runner may do ------------*- C++ -*-===//

#ifndef MLIRD_CLIENT_MLIRD_MODEL_CONFINEMENT_H
#define MLIRD_CLIENT_MLIRD_MODEL_CONFINEMENT_H

#include "runner/Channel.h"
#include "support/FileDescriptor.h"

namespace mlird::client {

/// Leaves a runner its own memory and threads, and its socket. It has no files,
/// no network and no new processes. Any number of runners may share it.
class Confinement {
public:
  static absl::StatusOr<Confinement> prepare(uint64_t memoryBytes);

  const runner::Bounds &getBounds() const { return bounds; }

private:
  runner::Bounds bounds;
  /// None if the kernel has no Landlock.
  FileDescriptor ruleset;
};

} // namespace mlird::client

#endif // MLIRD_CLIENT_MLIRD_MODEL_CONFINEMENT_H
