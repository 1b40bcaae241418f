//===- LocalFiles.h - Paths, and paths in arguments -------------*- C++ -*-===//

#ifndef MLIRD_CLIENT_COMMON_LOCALFILES_H
#define MLIRD_CLIENT_COMMON_LOCALFILES_H

#include <filesystem>
#include <optional>

namespace mlird::client {

/// Rewrites the paths under `baseDir` that occur in `text` to be relative to
/// the working folder. An empty `baseDir` changes nothing.
std::string makePathsRelative(const std::string &text,
                              const std::filesystem::path &baseDir);

/// Whether `word` stands whole in `text`: alone, or as the value of a flag or a
/// pass option.
bool containsWord(std::string_view text, std::string_view word);

/// Makes `path` absolute and follows its links, as far as it exists.
std::filesystem::path resolvePath(const std::filesystem::path &path);

/// The file that `path` leads to, even if that does not exist yet. A link that
/// stands for a descriptor is not followed.
std::filesystem::path followLinks(std::filesystem::path path);

/// Whether `path` is such a link, as /proc/PID/fd/1 is.
bool isDescriptorLink(const std::filesystem::path &path);

/// The descriptor of this process that `path` leads to, as /dev/stdout does. It
/// is -1 if the process was not started with it.
std::optional<int> findDescriptor(const std::filesystem::path &path);

/// Whether `path` is `folder` or lies below it, going by their names alone.
bool isWithin(const std::filesystem::path &path,
              const std::filesystem::path &folder);

} // namespace mlird::client

#endif // MLIRD_CLIENT_COMMON_LOCALFILES_H
