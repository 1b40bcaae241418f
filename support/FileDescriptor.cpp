//===- FileDescriptor.cpp - An owned file descriptor ----------------------===//

#include "support/FileDescriptor.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

using namespace mlird;

FileDescriptor::~FileDescriptor() {
  if (number >= 0)
    close(number);
}

absl::StatusOr<FileDescriptor> mlird::openFile(const std::string &path,
                                               int flags) {
  FileDescriptor file(open(path.c_str(), flags | O_CLOEXEC, 0600));
  if (!file)
    return systemError("cannot open '", path, "'");
  return file;
}

/// Whether a call that failed is worth making again. O_NONBLOCK is shared with
/// whoever else holds the pipe, so it cannot simply be cleared.
static bool awaitRetry(int descriptor, short event) {
  pollfd ready = {descriptor, event, 0};
  return errno == EINTR ||
         (errno == EAGAIN && TEMP_FAILURE_RETRY(poll(&ready, 1, -1)) > 0);
}

absl::Status mlird::writeAll(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    ssize_t count = write(descriptor, bytes.data(), bytes.size());
    if (count < 0 && awaitRetry(descriptor, POLLOUT))
      continue;
    if (count < 0)
      return systemError("cannot write");
    bytes.remove_prefix(count);
  }
  return absl::OkStatus();
}

absl::StatusOr<std::string> mlird::readAll(int descriptor, size_t limit) {
  std::string bytes;
  char buffer[1 << 16];
  while (bytes.size() < limit) {
    size_t wanted = std::min(sizeof buffer, limit - bytes.size());
    ssize_t count = read(descriptor, buffer, wanted);
    if (count < 0 && awaitRetry(descriptor, POLLIN))
      continue;
    if (count < 0)
      return systemError("cannot read");
    if (count == 0)
      break;
    bytes.append(buffer, count);
  }
  return bytes;
}

absl::StatusOr<std::string> mlird::readFile(const std::string &path) {
  MLIRD_ASSIGN_OR_RETURN(FileDescriptor file, openFile(path, O_RDONLY));
  absl::StatusOr<std::string> bytes = readAll(file.get());
  if (!bytes.ok())
    return systemError("cannot read '", path, "'");
  return bytes;
}
