//===- LibcRedirect.cpp - Paths lead into the job's folder ----------------===//

// MLIR opens files by itself, through the C library, and puts their paths into
// diagnostics and locations. These definitions take the place of the library's,
// so that in a job the client's paths work unchanged.
//
// They also notice when the folder fails, which says nothing about the request.
//
// This is not a defence: code that goes around it meets Landlock.

#undef _FORTIFY_SOURCE

#include "worker/process/Faults.h"
#include "worker/process/Job.h"

#include "llvm/Support/xxhash.h"

#include <cstdarg>
#include <dirent.h>
#include <fcntl.h>
#include <filesystem>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

using namespace mlird;
using Intent = JobFiles::Intent;

static std::optional<std::string> locate(const char *path, Intent intent) {
  Job *job = Job::getCurrent();
  return job ? job->getFiles().locate(path, intent) : path;
}

static ssize_t checked(ssize_t result) {
  if (result < 0)
    endIfTrouble(errno);
  return result;
}

static int openLocated(const char *path, int flags, mode_t mode) {
  bool writes = (flags & O_ACCMODE) != O_RDONLY;
  if (Job *job = Job::getCurrent();
      job && llvm::StringRef(path) == Job::outputPath) {
    // LLVM looks for it after a failure, to remove it.
    errno = ENOENT;
    return writes ? job->openOutput() : -1;
  }
  auto place = locate(path, writes ? Intent::Write : Intent::Read);
  return place ? checked(openat(AT_FDCWD, place->c_str(), flags, mode)) : -1;
}

static int describe(const char *path, struct stat *info, int flags) {
  if (!Job::getCurrent())
    return fstatat(AT_FDCWD, path, info, flags);
  FileDescriptor file(openLocated(path, O_RDONLY, 0));
  if (!file || fstat(file.get(), info) != 0)
    return -1;
  // OpenMP names its kernels after these, so they must be the same in each job.
  info->st_dev = 0;
  info->st_ino = llvm::xxh3_64bits(
      std::filesystem::path(path).lexically_normal().native());
  return 0;
}

extern "C" {

int open(const char *path, int flags, ...) {
  va_list rest;
  va_start(rest, flags);
  mode_t mode = __OPEN_NEEDS_MODE(flags) ? va_arg(rest, mode_t) : 0;
  va_end(rest);
  return openLocated(path, flags, mode);
}

int open64(const char *path, int flags, ...) __attribute__((alias("open")));

// The library's own uses newfstatat, which the launcher refuses because it can
// also describe any path.
int fstat(int file, struct stat *info) noexcept {
  return syscall(SYS_fstat, file, info);
}

int stat(const char *path, struct stat *info) noexcept {
  return describe(path, info, 0);
}

int lstat(const char *path, struct stat *info) noexcept {
  return describe(path, info, AT_SYMLINK_NOFOLLOW);
}

int access(const char *path, int mode) noexcept {
  if (!Job::getCurrent())
    return faccessat(AT_FDCWD, path, mode, 0);
  // A job has no programs, so it does not ask the client for any.
  if (mode & X_OK) {
    errno = EACCES;
    return -1;
  }
  struct stat ignored;
  return describe(path, &ignored, 0);
}

int mkdir(const char *path, mode_t mode) noexcept {
  auto place = locate(path, Intent::Write);
  return place ? checked(mkdirat(AT_FDCWD, place->c_str(), mode)) : -1;
}

int unlink(const char *path) noexcept {
  auto place = locate(path, Intent::Read);
  return place ? checked(unlinkat(AT_FDCWD, place->c_str(), 0)) : -1;
}

int remove(const char *path) noexcept {
  if (unlink(path) == 0)
    return 0;
  return errno == EISDIR && !Job::getCurrent() ? rmdir(path) : -1;
}

DIR *opendir(const char *path) {
  int folder = openLocated(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC, 0);
  return folder < 0 ? nullptr : fdopendir(folder);
}

ssize_t read(int file, void *bytes, size_t size) {
  if (Job *job = Job::getCurrent(); job && file == STDIN_FILENO)
    return job->getFiles().readStandardInput(bytes, size);
  return checked(syscall(SYS_read, file, bytes, size));
}

ssize_t pread(int file, void *bytes, size_t size, off_t offset) {
  return checked(syscall(SYS_pread64, file, bytes, size, offset));
}

ssize_t write(int file, const void *bytes, size_t size) {
  return checked(syscall(SYS_write, file, bytes, size));
}

// A network file system reports a full disk only now.
int close(int file) { return checked(syscall(SYS_close, file)); }

} // extern "C"
