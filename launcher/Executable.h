//===- Executable.h - Whether a file can run confined -----------*- C++ -*-===//

#ifndef MLIRD_LAUNCHER_EXECUTABLE_H
#define MLIRD_LAUNCHER_EXECUTABLE_H

#include "support/Status.h"

namespace mlird::launcher {

/// The error is InvalidArgument unless the open file is a static ELF executable
/// for this machine's CPU.
absl::Status checkExecutable(int file);

} // namespace mlird::launcher

#endif // MLIRD_LAUNCHER_EXECUTABLE_H
