//===- JobFolder.h - The folders that jobs work in --------------*- C++ -*-===//

#ifndef MLIRD_SERVER_JOBS_JOBFOLDER_H
#define MLIRD_SERVER_JOBS_JOBFOLDER_H

#include "server/request/Reply.h"
#include "support/FileDescriptor.h"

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

  const std::filesystem::path &getPath() const { return path; }
  int getDescriptor() const { return descriptor.get(); }

  /// Whether something else has removed it, as cleaners of /tmp do.
  bool isGone() const;

  /// The error for a job that its folder has failed with this errno.
  absl::Status explain(int error) const;

  /// Whether a file can be written in it.
  bool hasRoom() const;

  /// Gives the files that a job wrote before it died, as far as they fit in
  /// `limit` bytes.
  std::vector<Reply::File> salvageFiles(uint64_t limit) const;

  /// Gives false if there is something in it.
  bool removeIfEmpty();

  /// The space that its files take, at least a block each.
  uint64_t measure() const;

private:
  JobFolder() = default;

  /// Reads no more than `limit` bytes of a file that the job has named.
  absl::StatusOr<std::string> read(const std::filesystem::path &place,
                                   uint64_t limit) const;

  std::filesystem::path path;
  FileDescriptor descriptor;
};

} // namespace mlird::server

#endif // MLIRD_SERVER_JOBS_JOBFOLDER_H
