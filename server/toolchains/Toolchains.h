//===- Toolchains.h - The compilers that a server offers --------*- C++ -*-===//

#ifndef MLIRD_SERVER_TOOLCHAINS_TOOLCHAINS_H
#define MLIRD_SERVER_TOOLCHAINS_TOOLCHAINS_H

#include "server/request/User.h"
#include "server/store/FileStore.h"
#include "server/toolchains/InstalledWorkers.h"
#include "server/toolchains/WorkerPool.h"

#include <set>

namespace mlird::server {

struct ToolchainOptions {
  /// As InstalledWorkers takes them. The first is a file, and the default.
  std::vector<WorkerSpec> workers;
  /// The names of those who may upload a worker, or "all".
  std::set<std::string> uploaders;
  PoolOptions pool;
};

/// The compiler of one call. It keeps an uploaded worker's file.
struct ChosenToolchain {
  /// Its name, build id and digest. The build id is empty if the call chose
  /// none, and so runs on whichever build the default worker has by then.
  v1::Toolchain identity;
  WorkerProgram program;
  std::shared_ptr<const void> keeper;

  /// Returns what a worker reports, under the name that the call knows it by.
  v1::Toolchain label(v1::Toolchain reported) const;
};

/// Safe to use from any thread.
class Toolchains {
public:
  /// Fails if the default worker does not start.
  static absl::StatusOr<std::unique_ptr<Toolchains>>
  start(ToolchainOptions options, const SupervisorOptions &supervision,
        FileStore &store);

  Toolchains(ToolchainOptions options, const SupervisorOptions &supervision,
             FileStore &store);

  /// It always runs.
  Supervisor &getDefault() const { return *defaultWorker; }
  ChosenToolchain chooseDefault() const;

  /// Finds exactly that compiler, or returns a refusal. A worker that is
  /// missing is stored with `fill`, if that is set and the user may upload.
  absl::StatusOr<ChosenToolchain> choose(const v1::ToolchainChoice &choice,
                                         const User &user,
                                         const FileStore::Fill &fill,
                                         const CancelCheck &isCancelled);

  /// The worker keeps running for at least as long as the result is held.
  std::shared_ptr<Supervisor> supervise(const ChosenToolchain &toolchain);

  /// Adds what `user` can choose and upload.
  void describe(const User &user, v1::GetStatusResponse &status);

  /// Stops the workers that have been idle for too long.
  void expire() { pool.expire(); }

  unsigned countWarm() const { return 1 + pool.countWarm(); }

private:
  /// Empty if `user` may upload.
  std::string explainNoUploads(const User &user) const;
  std::vector<v1::OfferedToolchain> list(const User &user);

  /// Returns nothing if the store lacks it.
  absl::StatusOr<std::optional<ChosenToolchain>>
  chooseUpload(const FileStore::Key &key, const FileStore::Fill &fill,
               const CancelCheck &isCancelled);
  absl::StatusOr<ChosenToolchain> chooseByName(const std::string &nameOrId,
                                               const User &user,
                                               const CancelCheck &isCancelled);
  absl::StatusOr<ChosenToolchain>
  chooseByDigest(const v1::ToolchainChoice &choice, const User &user,
                 const FileStore::Fill &fill, const CancelCheck &isCancelled);

  const ToolchainOptions options;
  InstalledWorkers installed;
  const std::shared_ptr<Supervisor> defaultWorker;
  WorkerPool pool;
  FileStore &store;
  /// Why no upload can be accepted, if that is so.
  const absl::Status cannotConfine;
};

} // namespace mlird::server

#endif // MLIRD_SERVER_TOOLCHAINS_TOOLCHAINS_H
