//===- BatchReport.h - What mlird compile prints ----------------*- C++ -*-===//

#ifndef MLIRD_CLIENT_MLIRD_COMPILE_BATCHREPORT_H
#define MLIRD_CLIENT_MLIRD_COMPILE_BATCHREPORT_H

#include "client/common/Terminal.h"
#include "client/mlird/arguments/Arguments.h"
#include "support/Mutex.h"
#include "support/Stopwatch.h"

namespace mlird::client {

/// Prints each file's reply whole, in the order of the command line, with
/// progress below them on a terminal. Safe to use from any thread.
class BatchReport {
public:
  explicit BatchReport(const Arguments &arguments);

  /// Whether results go to standard output and not to files.
  bool showsOutput() const;

  void add(size_t index, v1::CompileResponse reply, double transferMs);

  /// Ends several files with a summary. Gives the highest exit status.
  int finish();

private:
  void print(const std::string &file, const v1::CompileResponse &reply,
             double transferMs) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex);

  const Arguments &arguments;
  const bool useColor = shouldUseColor();
  const bool showsProgress;
  const Stopwatch stopwatch;
  Mutex mutex;
  std::map<size_t, std::pair<v1::CompileResponse, double>>
      waiting ABSL_GUARDED_BY(mutex);
  size_t printed ABSL_GUARDED_BY(mutex) = 0;
  size_t failed ABSL_GUARDED_BY(mutex) = 0;
  size_t cached ABSL_GUARDED_BY(mutex) = 0;
  int exitStatus ABSL_GUARDED_BY(mutex) = ExitDone;
};

} // namespace mlird::client

#endif // MLIRD_CLIENT_MLIRD_COMPILE_BATCHREPORT_H
