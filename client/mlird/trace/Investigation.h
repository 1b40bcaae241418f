//===- Investigation.h - --trace and --reproducer ---------------*- C++ -*-===//

#ifndef MLIRD_CLIENT_MLIRD_TRACE_INVESTIGATION_H
#define MLIRD_CLIENT_MLIRD_TRACE_INVESTIGATION_H

#include "client/mlird/arguments/Arguments.h"
#include "client/mlird/trace/Recorder.h"

#include <atomic>
#include <deque>
#include <thread>

namespace mlird::client {

/// Compiles the files of a command line, and leaves the traces and the
/// reproducer that it asks for. Threads may share it, each with its own files.
/// While it traces, it has Ctrl-C write the pages before the program ends.
class Investigation {
public:
  /// An error is a mistake in the arguments.
  static absl::StatusOr<std::unique_ptr<Investigation>>
  plan(const Arguments &arguments, const ReadFiles &readFiles);

  Investigation(const Arguments &arguments, const ReadFiles &readFiles);
  ~Investigation();

  /// Compiles the file with this position on the command line.
  v1::CompileResponse compile(size_t index, const Client &client,
                              CompileJob job);

  /// The time that that took beyond the server's work on it: connecting,
  /// sending, receiving, and any earlier attempts.
  double getTransferMs(size_t index) const { return transferMs[index]; }

private:
  void awaitInterrupt();

  const Arguments &arguments;
  const ReadFiles &readFiles;
  /// One for each file, or none.
  std::deque<TraceRecorder> recorders;
  /// Each is null until its file's compile begins.
  std::vector<std::atomic<TraceRecorder *>> begun;
  std::vector<double> transferMs;
  std::thread interruptWatcher;
};

} // namespace mlird::client

#endif // MLIRD_CLIENT_MLIRD_TRACE_INVESTIGATION_H
