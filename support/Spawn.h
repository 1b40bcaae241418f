//===- Spawn.h - Starting and finding mlird's programs ----------*- C++ -*-===//

#ifndef MLIRD_SUPPORT_SPAWN_H
#define MLIRD_SUPPORT_SPAWN_H

#include "support/Status.h"

#include <optional>
#include <string>
#include <sys/types.h>
#include <vector>

namespace mlird {

/// The worker's descriptor for its channel to the server.
constexpr int workerChannelDescriptor = 3;

struct Command {
  /// The first is the program's path.
  std::vector<std::string> arguments;
  /// Without one, the program gets this process's environment.
  std::optional<std::vector<std::string>> environment;
  int standardError;
  /// Becomes workerChannelDescriptor.
  std::optional<int> channel;
};

/// Starts a program in a session of its own, with default signal handling and
/// no descriptor of this process but those in `command`.
absl::StatusOr<pid_t> spawnDetached(const Command &command);

/// The path of `name` in the folder of the running program.
std::string getSiblingProgram(const std::string &name);

/// Text that changes whenever the file is built again.
std::string getFileStamp(const std::string &path);
std::string getFileStamps(const std::vector<std::string> &paths);

/// The process that listens on the Unix socket at `path`, if any does. It is 0
/// if that process is in another container.
std::optional<pid_t> findListener(const std::string &path);

/// Whether that process greets a new connection in time, as a gRPC server does
/// unless it is frozen.
bool isListenerAwake(const std::string &path, int patienceMilliseconds);

} // namespace mlird

#endif // MLIRD_SUPPORT_SPAWN_H
