//===- JobFolder.cpp - The folders that jobs work in ----------------------===//

#include "server/jobs/JobFolder.h"

#include "proto/WrittenFiles.h"

#include "absl/strings/str_split.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

using namespace mlird;
using namespace mlird::server;
namespace fs = std::filesystem;

static constexpr char prefix[] = "mlird-job-";

static constexpr uint64_t blockSize = 4096;

static std::string describe(const fs::path &parent) {
  return "a job's folder in '" + parent.string() +
         "' (the server's --work-dir, or MLIRD_SERVER_WORK_DIR)";
}

/// The code that errno maps to could blame the request.
static absl::Status makeTrouble(int error, const std::string &what) {
  return absl::InternalError(absl::ErrnoToStatus(error, what).message());
}

absl::StatusOr<JobFolder> JobFolder::createIn(const fs::path &parent) {
  std::error_code ignored;
  // The launcher has another working folder.
  std::string path =
      fs::absolute(parent, ignored) / (std::string(prefix) + "XXXXXX");
  if (!mkdtemp(path.data()))
    return makeTrouble(errno, "cannot make " + describe(parent));
  JobFolder folder;
  folder.path = path;
  absl::StatusOr<FileDescriptor> opened =
      openFile(path, O_RDONLY | O_DIRECTORY);
  if (!opened.ok()) {
    rmdir(path.c_str());
    return opened.status();
  }
  folder.descriptor = *std::move(opened);
  // The lock says that the folder is in use, and dies with the server.
  flock(folder.descriptor.get(), LOCK_SH);
  return folder;
}

void JobFolder::removeAbandoned(const fs::path &parent) {
  std::error_code error, ignored;
  for (fs::directory_iterator entry(parent, error), end; entry != end;
       entry.increment(error)) {
    if (!entry->path().filename().string().starts_with(prefix))
      continue;
    auto folder = openFile(entry->path(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW);
    // A folder that is seconds old may be about to be locked.
    struct stat info;
    if (folder.ok() && fstat(folder->get(), &info) == 0 &&
        info.st_uid == geteuid() && info.st_mtime + 2 < time(nullptr) &&
        flock(folder->get(), LOCK_EX | LOCK_NB) == 0)
      fs::remove_all(entry->path(), ignored);
  }
}

bool JobFolder::isGone() const { return access(path.c_str(), F_OK) != 0; }

absl::Status JobFolder::explain(int error) const {
  return makeTrouble(error, "cannot use " + describe(path.parent_path()));
}

bool JobFolder::hasRoom() const {
  absl::StatusOr<FileDescriptor> file =
      openFile(path / "trial", O_WRONLY | O_CREAT);
  return file.ok() && writeAll(file->get(), std::string(blockSize, 'x')).ok();
}

absl::StatusOr<std::string> JobFolder::read(const fs::path &place,
                                            uint64_t limit) const {
  // A job can make no link, so only these could lead out of the folder.
  if (place.is_absolute() || std::ranges::count(place, ".."))
    return absl::PermissionDeniedError("the file is outside the job's folder");
  MLIRD_ASSIGN_OR_RETURN(FileDescriptor file, openFile(path / place, O_RDONLY));
  return readAll(file.get(), limit);
}

std::vector<Reply::File> JobFolder::salvageFiles(uint64_t limit) const {
  constexpr uint64_t maxListSize = 4 << 20;
  std::vector<std::string> fields =
      absl::StrSplit(read(writtenFilesList, maxListSize).value_or(""), '\0');
  std::vector<Reply::File> files;
  // The last field has no end.
  for (size_t i = 0; i + 2 < fields.size(); i += 2) {
    absl::StatusOr<std::string> content = read(fields[i], limit + 1);
    if (!content.ok())
      continue; // It is a folder, or was removed again.
    if (content->size() > limit)
      break;
    limit -= content->size();
    files.push_back({fields[i + 1], Bytes(*std::move(content))});
  }
  return files;
}

bool JobFolder::removeIfEmpty() {
  if (descriptor && rmdir(path.c_str()) == 0)
    descriptor = FileDescriptor();
  return !descriptor;
}

JobFolder::~JobFolder() {
  std::error_code ignored;
  if (!removeIfEmpty())
    fs::remove_all(path, ignored);
}

uint64_t JobFolder::measure() const {
  uint64_t total = 0;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(path, error), end; entry != end;
       entry.increment(error)) {
    std::error_code notAFile;
    uint64_t size = entry->file_size(notAFile);
    // What lies deeper than a path can reach could have any size.
    if (notAFile == std::errc::filename_too_long)
      return UINT64_MAX;
    total += notAFile ? blockSize : std::max(size, blockSize);
  }
  return total;
}
