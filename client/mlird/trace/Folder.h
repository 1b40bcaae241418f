//===- Folder.h - The files of a trace --------------------------*- C++ -*-===//

#ifndef MLIRD_CLIENT_MLIRD_TRACE_FOLDER_H
#define MLIRD_CLIENT_MLIRD_TRACE_FOLDER_H

#include "client/common/ReadFiles.h"

#include <filesystem>

namespace mlird::client {

/// A folder that may hold the user's files too. It keeps a list of its own
/// there, and removes or replaces no others.
class TraceFolder {
public:
  static constexpr char pageName[] = "index.html";

  TraceFolder(std::filesystem::path path, const ReadFiles &readFiles)
      : path(std::move(path)), readFiles(readFiles) {}

  absl::Status create() const;

  /// Fails if `clear` would remove a file that the compile reads.
  absl::Status checkClear() const;

  /// Removes what an earlier trace left.
  absl::Status clear() const;

  /// Whether a trace left more than its page.
  bool hasSteps() const;

  /// Whether a trace could give one of its files this name.
  static bool mayUse(const std::string &name);

  /// Adds a name to the list, and gives the path to write.
  absl::StatusOr<std::filesystem::path> claim(const std::string &name) const;

  /// Gives "002-cse.mlir", or for a step without IR "002-cse.unchanged" or
  /// "002-cse.failed". Whatever the server calls a pass, it is a plain name.
  static std::string nameFile(const v1::TraceStep &step);

private:
  std::vector<std::filesystem::path> listOwnFiles() const;

  std::filesystem::path path;
  const ReadFiles &readFiles;
};

} // namespace mlird::client

#endif // MLIRD_CLIENT_MLIRD_TRACE_FOLDER_H
