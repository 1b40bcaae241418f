//===- Gate.h - System calls that wait for a decision -----------*- C++ -*-===//

#ifndef MLIRD_LAUNCHER_GATE_H
#define MLIRD_LAUNCHER_GATE_H

#include "support/FileDescriptor.h"

#include <linux/seccomp.h>
#include <optional>

namespace mlird::launcher {

/// The listener of a seccomp filter. Decide by a call's registers and its
/// thread alone: memory that it points to can change before the kernel reads
/// it.
class Gate {
public:
  using Call = seccomp_notif;

  Gate() = default;
  explicit Gate(FileDescriptor listener) : listener(std::move(listener)) {}

  /// Is readable when a call waits.
  int descriptor() const { return listener.get(); }

  /// Returns nothing if the call has been interrupted since.
  std::optional<Call> receive() const;

  /// Whether its thread is still in it, and so still has the id that it had.
  bool isWaiting(const Call &call) const;

  // Each of these ends the call, and returns false if it was interrupted.
  bool allow(const Call &call) const;
  bool refuse(const Call &call, int error) const;
  /// The call returns a copy of `descriptor`.
  bool answerWith(const Call &call, int descriptor) const;

private:
  FileDescriptor listener;
};

} // namespace mlird::launcher

#endif // MLIRD_LAUNCHER_GATE_H
