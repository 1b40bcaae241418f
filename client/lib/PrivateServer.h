//===- PrivateServer.h - A server of the user's own -------------*- C++ -*-===//

#ifndef MLIRD_CLIENT_LIB_PRIVATESERVER_H
#define MLIRD_CLIENT_LIB_PRIVATESERVER_H

#include "client/lib/ServerEnvironment.h"
#include "support/FileDescriptor.h"

#include <filesystem>

namespace mlird::client {

/// Returns a folder for sockets and small records that only this user can use.
absl::StatusOr<std::filesystem::path> preparePrivateFolder();

/// Finds, starts and stops a server for one user and one installation. Its
/// socket's name says which build it runs and in which environment, so a client
/// never reaches a stale one, and those with other workers live beside it. Safe
/// to use from any thread or process: they agree through a lock file.
class PrivateServer {
public:
  /// `program` and `worker` are as in ClientOptions. Starts nothing.
  static absl::StatusOr<PrivateServer> locate(const std::string &program,
                                              const std::string &worker);

  std::string getAddress() const { return "unix:" + socket.string(); }

  /// Starts it unless it runs and answers, and retires its earlier builds.
  /// `sharesSettings` is as in ClientOptions.
  absl::Status ensureRunning(bool sharesSettings) const;

  /// Stops all of the installation's. Gives false if none was running.
  absl::StatusOr<bool> stop() const;

private:
  /// FOLDER/INSTALLATION.VARIANT.BUILD.sock, for the files as they now are.
  std::filesystem::path nameSocket(const std::string &settings) const;
  absl::StatusOr<FileDescriptor> lock() const;
  /// The sockets with this prefix that have a server. Others are removed.
  std::map<pid_t, std::filesystem::path>
  findServers(const std::string &prefix) const;
  absl::Status start() const;
  absl::Status startUnlessAwake(bool sharesSettings) const;

  std::filesystem::path program, folder, socket;
  ServerEnvironment environment;
  std::string installation;
};

} // namespace mlird::client

#endif // MLIRD_CLIENT_LIB_PRIVATESERVER_H
