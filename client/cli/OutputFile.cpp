//===- OutputFile.cpp - Outputs that appear whole or not at all -----------===//

#include "client/cli/OutputFile.h"

#include <fcntl.h>
#include <filesystem>
#include <functional>
#include <optional>
#include <sys/stat.h>
#include <unistd.h>

using namespace mlird;
namespace fs = std::filesystem;

static bool isWrittenInPlace(const std::string &path) {
  struct stat info;
  return path == "-" || path.starts_with("/dev/std") ||
         path.starts_with("/dev/fd/") || path.starts_with("/proc/") ||
         (stat(path.c_str(), &info) == 0 && !S_ISREG(info.st_mode));
}

/// The file that `path` leads to, even if that does not exist yet. Gives
/// nothing and sets errno if it may not be written.
static std::optional<fs::path> findTarget(const std::string &path) {
  if (access(path.c_str(), W_OK) != 0 && errno != ENOENT)
    return std::nullopt;
  fs::path target = path;
  for (std::error_code ignored; fs::is_symlink(target, ignored);)
    target = target.parent_path() / fs::read_symlink(target, ignored);
  return target;
}

/// Has `create` make the new file under a passing name. A link stays a link,
/// and a file keeps its permissions.
static bool replace(const std::string &path,
                    const std::function<bool(const char *)> &create) {
  std::optional<fs::path> target = findTarget(path);
  if (!target)
    return false;
  auto now = fs::file_time_type::clock::now().time_since_epoch().count();
  fs::path partial =
      target->parent_path() / absl::StrCat(".mlird-", gettid(), now);
  struct stat old;
  if (create(partial.c_str()) &&
      (stat(target->c_str(), &old) != 0 ||
       chmod(partial.c_str(), old.st_mode & 0777) == 0) &&
      rename(partial.c_str(), target->c_str()) == 0)
    return true;
  int error = errno;
  unlink(partial.c_str());
  errno = error;
  return false;
}

static bool write(const std::string &path, std::string_view content) {
  auto writeOpened = [&](const char *name, int flags) {
    FileDescriptor file(open(name, O_WRONLY | O_CLOEXEC | flags, 0666));
    return file && writeAll(file.get(), content).ok();
  };
  if (path == "-" || path == "/dev/stdout")
    return writeAll(STDOUT_FILENO, content).ok();
  if (path == "/dev/stderr")
    return writeAll(STDERR_FILENO, content).ok();
  if (isWrittenInPlace(path))
    return writeOpened(path.c_str(), O_APPEND);
  return replace(path, [&](const char *partial) {
    return writeOpened(partial, O_CREAT | O_EXCL);
  });
}

static absl::Status toStatus(bool worked, const std::string &path) {
  if (worked)
    return absl::OkStatus();
  return systemError("cannot write '", path == "-" ? "<stdout>" : path, "'");
}

absl::Status client::writeOutput(const std::string &path,
                                 std::string_view content) {
  return toStatus(write(path, content), path);
}

FileDescriptor client::openDraft(const std::string &path) {
  std::optional<fs::path> target = findTarget(path);
  if (!target || isWrittenInPlace(path) || access("/proc/self/fd", F_OK) != 0)
    return {};
  return FileDescriptor(open((target->parent_path() / ".").c_str(),
                             O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666));
}

absl::Status client::publishDraft(const FileDescriptor &draft,
                                  const std::string &path) {
  std::string source = absl::StrCat("/proc/self/fd/", draft.get());
  auto link = [&](const char *partial) {
    return linkat(AT_FDCWD, source.c_str(), AT_FDCWD, partial,
                  AT_SYMLINK_FOLLOW) == 0;
  };
  return toStatus(replace(path, link), path);
}
