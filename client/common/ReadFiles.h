//===- ReadFiles.h - The files that no output may replace -------*- C++ -*-===//

#ifndef MLIRD_CLIENT_COMMON_READFILES_H
#define MLIRD_CLIENT_COMMON_READFILES_H

#include "mlird/v1/compile.pb.h"
#include "support/Mutex.h"
#include "support/Status.h"

#include <map>
#include <optional>
#include <sys/types.h>

namespace mlird::client {

/// Tells by its first bytes whether a file is MLIR text, bytecode or TFLite.
std::optional<v1::OutputFormat> detectFormat(std::string_view content);
std::optional<v1::OutputFormat> detectFormatOfFile(const std::string &path);

/// The regular files that one command reads, known by device and inode, so that
/// no link or spelling hides one. Safe to use from any thread.
class ReadFiles {
public:
  /// A file with several roles has the last of them.
  enum class Role {
    /// An option's value, which a job may yet ask for.
    Named,
    /// A script, external data, or anything else that a job asked for.
    Read,
    MainInput,
  };

  /// `settingFiles` are those that the command's settings came from or name.
  explicit ReadFiles(const std::vector<std::string> &settingFiles) {
    for (const std::string &path : settingFiles)
      add(path, Role::Read);
  }

  /// "-" is standard input.
  void add(const std::string &path, Role role);

  /// Gives AlreadyExists if `path`, which `writer` is to replace or remove, is
  /// one of the files.
  absl::Status checkOutput(const std::string &writer,
                           const std::string &path) const;

  /// The same for a result. Its job ran to the end, so it has read all that it
  /// needs. With a `format`, it may replace a main input that has that format.
  absl::Status checkResult(const std::string &writer, const std::string &path,
                           std::optional<v1::OutputFormat> format) const;

private:
  struct Entry {
    std::string name;
    Role role;
  };

  std::optional<Entry> find(const std::string &path) const;

  mutable Mutex mutex;
  std::map<std::pair<dev_t, ino_t>, Entry> entries ABSL_GUARDED_BY(mutex);
};

} // namespace mlird::client

#endif // MLIRD_CLIENT_COMMON_READFILES_H
