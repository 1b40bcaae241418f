//===- PrivateServer.h - A server of the user's own -------------*- C++ -*-===//

#ifndef MLIRD_CLIENT_PRIVATESERVER_H
#define MLIRD_CLIENT_PRIVATESERVER_H

#include "proto/FileDescriptor.h"

#include <filesystem>

namespace mlird::client {

/// Finds, starts and stops the server for one user and one installation. Its
/// socket's name says which build it runs, so a client never reaches a stale
/// one. Safe to use from any thread or process: they agree through a lock file.
class PrivateServer {
public:
  /// `program` is as in ClientOptions. Starts nothing.
  static absl::StatusOr<PrivateServer> locate(std::string program);

  std::string getAddress() const { return "unix:" + socket.string(); }

  /// Starts it unless it runs, and retires those of earlier builds.
  absl::Status ensureRunning() const;

  /// Gives false if none was running.
  absl::StatusOr<bool> stop() const;

private:
  absl::StatusOr<FileDescriptor> lock() const;
  /// Sends SIGTERM to each server of this installation, and gives their ids.
  std::vector<pid_t> terminateAll() const;
  absl::Status start() const;
  std::filesystem::path getSibling(const char *extension) const;

  std::filesystem::path program;
  /// FOLDER/INSTALLATION-BUILD.sock
  std::filesystem::path socket;
  std::string installation;
};

} // namespace mlird::client

#endif // MLIRD_CLIENT_PRIVATESERVER_H
