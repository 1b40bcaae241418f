//===- FileAccess.h - Which files a server may ask for ----------*- C++ -*-===//

#ifndef MLIRD_CLIENT_CLI_FILEACCESS_H
#define MLIRD_CLIENT_CLI_FILEACCESS_H

#include "mlird/Client.h"

#include <filesystem>

namespace mlird::client {

/// Decides what is read and written at a server's word: only what the user
/// named. It is not changed by use, so threads may share it.
class FileAccess {
public:
  /// `arguments` are mlir-opt's, or a pipeline alone.
  explicit FileAccess(std::vector<std::string> arguments);

  /// Gives what `name` stands for if the arguments name it: a file, or the
  /// .mlir files of a folder, as transform-library-paths wants them.
  std::vector<InputFile> findNamed(const std::string &name) const;

  /// Gives the external data `name` of `model`, if the model mentions it and it
  /// lies in the model's folder.
  static std::vector<InputFile> findBeside(const InputFile &model,
                                           const std::string &name);

  /// Writes a file that the job made, if a flag or a pass option asked for it.
  absl::Status write(const v1::File &file) const;

private:
  std::vector<std::string> arguments;
  std::vector<std::filesystem::path> outputFiles, outputFolders;
};

} // namespace mlird::client

#endif // MLIRD_CLIENT_CLI_FILEACCESS_H
