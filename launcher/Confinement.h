//===- Confinement.h - Starting a stranger's program ------------*- C++ -*-===//

#ifndef MLIRD_LAUNCHER_CONFINEMENT_H
#define MLIRD_LAUNCHER_CONFINEMENT_H

#include "launcher/Gate.h"
#include "launcher/Process.h"
#include "mlird/wire/worker.pb.h"
#include "proto/Channel.h"

namespace mlird::launcher {

/// The heap of the worker itself, and of a job that has no request yet.
constexpr uint64_t idleMemoryBytes = 128 << 20;

/// What the worker itself may write to one descriptor.
constexpr uint64_t scratchBytes = 8 << 20;

/// The exit status of a child that could not become the worker.
constexpr int launchFailedStatus = 125;

struct ConfinedWorker {
  Process process;
  Channel channel;
  /// Gets the calls that start a program, a process or a thread, send a signal,
  /// take a path, or make a socket or a memfd. The first is the worker's exec.
  Gate gate;
  /// A memfd that is its standard output and error.
  FileDescriptor log;
};

/// Says what this machine lacks to confine a worker. It leaves the process
/// confined, so call it in one of its own.
absl::Status checkKernel();

/// Forks a child that takes on limits, Landlock and seccomp, all of which
/// outlast exec, and then runs the program.
absl::StatusOr<ConfinedWorker> startConfined(const wire::Launch &launch);

} // namespace mlird::launcher

#endif // MLIRD_LAUNCHER_CONFINEMENT_H
