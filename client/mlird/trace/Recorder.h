//===- Recorder.h - Taking in the steps of a trace --------------*- C++ -*-===//

#ifndef MLIRD_CLIENT_MLIRD_TRACE_RECORDER_H
#define MLIRD_CLIENT_MLIRD_TRACE_RECORDER_H

#include "client/mlird/trace/Folder.h"
#include "client/mlird/trace/Page.h"
#include "mlird/Client.h"
#include "support/FileDescriptor.h"
#include "support/Mutex.h"
#include "support/Stopwatch.h"

namespace mlird::client {

/// A module, and the passes that were still to run on it.
struct Checkpoint {
  std::string ir, pipeline;
  /// For an input that was a reproducer itself.
  v1::Replay replay;
  /// The file that `ir` refers to, if the trace has one.
  std::optional<InputFile> constants;
};

/// Writes each step to a folder, if it has one, once the step is whole. An
/// earlier trace stays until the first step comes. It holds the IR of two steps
/// at most, and the large constants only if it has no folder. Safe to use from
/// any thread.
class TraceRecorder {
public:
  explicit TraceRecorder(std::optional<TraceFolder> folder)
      : folder(std::move(folder)) {}

  /// Has `job` ask for a trace and send it here.
  absl::Status attach(CompileJob &job);

  /// Compiles an attached job. A server or a worker that cannot share
  /// constants among steps is asked for whole steps.
  static absl::StatusOr<v1::CompileResponse> compile(const Client &client,
                                                     CompileJob job);

  /// Ends the trace with its page. Later calls and steps are ignored.
  absl::Status finish(const v1::CompileResponse &reply, ValueMark mark = {});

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
  absl::Status addConstants(const std::string &bytes)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex);
  /// Gives the path to write. The first file replaces the earlier trace.
  absl::StatusOr<std::filesystem::path> claim(const std::string &name)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex);
  absl::Status addStep(v1::TraceStep step) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex);

  const std::optional<TraceFolder> folder;
  Mutex mutex;
  TracePage page ABSL_GUARDED_BY(mutex);
  InputFile input ABSL_GUARDED_BY(mutex);
  std::optional<v1::TraceStep> partial ABSL_GUARDED_BY(mutex);
  std::optional<Checkpoint> checkpoint ABSL_GUARDED_BY(mutex);
  std::optional<InputFile> constants ABSL_GUARDED_BY(mutex);
  FileDescriptor constantsFile ABSL_GUARDED_BY(mutex);
  /// How much of the constants of `partial` has come.
  uint64_t partialConstants ABSL_GUARDED_BY(mutex) = 0;
  Stopwatch sinceLast ABSL_GUARDED_BY(mutex);
  bool wroteFiles ABSL_GUARDED_BY(mutex) = false;
  bool finished ABSL_GUARDED_BY(mutex) = false;
  bool keptEarlier ABSL_GUARDED_BY(mutex) = false;
};

/// Gives the file's content if it is text that a person wrote or can read.
std::optional<std::string> readText(const InputFile &file);

} // namespace mlird::client

#endif // MLIRD_CLIENT_MLIRD_TRACE_RECORDER_H
