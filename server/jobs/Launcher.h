//===- Launcher.h - mlird-launcher's short errands --------------*- C++ -*-===//

#ifndef MLIRD_SERVER_JOBS_LAUNCHER_H
#define MLIRD_SERVER_JOBS_LAUNCHER_H

#include "support/Status.h"

#include <span>
#include <vector>

namespace mlird::server {

std::string getLauncherPath();

/// The error says why this machine cannot confine an uploaded worker.
absl::Status checkLauncher();

/// Like `findFunctions`, for a file that the server must not parse itself.
std::vector<std::string>
findFunctionsConfined(const std::string &program,
                      std::span<const uint64_t> addresses);

} // namespace mlird::server

#endif // MLIRD_SERVER_JOBS_LAUNCHER_H
