//===- JobFolder.cpp - The folders that jobs work in ----------------------===//

#include "server/workers/JobFolder.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

using namespace mlird;
using namespace mlird::server;
namespace fs = std::filesystem;

static constexpr char prefix[] = "mlird-job-";

absl::StatusOr<JobFolder> JobFolder::createIn(const fs::path &parent) {
  std::string path = parent / (std::string(prefix) + "XXXXXX");
  if (!mkdtemp(path.data()))
    return systemError("cannot make a folder for a job in '", parent.string(),
                       "' (see --work-dir)");
  JobFolder folder;
  folder.path = path;
  MLIRD_ASSIGN_OR_RETURN(folder.descriptor,
                         openFile(path, O_RDONLY | O_DIRECTORY));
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
  constexpr uint64_t blockSize = 4096;
  uint64_t total = 0;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(path, error), end; entry != end;
       entry.increment(error)) {
    std::error_code notAFile;
    uint64_t size = entry->file_size(notAFile);
    total += notAFile ? blockSize : std::max(size, blockSize);
  }
  return total;
}
