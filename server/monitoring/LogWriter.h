//===- LogWriter.h - Lines for a reader that may stall ----------*- C++ -*-===//

#ifndef MLIRD_SERVER_MONITORING_LOGWRITER_H
#define MLIRD_SERVER_MONITORING_LOGWRITER_H

#include "support/Mutex.h"

#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace mlird::server {

/// Writes lines to standard error on a thread of its own. Safe to use from any
/// thread. spdlog's asynchronous logger would not do: it waits for the reader
/// at exit, and loses the last lines before a crash.
class LogWriter {
public:
  /// Makes the line that stands in for this many lost ones.
  using GapDescriber = std::function<std::string(uint64_t count)>;

  /// The thread lasts as long as the process, as it may be stuck in a write.
  static std::shared_ptr<LogWriter> start(GapDescriber describeGap);

  /// While the reader keeps up, the line is out when this returns, so a crash
  /// loses nothing. Otherwise it is kept for later, or dropped if too many are.
  void write(std::string line);

  /// Gives the reader a few seconds to take what is left.
  void drain();

private:
  [[noreturn]] void run(const GapDescriber &describeGap);

  Mutex mutex;
  ConditionVariable hasLines, hasWritten;
  /// These are not yet with the thread.
  std::vector<std::string> lines ABSL_GUARDED_BY(mutex);
  size_t bytes ABSL_GUARDED_BY(mutex) = 0;
  /// How many lines were dropped after `lines`.
  uint64_t dropped ABSL_GUARDED_BY(mutex) = 0;
  /// How many lines were ever kept, and how many the thread is done with.
  uint64_t kept ABSL_GUARDED_BY(mutex) = 0;
  uint64_t finished ABSL_GUARDED_BY(mutex) = 0;
  /// Set from when a line has to wait until the reader has caught up.
  bool isBehind ABSL_GUARDED_BY(mutex) = false;
};

} // namespace mlird::server

#endif // MLIRD_SERVER_MONITORING_LOGWRITER_H
