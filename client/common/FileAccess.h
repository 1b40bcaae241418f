//===- FileAccess.h - Which files a server may ask for ----------*- C++ -*-===//

#ifndef MLIRD_CLIENT_COMMON_FILEACCESS_H
#define MLIRD_CLIENT_COMMON_FILEACCESS_H

#include "client/common/InputReader.h"
#include "client/common/ReadFiles.h"

#include <filesystem>

namespace mlird::client {

/// Decides what is read and written at a server's word: only what the user
/// named. It keeps `readFiles` up to date, and obeys it. Threads may share it.
class FileAccess {
public:
  /// `arguments` are mlir-opt's or mlir-translate's, or a pipeline alone.
  FileAccess(std::vector<std::string> arguments, ReadFiles &readFiles);

  /// Whether `argument` is a flag whose next argument is a path to write.
  static bool isOutputFlag(std::string_view argument);

  /// Gives what `name` stands for if the arguments name it: a file, or the
  /// .mlir files of a folder, as transform-library-paths wants them. Otherwise
  /// gives the external data `name` of the file `model`, if there is one, it
  /// mentions the name, and the data lies in its folder. A SavedModel's
  /// variables and debug info count as such data.
  std::vector<InputFile> find(const std::string &name, const std::string &model,
                              InputReader &reader) const;

  /// Notes the external data of `model` as read, before its job asks for it.
  void protectExternalData(const std::string &model) const;

  /// Writes a file that the job made, if a flag or a pass option asked for it.
  absl::Status write(const v1::File &file) const;

private:
  void takeOptions(std::string_view text);

  std::vector<std::string> arguments;
  ReadFiles &readFiles;
  std::vector<std::filesystem::path> outputFiles, outputFolders;
  std::vector<std::string> outputPrefixes;
};

} // namespace mlird::client

#endif // MLIRD_CLIENT_COMMON_FILEACCESS_H
