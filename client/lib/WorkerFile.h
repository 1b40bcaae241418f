//===- WorkerFile.h - The executable that a client brings -------*- C++ -*-===//

#ifndef MLIRD_CLIENT_LIB_WORKERFILE_H
#define MLIRD_CLIENT_LIB_WORKERFILE_H

#include "mlird/v1/compile.pb.h"
#include "support/FileDescriptor.h"
#include "support/Mutex.h"

#include <functional>

namespace mlird::client {

/// Keeps the file open, so that a build that replaces it changes nothing here.
/// Safe to use from any thread.
class WorkerFile {
public:
  using Progress = std::function<void(uint64_t sent, uint64_t size)>;

  /// The error is InvalidArgument unless it is an executable file.
  static absl::StatusOr<std::unique_ptr<WorkerFile>>
  open(const std::string &path, Progress progress);

  const std::string &getPath() const { return path; }

  /// Whether its path has been built again since it was opened.
  bool wasReplaced() const;

  /// Names it by its digest. All of a user's processes hash a build only once.
  absl::StatusOr<v1::ToolchainChoice> describe();

  int getDescriptor() const { return file.get(); }

  /// May be null.
  const Progress &getProgress() const { return progress; }

private:
  std::string path, pathStamp;
  FileDescriptor file;
  uint64_t size = 0;
  Progress progress;
  Mutex mutex;
  std::string sha256 ABSL_GUARDED_BY(mutex);
};

} // namespace mlird::client

#endif // MLIRD_CLIENT_LIB_WORKERFILE_H
