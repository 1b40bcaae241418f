//===- InstalledWorkers.h - The operator's named workers --------*- C++ -*-===//

#ifndef MLIRD_SERVER_TOOLCHAINS_INSTALLEDWORKERS_H
#define MLIRD_SERVER_TOOLCHAINS_INSTALLEDWORKERS_H

#include "proto/ToolchainNames.h"
#include "server/jobs/WorkerProcess.h"

#include <map>

namespace mlird::server {

/// Names each file of `--worker`, and puts the default first: the one without a
/// name, or else the first with one, or else the stock worker.
absl::Status arrangeWorkers(std::vector<WorkerSpec> &workers);

/// The files and folders of `--worker`, as they are on disk at each call. Safe
/// to use from any thread.
class InstalledWorkers {
public:
  /// Each spec is a named file, or a folder whose executables have their own
  /// names.
  InstalledWorkers(std::vector<WorkerSpec> specs, WorkerSite site)
      : specs(std::move(specs)), site(std::move(site)) {}

  /// Sorted by name.
  std::vector<WorkerSpec> list();
  std::optional<WorkerSpec> find(const std::string &name) const;

  /// Starts the worker for a moment to ask it, once for each build.
  absl::StatusOr<v1::Toolchain> identify(const WorkerSpec &worker);

  /// Like `identify`, but returns nothing unless it is the executable of
  /// `choice` and loads no library, which could differ from the client's.
  std::optional<v1::Toolchain> match(const WorkerSpec &worker,
                                     const v1::ToolchainChoice &choice);

private:
  /// What is known of one path. Its lock is held while the worker is asked.
  struct Record {
    Mutex mutex;
    std::vector<std::string> files ABSL_GUARDED_BY(mutex);
    std::string stamp ABSL_GUARDED_BY(mutex);
    absl::StatusOr<v1::Toolchain> identity ABSL_GUARDED_BY(mutex);
    /// When a failure is worth another try, even if the file is the same.
    std::chrono::steady_clock::time_point retryTime ABSL_GUARDED_BY(mutex);
    /// Empty until it is needed.
    std::string sha256 ABSL_GUARDED_BY(mutex);
  };

  std::shared_ptr<Record> getRecord(const std::string &path);
  void refresh(Record &record, const std::string &path) const
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(record.mutex);

  const std::vector<WorkerSpec> specs;
  const WorkerSite site;
  Mutex mutex;
  std::map<std::string, std::shared_ptr<Record>> records ABSL_GUARDED_BY(mutex);
};

} // namespace mlird::server

#endif // MLIRD_SERVER_TOOLCHAINS_INSTALLEDWORKERS_H
