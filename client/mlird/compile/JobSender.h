//===- JobSender.h - For a command that sends many jobs ---------*- C++ -*-===//

#ifndef MLIRD_CLIENT_MLIRD_COMPILE_JOBSENDER_H
#define MLIRD_CLIENT_MLIRD_COMPILE_JOBSENDER_H

#include "client/common/FileAccess.h"
#include "client/mlird/arguments/Arguments.h"
#include "client/mlird/trace/Record.h"

namespace mlird::client {

/// A module, and all that is to be done with it.
struct Task {
  InputFile input;
  Record record;
};

/// Sends jobs with the command's settings, and with the files that they ask for
/// and the user named. Threads may share it, except for `readTask`.
class JobSender {
public:
  JobSender(const Arguments &arguments, const Configuration &configuration,
            const Client &client, ReadFiles &readFiles);

  /// Gives the command line's task. Its files last as long as this object.
  absl::StatusOr<Task> readTask();

  /// A timeout is a reply too. Adds the files that the job asked for to
  /// `found`.
  absl::StatusOr<v1::CompileResponse>
  send(CompileJob job, std::vector<InputFile> *found = nullptr) const;

  std::optional<std::chrono::milliseconds> getTimeout() const {
    return configuration.timeout;
  }

private:
  absl::StatusOr<InputFile> open(const std::string &path);
  std::string toSent(const std::string &text) const;

  const Arguments &arguments;
  const Configuration &configuration;
  const Client &client;
  const FileAccess access;
  InputReader inputReader;
};

} // namespace mlird::client

#endif // MLIRD_CLIENT_MLIRD_COMPILE_JOBSENDER_H
