//===- GitHubLog.h - Output for GitHub Actions ------------------*- C++ -*-===//

#ifndef MLIRD_CLIENT_COMMON_GITHUBLOG_H
#define MLIRD_CLIENT_COMMON_GITHUBLOG_H

#include "mlird/v1/compile.pb.h"

#include "absl/status/status.h"

namespace mlird::client {

/// Gives a workflow command for each diagnostic of `reply`, and for each note
/// with a line of its own. One with no place in the workspace goes to `input`.
std::string formatAnnotations(const v1::CompileResponse &reply,
                              const std::string &input);

/// Puts a backslash into whatever a runner would take for a command.
std::string defuseCommands(std::string_view text);

/// The same for a line of JSON, which keeps its value.
std::string defuseCommandsInJson(std::string_view line);

/// A result must not be altered, so one that holds a command is refused if
/// `path` could lead to the runner's log. "-" is standard output.
absl::Status checkFitForLog(const std::string &path, std::string_view content);

} // namespace mlird::client

#endif // MLIRD_CLIENT_COMMON_GITHUBLOG_H
