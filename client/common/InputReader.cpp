//===- InputReader.cpp - Making files and pipes ready to send -------------===//

#include "client/common/InputReader.h"

#include "client/common/LocalFiles.h"
#include "proto/Protocol.h"
#include "support/Text.h"

#include <cstring>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

using namespace mlird;
using namespace mlird::client;
using absl::FailedPreconditionError;

/// For a server that does not give its limit. It is the default of those.
static constexpr uint64_t assumedLimit = 4ull << 30;

namespace {
struct InputLimit {
  uint64_t bytes;
  /// How to get past it.
  const char *advice;
};
} // namespace

/// Asks the server that a job would go to.
static absl::StatusOr<InputLimit> findLimit(const Client &client,
                                            ClientOptions connection) {
  absl::StatusOr<v1::GetStatusResponse> status = client.getStatus();
  if (absl::IsDeadlineExceeded(status.status()))
    status = absl::UnavailableError("it did not answer in time");
  if (absl::IsUnavailable(status.status()) &&
      std::exchange(connection.fallbackLocal, false)) {
    connection.servers.clear();
    MLIRD_ASSIGN_OR_RETURN(Client local, Client::create(connection));
    return findLimit(local, connection);
  }
  if (!status.ok() && !absl::IsUnimplemented(status.status()))
    return status.status();
  if (!status.ok() || !status->max_input_bytes())
    return InputLimit{assumedLimit, "this server may take more from a file "
                                    "than from a pipe, so name a file"};
  return InputLimit{status->max_input_bytes(),
                    connection.servers.empty()
                        ? "run the command again with a higher "
                          "MLIRD_SERVER_MAX_INPUT in its environment"
                        : "raise it with mlird-server --max-input"};
}

static absl::Status cannotRead(const std::string &path) {
  const char *reason = std::strerror(errno);
  return FailedPreconditionError(
      path == standardInputName
          ? absl::StrCat("cannot read standard input: ", reason,
                         "; name a file, or send one through a pipe")
          : absl::StrCat("cannot read '", path, "': ", reason));
}

static FileDescriptor openTemporaryFile() {
  std::error_code ignored;
  if (access("/proc/self/fd", F_OK) != 0)
    return {};
  return FileDescriptor(
      open(std::filesystem::temp_directory_path(ignored).c_str(),
           O_TMPFILE | O_RDWR | O_CLOEXEC, 0600));
}

absl::StatusOr<InputFile> InputReader::readPipe(int descriptor,
                                                const std::string &path) {
  InputFile file = {.name = path};
  std::optional<InputLimit> limit;
  FileDescriptor copy;
  uint64_t size = 0;
  for (bool hasEnded = false; !hasEnded;) {
    absl::StatusOr<std::string> chunk = readAll(descriptor, streamChunkSize);
    if (!chunk.ok())
      return cannotRead(path);
    hasEnded = chunk->size() < streamChunkSize;
    // For less than a chunk, asking would take longer than sending it.
    if (!hasEnded && !limit) {
      MLIRD_ASSIGN_OR_RETURN(limit, findLimit(client, connection));
      copy = openTemporaryFile();
    }
    if (limit && size + chunk->size() > limit->bytes)
      return absl::OutOfRangeError(absl::StrCat(
          "the input is too large: the limit on a request's files is ",
          formatSize(limit->bytes), "; ", limit->advice));
    // Memory has to do where the temporary folder is full or missing.
    if (copy && !writeAll(copy.get(), *chunk).ok()) {
      lseek(copy.get(), 0, SEEK_SET);
      absl::StatusOr<std::string> stored = readAll(copy.get(), size);
      if (!stored.ok())
        return cannotRead(path);
      file.content = *std::move(stored);
      copy = {};
    }
    if (!copy)
      file.content += *chunk;
    size += chunk->size();
  }
  if (copy) {
    file.path = absl::StrCat("/proc/self/fd/", copy.get());
    copies.push_back(std::move(copy));
  }
  return file;
}

absl::StatusOr<InputFile> InputReader::open(const std::string &path) {
  auto cannotOpen = [&] {
    return FailedPreconditionError(
        systemError("cannot open '", path, "'").message());
  };
  std::optional<int> descriptor = STDIN_FILENO;
  FileDescriptor opened;
  if (path != standardInputName) {
    struct stat info;
    if (stat(path.c_str(), &info) != 0)
      return cannotOpen();
    if (S_ISDIR(info.st_mode))
      return FailedPreconditionError(
          "'" + path +
          "' is a folder, not a file; for a SavedModel, name the folder that "
          "holds its saved_model.pb");
    if (S_ISREG(info.st_mode) && access(path.c_str(), R_OK) != 0)
      return cannotOpen();
    if (S_ISREG(info.st_mode))
      return InputFile{.name = path, .path = path};
    // Opened anew, a /dev/stdin that was closed would seem empty.
    descriptor = findDescriptor(path);
    if (!descriptor) {
      opened = FileDescriptor(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
      if (!opened)
        return cannotOpen();
      descriptor = opened.get();
    }
  }
  absl::StatusOr<InputFile> file = readPipe(*descriptor, path);
  pipeFailure.Update(file.status());
  return file;
}
