//===- LocalFiles.h - Inputs, and paths in arguments ------------*- C++ -*-===//

#ifndef MLIRD_CLIENT_CLI_LOCALFILES_H
#define MLIRD_CLIENT_CLI_LOCALFILES_H

#include "mlird/Client.h"

#include <filesystem>

namespace mlird::client {

/// Prepares the file `path`, or standard input for "-", to be sent under that
/// name. A pipe is read now, because it cannot be read twice.
absl::StatusOr<InputFile> prepareInput(const std::string &path);

/// Rewrites the paths under `baseDir` that occur in `text` to be relative to
/// the working folder. An empty `baseDir` changes nothing.
std::string makePathsRelative(const std::string &text,
                              const std::filesystem::path &baseDir);

/// Whether `word` stands whole in `text`: alone, or as the value of a flag or a
/// pass option.
bool containsWord(std::string_view text, std::string_view word);

/// Makes `path` absolute and follows its links, as far as it exists.
std::filesystem::path resolvePath(const std::filesystem::path &path);

/// Whether `path` is `folder` or lies below it, going by their names alone.
bool isWithin(const std::filesystem::path &path,
              const std::filesystem::path &folder);

} // namespace mlird::client

#endif // MLIRD_CLIENT_CLI_LOCALFILES_H
