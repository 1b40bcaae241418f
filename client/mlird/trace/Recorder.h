//===- Recorder.h - Taking in the steps of a trace --------------*- C++ -*-===//

#ifndef MLIRD_CLIENT_MLIRD_TRACE_RECORDER_H
#define MLIRD_CLIENT_MLIRD_TRACE_RECORDER_H

#include "client/mlird/trace/Folder.h"
#include "client/mlird/trace/Page.h"
#include "mlird/Client.h"
#include "support/Mutex.h"
#include "support/Stopwatch.h"

namespace mlird::client {

/// A module, and the passes that were still to run on it.
struct Checkpoint {
  std::string ir, pipeline;
  /// For an input that was a reproducer itself.
  v1::Replay replay;
};

/// Writes each step to a folder, if it has one, once the step is whole. An
/// earlier trace stays until the first step comes. It holds the IR of two steps
/// at most. Safe to use from any thread.
class TraceRecorder {
public:
  explicit TraceRecorder(std::optional<TraceFolder> folder)
      : folder(std::move(folder)) {}

  /// Has `job` ask for a trace and send it here.
  absl::Status attach(CompileJob &job);

  /// Ends the trace with its page. Later calls and steps are ignored.
  absl::Status finish(const v1::CompileResponse &reply);

  /// After `finish`: whether no step came, and the earlier trace is still
  /// there.
  bool keptEarlierTrace();

  /// After `finish`: the state after the last pass that worked, if the input
  /// could be read.
  std::optional<Checkpoint> takeCheckpoint();

private:
  absl::Status restart() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex);
  absl::Status addPiece(v1::TraceStep piece)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex);
  absl::Status addStep(v1::TraceStep step) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex);

  const std::optional<TraceFolder> folder;
  Mutex mutex;
  TracePage page ABSL_GUARDED_BY(mutex);
  InputFile input ABSL_GUARDED_BY(mutex);
  std::optional<v1::TraceStep> partial ABSL_GUARDED_BY(mutex);
  std::optional<Checkpoint> checkpoint ABSL_GUARDED_BY(mutex);
  Stopwatch sinceLast ABSL_GUARDED_BY(mutex);
  bool finished ABSL_GUARDED_BY(mutex) = false;
  bool keptEarlier ABSL_GUARDED_BY(mutex) = false;
};

/// Gives the file's content if it is text that a person wrote or can read.
std::optional<std::string> readText(const InputFile &file);

} // namespace mlird::client

#endif // MLIRD_CLIENT_MLIRD_TRACE_RECORDER_H
