//===- ToolchainGuard.h - Keeps jobs on the right compiler ------*- C++ -*-===//

#ifndef MLIRD_CLIENT_LIB_TOOLCHAINGUARD_H
#define MLIRD_CLIENT_LIB_TOOLCHAINGUARD_H

#include "client/lib/WorkerFile.h"
#include "mlird/Client.h"

namespace mlird::client {

/// The refusal that stands for a server that ignores a request's choice.
absl::Status refuseOldServer();

/// Says which compiler a job must ask for, and checks which one answered, since
/// an older server ignores the question. Safe to use from any thread.
class ToolchainGuard {
public:
  static absl::StatusOr<std::unique_ptr<ToolchainGuard>>
  create(const ClientOptions &options);

  /// Null unless the options name a worker.
  const WorkerFile *getWorker() const { return worker.get(); }

  /// A private server was started with the worker, so it is not told its
  /// digest.
  absl::StatusOr<v1::ToolchainChoice> choose(bool isPrivate);

  /// The error is a refusal if the answer is from another compiler than
  /// `choose` now asks for, and must not be used.
  absl::Status accept(const v1::Toolchain &answered, bool isPrivate);

  /// Whether a server has answered with the build that is asked for.
  bool isPinned() const;

  /// Whether the private server can be held to the same compiler. A name could
  /// mean another there.
  bool allowsFallback() const;

private:
  std::string nameOrId;
  std::unique_ptr<WorkerFile> worker;
  bool pins = false;
  mutable Mutex mutex;
  std::string pinnedBuildId ABSL_GUARDED_BY(mutex);
};

} // namespace mlird::client

#endif // MLIRD_CLIENT_LIB_TOOLCHAINGUARD_H
