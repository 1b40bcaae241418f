//===- JobFolder.h - The folders that jobs work in --------------*- C++ -*-===//

#ifndef MLIRD_SERVER_WORKERS_JOBFOLDER_H
#define MLIRD_SERVER_WORKERS_JOBFOLDER_H

#include "proto/FileDescriptor.h"

#include <filesystem>

namespace mlird::server {

/// A new, private folder that is removed with all that it holds.
class JobFolder {
public:
  static absl::StatusOr<JobFolder>
  createIn(const std::filesystem::path &parent);

  /// Removes the folders in `parent` that a killed server left behind.
  static void removeAbandoned(const std::filesystem::path &parent);

  JobFolder(JobFolder &&) = default;
  ~JobFolder();

  int getDescriptor() const { return descriptor.get(); }

  /// Gives false if there is something in it.
  bool removeIfEmpty();

  /// The space that its files take, at least a block each.
  uint64_t measure() const;

private:
  JobFolder() = default;

  std::filesystem::path path;
  FileDescriptor descriptor;
};

} // namespace mlird::server

#endif // MLIRD_SERVER_WORKERS_JOBFOLDER_H
