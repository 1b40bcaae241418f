//===- WorkerFile.cpp - The executable that a client brings ---------------===//

#include "client/lib/WorkerFile.h"

#include "client/lib/PrivateServer.h"
#include "support/Digest.h"
#include "support/Spawn.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

using namespace mlird;
using namespace mlird::client;
using namespace std::chrono_literals;

absl::StatusOr<std::unique_ptr<WorkerFile>>
WorkerFile::open(const std::string &path, Progress progress) {
  auto worker = std::make_unique<WorkerFile>();
  std::error_code ignored;
  worker->path = std::filesystem::absolute(path, ignored);
  worker->pathStamp = getFileStamp(path);
  worker->progress = std::move(progress);
  worker->file =
      FileDescriptor(::open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  struct stat info;
  if (!worker->file || fstat(worker->file.get(), &info) != 0)
    return absl::InvalidArgumentError(
        messageOf(systemError("cannot open the worker '", path, "'")) +
        "; build it first, or correct the setting `worker`");
  if (!S_ISREG(info.st_mode))
    return absl::InvalidArgumentError("the worker '" + path +
                                      "' is not a file; name its executable");
  worker->size = info.st_size;
  return worker;
}

bool WorkerFile::wasReplaced() const { return getFileStamp(path) != pathStamp; }

/// Returns text that changes with the file's content, or nothing if the file is
/// so new that a further write could get the same time.
static std::optional<std::string> stampSettled(int file) {
  struct stat info = {};
  fstat(file, &info);
  // No program can set this time, unlike that of the last write.
  auto changed = std::chrono::seconds(info.st_ctim.tv_sec) +
                 std::chrono::nanoseconds(info.st_ctim.tv_nsec);
  auto tick = info.st_ctim.tv_nsec == 0 ? 2000ms : 20ms;
  if (std::chrono::abs(std::chrono::system_clock::now().time_since_epoch() -
                       changed) < tick)
    return std::nullopt;
  return absl::StrCat(info.st_dev, " ", info.st_ino, " ", info.st_size, " ",
                      changed.count(), " ");
}

/// A record holds the stamp and then the digest. It is only a shortcut.
static absl::StatusOr<std::string> findDigest(int file,
                                              const std::string &path) {
  FileDescriptor record;
  if (absl::StatusOr<std::filesystem::path> folder = preparePrivateFolder();
      folder.ok())
    record = openFile(*folder / absl::StrCat(std::hash<std::string>()(path),
                                             ".sha256"),
                      O_RDWR | O_CREAT)
                 .value_or(FileDescriptor());
  // Clients that start together wait for the first.
  TEMP_FAILURE_RETRY(flock(record.get(), LOCK_EX));
  std::optional<std::string> stamp = stampSettled(file);
  std::string known = readAll(record.get()).value_or("");
  if (stamp && known.starts_with(*stamp) &&
      known.size() == stamp->size() + 2 * Digest::size)
    return known.substr(stamp->size());

  MLIRD_ASSIGN_OR_RETURN(std::string sha256, Digest::ofFile(file));
  if (stamp && stamp == stampSettled(file) && ftruncate(record.get(), 0) == 0 &&
      lseek(record.get(), 0, SEEK_SET) == 0)
    writeAll(record.get(), *stamp + sha256).IgnoreError();
  return sha256;
}

absl::StatusOr<v1::ToolchainChoice> WorkerFile::describe() {
  MutexLock lock(mutex);
  if (sha256.empty()) {
    absl::StatusOr<std::string> digest = findDigest(file.get(), path);
    if (!digest.ok())
      return absl::FailedPreconditionError("the worker '" + path +
                                           "': " + messageOf(digest.status()));
    sha256 = *digest;
  }
  v1::ToolchainChoice choice;
  choice.set_worker_sha256(sha256);
  choice.set_worker_size(size);
  return choice;
}
