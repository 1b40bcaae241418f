//===- OutputFile.cpp - Outputs that appear whole or not at all -----------===//

#include "client/common/OutputFile.h"

#include "client/common/LocalFiles.h"
#include "support/Bytes.h"

#include <fcntl.h>
#include <functional>
#include <sys/stat.h>
#include <thread>
#include <unistd.h>

using namespace mlird;
using namespace mlird::client;
using namespace std::chrono_literals;
namespace fs = std::filesystem;

/// Makes the new file under the passing name that it is given.
using Create = std::function<bool(const char *)>;

bool client::isStream(const std::string &path) {
  struct stat info;
  return path == "-" || findDescriptor(path) ||
         isDescriptorLink(followLinks(path)) ||
         (stat(path.c_str(), &info) == 0 && !S_ISREG(info.st_mode));
}

static bool mayWrite(const std::string &path) {
  return access(path.c_str(), W_OK) == 0 || errno == ENOENT;
}

/// As a file is that a container was given by itself.
static bool isMountPoint(const std::string &path) {
  struct statx info;
  return statx(AT_FDCWD, path.c_str(), /*flags=*/0, /*mask=*/0, &info) == 0 &&
         (info.stx_attributes & STATX_ATTR_MOUNT_ROOT);
}

static mode_t getMode(FileKind kind) {
  return kind == FileKind::Library ? 0777 : 0666;
}

static bool copyModeAndOwner(const fs::path &from, const fs::path &to) {
  struct stat old, made;
  if (stat(from.c_str(), &old) != 0)
    return true;
  return chmod(to.c_str(), old.st_mode & 0777) == 0 &&
         stat(to.c_str(), &made) == 0 &&
         ((made.st_uid == old.st_uid && made.st_gid == old.st_gid) ||
          chown(to.c_str(), old.st_uid, old.st_gid) == 0);
}

/// A link stays a link.
static bool replaceByRename(const std::string &path, FileKind kind,
                            const Create &create) {
  fs::path target = followLinks(path);
  auto now = fs::file_time_type::clock::now().time_since_epoch().count();
  fs::path partial =
      target.parent_path() / absl::StrCat(".mlird-", gettid(), now);
  if (create(partial.c_str()) &&
      (kind == FileKind::Library || copyModeAndOwner(target, partial)) &&
      rename(partial.c_str(), target.c_str()) == 0)
    return true;
  int error = errno;
  unlink(partial.c_str());
  errno = error;
  return false;
}

/// The part past the old end goes first, so a full disk leaves the old content.
static bool overwrite(const std::string &path, std::string_view content) {
  FileDescriptor file(open(path.c_str(), O_WRONLY | O_CLOEXEC));
  off_t oldSize = file ? lseek(file.get(), 0, SEEK_END) : -1;
  if (oldSize < 0)
    return false;
  std::string_view head = content.substr(0, oldSize);
  if (!writeAll(file.get(), content.substr(head.size())).ok()) {
    int error = errno;
    if (ftruncate(file.get(), oldSize) == 0)
      errno = error;
    return false;
  }
  return lseek(file.get(), 0, SEEK_SET) == 0 &&
         writeAll(file.get(), head).ok() &&
         ftruncate(file.get(), content.size()) == 0;
}

static bool replace(const std::string &path, FileKind kind,
                    const Create &create,
                    const std::function<bool()> &writeInPlace) {
  if (!mayWrite(path))
    return false;
  if (kind == FileKind::Library)
    return replaceByRename(path, kind, create);
  if (isMountPoint(path))
    return writeInPlace();
  if (replaceByRename(path, kind, create))
    return true;
  // A mount, a folder that is not ours, or an owner that we may not give.
  constexpr int refusals[] = {EBUSY, EXDEV, EACCES, EROFS, EPERM, EINVAL};
  int error = errno;
  if (std::ranges::count(refusals, error) && access(path.c_str(), F_OK) == 0)
    return writeInPlace();
  errno = error;
  return false;
}

static bool write(const std::string &path, std::string_view content,
                  FileKind kind) {
  auto writeOpened = [&](const char *name, int flags) {
    FileDescriptor file(
        open(name, O_WRONLY | O_CLOEXEC | flags, getMode(kind)));
    return file && writeAll(file.get(), content).ok();
  };
  // Opened anew, it would lose its position, or be a socket that cannot be.
  if (std::optional<int> descriptor =
          path == "-" ? STDOUT_FILENO : findDescriptor(path))
    return writeAll(*descriptor, content).ok();
  if (isStream(path))
    return writeOpened(path.c_str(), O_APPEND);
  auto create = [&](const char *partial) {
    return writeOpened(partial, O_CREAT | O_EXCL);
  };
  return replace(path, kind, create, [&] { return overwrite(path, content); });
}

static absl::Status toStatus(bool worked, const std::string &path) {
  if (worked)
    return absl::OkStatus();
  return systemError("cannot write '", path == "-" ? "<stdout>" : path, "'");
}

absl::Status client::writeOutput(const std::string &path,
                                 std::string_view content, FileKind kind) {
  return toStatus(write(path, content, kind), path);
}

FileDescriptor client::openDraft(const std::string &path, FileKind kind) {
  if (!mayWrite(path) || isStream(path) || isMountPoint(path) ||
      access("/proc/self/fd", F_OK) != 0)
    return {};
  return FileDescriptor(open((followLinks(path).parent_path() / ".").c_str(),
                             O_TMPFILE | O_RDWR | O_CLOEXEC, getMode(kind)));
}

absl::Status client::publishDraft(const FileDescriptor &draft,
                                  const std::string &path, FileKind kind) {
  std::string source = absl::StrCat("/proc/self/fd/", draft.get());
  auto link = [&](const char *partial) {
    return linkat(AT_FDCWD, source.c_str(), AT_FDCWD, partial,
                  AT_SYMLINK_FOLLOW) == 0;
  };
  auto copy = [&] {
    absl::StatusOr<Bytes> content = Bytes::map(draft.get());
    return content.ok() && overwrite(path, content->view());
  };
  return toStatus(replace(path, kind, link, copy), path);
}

void client::releaseReader(const std::string &path) {
  if (std::error_code ignored; !fs::is_fifo(path, ignored))
    return;
  // The reader may be about to start, or there may never be one.
  for (int tries = 0; tries < 100; ++tries) {
    if (FileDescriptor(open(path.c_str(), O_WRONLY | O_NONBLOCK | O_CLOEXEC)) ||
        errno != ENXIO)
      return;
    std::this_thread::sleep_for(10ms);
  }
}
