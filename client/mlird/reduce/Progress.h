//===- Progress.h - What mlird reduce writes and prints ---------*- C++ -*-===//

#ifndef MLIRD_CLIENT_MLIRD_REDUCE_PROGRESS_H
#define MLIRD_CLIENT_MLIRD_REDUCE_PROGRESS_H

#include "client/mlird/reduce/Trials.h"
#include "support/Stopwatch.h"

#include <mutex>

namespace mlird::client {

/// Keeps the best case in the output file, and the user informed. It locks
/// itself.
class Progress {
public:
  Progress(const Arguments &arguments, const ReadFiles &readFiles)
      : arguments(arguments), readFiles(readFiles) {}

  void countTrial();
  /// Replaces the output file, which is whole at any moment.
  absl::Status save(const Case &best, const std::string &text);
  /// Prints the saved case's pipeline and command. Nothing is saved after it.
  absl::Status finish();

private:
  void show();

  const Arguments &arguments;
  const ReadFiles &readFiles;
  std::mutex mutex;
  Stopwatch sinceStart, sinceShown;
  size_t trials = 0, firstLines = 0, lines = 0, passes = 0;
  std::string pipeline;
  bool finished = false;
};

} // namespace mlird::client

#endif // MLIRD_CLIENT_MLIRD_REDUCE_PROGRESS_H
