//===- Snapshots.h - The module after each pass -----------------*- C++ -*-===//

#ifndef MLIRD_CLIENT_MLIRD_CHECK_SNAPSHOTS_H
#define MLIRD_CLIENT_MLIRD_CHECK_SNAPSHOTS_H

#include "client/mlird/compile/JobSender.h"
#include "client/mlird/trace/Recorder.h"

namespace mlird::client {

/// The steps of a trace, in memory. A step is known by its index in the trace.
class Snapshots {
public:
  /// Runs the pipeline, and also tells `recorder` of it unless that is null. A
  /// compile that fails is no error here, but is in the reply.
  static absl::StatusOr<Snapshots> take(const JobSender &sender, Task task,
                                        TraceRecorder *recorder);

  const v1::CompileResponse &getReply() const { return reply; }
  /// With what the input records, if it is a reproducer.
  const Task &getTask() const { return task; }

  /// The original, which is the input once its shapes and values are fixed.
  size_t getFirst() const;
  size_t getLast() const { return steps.size() - 1; }
  /// The first step, and each later one whose pass changed the module.
  std::vector<size_t> listChanges() const;

  const std::string &getPassName(size_t step) const {
    return getStep(step).pass().name();
  }
  /// The passes after the step `from` and up to `to`, as `-p` takes them.
  std::string getPipeline(size_t from, size_t to) const;
  const std::string &getText(size_t step) const;
  /// The file that the texts refer to, if they have large constants.
  std::optional<InputFile> getConstants() const;

  /// These get from the input, or from the text of `from`, to the step `to`.
  Task makePrefix(size_t to) const;
  Task makeStretch(size_t from, size_t to) const;

private:
  absl::Status trace(const JobSender &sender, TraceRecorder *recorder);
  const v1::TraceStep &getStep(size_t step) const { return steps[int(step)]; }

  Task task;
  v1::CompileResponse reply;
  google::protobuf::RepeatedPtrField<v1::TraceStep> steps;
  FileDescriptor constants;
};

} // namespace mlird::client

#endif // MLIRD_CLIENT_MLIRD_CHECK_SNAPSHOTS_H
