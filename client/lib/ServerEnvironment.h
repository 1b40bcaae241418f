//===- ServerEnvironment.h - What a private server inherits -----*- C++ -*-===//

#ifndef MLIRD_CLIENT_LIB_SERVERENVIRONMENT_H
#define MLIRD_CLIENT_LIB_SERVERENVIRONMENT_H

#include <map>
#include <string>
#include <vector>

namespace mlird::client {

/// All that a private server takes from the process that starts it. Clients
/// share a server only if this is the same for them.
class ServerEnvironment {
public:
  /// A `worker` that is not empty takes the place of the server's own settings.
  static ServerEnvironment capture(const std::string &worker);

  /// Text that changes when the worker or the server's config file does.
  std::string stampFiles(const std::string &stockWorker) const;

  /// The server's variables, as NAME=VALUE.
  std::vector<std::string> getVariables(const std::string &workDir) const;

  /// Text that tells apart the workers, caches and limits of processes.
  std::string describeBase() const;
  /// The same for the server's other flags. Empty if none is given.
  std::string describeSettings() const;

private:
  /// The stock worker needs none of this, so its clients keep sharing a server.
  void captureForInstrumentedWorker();

  std::map<std::string, std::string> base, settings;
  /// PATH, where a sanitizer looks for llvm-symbolizer. It does not tell
  /// servers apart: test runners change it, and any symbolizer will do.
  std::string searchPath;
  std::string processLimits;
};

} // namespace mlird::client

#endif // MLIRD_CLIENT_LIB_SERVERENVIRONMENT_H
