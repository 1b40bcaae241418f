//===- LoadedModel.h - A compiled model in mlird-runner ---------*- C++ -*-===//

#ifndef MLIRD_CLIENT_MLIRD_MODEL_LOADEDMODEL_H
#define MLIRD_CLIENT_MLIRD_MODEL_LOADEDMODEL_H

#include "client/mlird/model/Confinement.h"
#include "client/mlird/model/Description.h"

#include <memory>
#include <optional>

namespace mlird::client {

/// One instance of a model, in a process of its own. That process ends with
/// this object, or with the thread that loaded it. An error is Aborted if the
/// process died, and FailedPrecondition if a call failed one of its checks.
class LoadedModel {
public:
  /// `library` is the result of `--emit shared` for this machine. What a
  /// confined model prints is dropped.
  static absl::StatusOr<std::unique_ptr<LoadedModel>>
  load(const FileDescriptor &library, const Confinement *confinement = nullptr);

  LoadedModel(pid_t process, FileDescriptor socket)
      : process(process), socket(std::move(socket)),
        channel(this->socket.get()) {}
  ~LoadedModel();

  const Description &getDescription() const { return description; }

  /// The next call is the first of a new instance.
  void restart(const runner::Conditions &conditions);
  /// Covers the calls since then.
  runner::Poison askForPoison();

  /// Ends the process, with DeadlineExceeded, once it has used this much more
  /// processor time. A busy machine does not bring that on.
  void limitTime(double seconds);
  /// The processor time since `limitTime`, up to the last reply or the end.
  double getSeconds() const { return usedSeconds - startSeconds; }

  /// The signal that ended the process, or 0.
  int getSignal() const { return signal; }

  /// The inputs must have the types and the ranks that `entry` takes. Gives the
  /// values of `entry.listOutputs()`.
  absl::StatusOr<std::vector<Tensor>> call(const EntryPoint &entry,
                                           const std::vector<Tensor> &inputs,
                                           unsigned threads);

  /// Makes the last call many times, each from the initial state.
  absl::StatusOr<runner::Measurement> measure();

private:
  /// Waits for a reply, within the limit on time if there is one.
  absl::Status awaitReply();
  void readClock();
  /// Kills the process, and gives its wait status.
  int end();
  /// Reads the start of a reply.
  absl::Status receiveError();
  /// Once the channel has closed, says how the process ended.
  absl::Status checkProcess();

  /// Zero once it has been waited for.
  pid_t process;
  FileDescriptor socket;
  runner::Channel channel;
  Description description;
  int signal = 0;
  std::optional<double> allowedSeconds;
  double startSeconds = 0, usedSeconds = 0;
};

} // namespace mlird::client

#endif // MLIRD_CLIENT_MLIRD_MODEL_LOADEDMODEL_H
