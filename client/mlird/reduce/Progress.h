//===- Progress.h - What mlird reduce writes and prints ---------*- C++ -*-===//

#ifndef MLIRD_CLIENT_MLIRD_REDUCE_PROGRESS_H
#define MLIRD_CLIENT_MLIRD_REDUCE_PROGRESS_H

#include "client/mlird/reduce/Trials.h"
#include "support/Mutex.h"
#include "support/Stopwatch.h"

namespace mlird::client {

/// Keeps the best case in the output file, and the user informed. It locks
/// itself.
class Progress {
public:
  Progress(const Arguments &arguments, const ReadFiles &readFiles)
      : arguments(arguments), readFiles(readFiles) {}

  void countTrial();
  /// Replaces the output file, which is whole at any moment.
  absl::Status save(const Case &best, const Reproducer &written,
                    bool hasScript);
  /// Prints the saved case's pipeline and command. Nothing is saved after it.
  absl::Status finish();

private:
  void show() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex);

  const Arguments &arguments;
  const ReadFiles &readFiles;
  Mutex mutex;
  const Stopwatch sinceStart;
  Stopwatch sinceShown ABSL_GUARDED_BY(mutex);
  size_t trials ABSL_GUARDED_BY(mutex) = 0;
  size_t firstLines ABSL_GUARDED_BY(mutex) = 0;
  size_t lines ABSL_GUARDED_BY(mutex) = 0;
  size_t passes ABSL_GUARDED_BY(mutex) = 0;
  std::string pipeline ABSL_GUARDED_BY(mutex);
  bool finished ABSL_GUARDED_BY(mutex) = false;
};

} // namespace mlird::client

#endif // MLIRD_CLIENT_MLIRD_REDUCE_PROGRESS_H
