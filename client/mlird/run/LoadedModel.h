//===- LoadedModel.h - A compiled model in mlird-runner ---------*- C++ -*-===//

#ifndef MLIRD_CLIENT_MLIRD_RUN_LOADEDMODEL_H
#define MLIRD_CLIENT_MLIRD_RUN_LOADEDMODEL_H

#include "client/mlird/run/Description.h"
#include "runner/Channel.h"
#include "support/FileDescriptor.h"

#include <memory>

namespace mlird::client {

/// One instance of a model, in a process of its own. That process ends with
/// this object, or with the thread that loaded it. An error is Aborted if the
/// process died.
class LoadedModel {
public:
  /// `library` is the result of `--emit shared` for this machine.
  static absl::StatusOr<std::unique_ptr<LoadedModel>>
  load(const FileDescriptor &library);

  LoadedModel(pid_t process, FileDescriptor socket)
      : process(process), socket(std::move(socket)),
        channel(this->socket.get()) {}
  ~LoadedModel();

  const Description &getDescription() const { return description; }

  /// The inputs must have the types and the ranks that `entry` takes.
  absl::StatusOr<std::vector<Tensor>> call(const EntryPoint &entry,
                                           const std::vector<Tensor> &inputs,
                                           unsigned threads);

  /// Makes the last call many times, each from the initial state.
  absl::StatusOr<runner::Measurement> measure();

private:
  /// Reads the start of a reply.
  absl::Status receiveError();
  /// Once the channel has closed, says how the process ended.
  absl::Status checkProcess();

  /// Zero once it has been waited for.
  pid_t process;
  FileDescriptor socket;
  runner::Channel channel;
  Description description;
};

} // namespace mlird::client

#endif // MLIRD_CLIENT_MLIRD_RUN_LOADEDMODEL_H
