//===- PrivateServer.cpp - A server of the user's own ---------------------===//

#include "client/PrivateServer.h"

#include "client/Settings.h"
#include "proto/Spawn.h"
#include "proto/Stopwatch.h"

#include "absl/strings/ascii.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"

#include <csignal>
#include <fcntl.h>
#include <poll.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

using namespace mlird;
using namespace mlird::client;
using namespace std::chrono_literals;
namespace fs = std::filesystem;

/// Longer than the server waits for its worker, or for its jobs when it drains.
static constexpr int patienceMilliseconds = 40'000;

static std::string abbreviate(const std::string &text) {
  return absl::StrFormat("%08x", uint32_t(std::hash<std::string>()(text)));
}

static fs::path findServerProgram() {
  fs::path sibling = getSiblingProgram("mlird-server");
  const char *searchPath = std::getenv("PATH");
  if (access(sibling.c_str(), X_OK) == 0 || !searchPath)
    return sibling;
  for (absl::string_view folder : absl::StrSplit(searchPath, ':')) {
    fs::path candidate = fs::path(std::string(folder)) / "mlird-server";
    std::error_code ignored;
    if (candidate.is_absolute() && access(candidate.c_str(), X_OK) == 0)
      return fs::canonical(candidate, ignored);
  }
  return sibling;
}

/// Changes whenever the file is built again.
static std::string stamp(const fs::path &file) {
  struct stat info = {};
  stat(file.c_str(), &info);
  return absl::StrCat(info.st_ino, " ", info.st_size, " ", info.st_mtim.tv_sec,
                      ".", info.st_mtim.tv_nsec, ";");
}

static absl::StatusOr<fs::path> prepareFolder() {
  constexpr size_t roomForName = 32;
  const char *runtime = std::getenv("XDG_RUNTIME_DIR");
  // After `su`, the variable still names the other user's folder.
  bool useRuntime =
      runtime && *runtime == '/' && access(runtime, W_OK) == 0 &&
      strlen(runtime) + roomForName < sizeof sockaddr_un().sun_path;
  fs::path folder = fs::path(useRuntime ? runtime : "/tmp") /
                    absl::StrCat("mlird-", geteuid());
  struct stat info;
  if (lstat(folder.c_str(), &info) != 0 &&
      ((mkdir(folder.c_str(), 0700) != 0 && errno != EEXIST) ||
       lstat(folder.c_str(), &info) != 0))
    return systemError("cannot make the folder '", folder.string(), "'");
  if (!S_ISDIR(info.st_mode) || info.st_uid != geteuid() || info.st_mode & 077)
    return absl::PermissionDeniedError(
        "'" + folder.string() +
        "' is not a folder that only you can use; remove it, or set "
        "XDG_RUNTIME_DIR");
  return folder;
}

absl::StatusOr<PrivateServer> PrivateServer::locate(std::string program) {
  PrivateServer server;
  server.program = program.empty() ? findServerProgram() : fs::path(program);
  server.installation = abbreviate(server.program);
  const char *worker = std::getenv("MLIRD_SERVER_WORKER");
  std::string build = abbreviate(
      stamp(server.program) +
      stamp(worker && *worker ? worker
                              : server.program.parent_path() / "mlird-worker"));
  absl::StatusOr<fs::path> folder = prepareFolder();
  if (!folder.ok())
    return absl::UnavailableError(folder.status().message());
  server.socket = *folder / (server.installation + "-" + build + ".sock");
  return server;
}

fs::path PrivateServer::getSibling(const char *extension) const {
  return socket.parent_path() / (installation + extension);
}

absl::StatusOr<FileDescriptor> PrivateServer::lock() const {
  MLIRD_ASSIGN_OR_RETURN(FileDescriptor file,
                         openFile(getSibling(".lock"), O_RDWR | O_CREAT));
  if (TEMP_FAILURE_RETRY(flock(file.get(), LOCK_EX)) != 0)
    return systemError("cannot lock the private server's folder");
  return file;
}

std::vector<pid_t> PrivateServer::terminateAll() const {
  std::vector<pid_t> servers;
  std::error_code error;
  for (fs::directory_iterator entry(socket.parent_path(), error), end;
       entry != end; entry.increment(error)) {
    if (!entry->path().filename().string().starts_with(installation + "-"))
      continue;
    std::optional<pid_t> server = findListener(entry->path());
    if (!server)
      unlink(entry->path().c_str());
    else if (*server > 0 && kill(*server, SIGTERM) == 0)
      servers.push_back(*server);
  }
  return servers;
}

absl::Status PrivateServer::start() const {
  if (access(program.c_str(), F_OK) != 0 && errno == ENOENT)
    return absl::NotFoundError(
        "'" + program.string() +
        "' is not installed; install mlird-server, or name a running server "
        "with --server or MLIRD_SERVER");
  std::vector<std::string> arguments = {program, "--listen", getAddress()};
  // The server reads MLIRD_SERVER_* variables, which a flag would override.
  auto addDefault = [&](const char *variable, const std::string &flag) {
    if (!std::getenv(variable))
      arguments.push_back(flag);
  };
  addDefault("MLIRD_SERVER_IDLE_EXIT_SECONDS", "--idle-exit-seconds=600");
  addDefault("MLIRD_SERVER_LOG_LEVEL", "--log-level=warning");
  if (std::optional<fs::path> cache =
          findUserFolder("XDG_CACHE_HOME", ".cache"))
    addDefault("MLIRD_SERVER_CACHE_DIR",
               "--cache-dir=" + (*cache / "mlird").string());

  fs::path logPath = getSibling(".log");
  MLIRD_ASSIGN_OR_RETURN(
      FileDescriptor log,
      openFile(logPath, O_WRONLY | O_CREAT | O_TRUNC | O_APPEND));
  MLIRD_ASSIGN_OR_RETURN(
      pid_t server,
      spawnDetached({.arguments = arguments, .standardError = log.get()}));
  for (Stopwatch waiting; !findListener(socket);) {
    if (waiting.milliseconds() > patienceMilliseconds)
      kill(server, SIGKILL);
    if (waitpid(server, nullptr, WNOHANG) != 0)
      return absl::UnavailableError(absl::StrCat(
          "it exited: ",
          absl::StripAsciiWhitespace(readFile(logPath).value_or(""))));
    std::this_thread::sleep_for(2ms);
  }
  chmod(socket.c_str(), 0600);
  // A program that outlives the server is left with no zombie.
  std::thread([server] { waitpid(server, nullptr, 0); }).detach();
  return absl::OkStatus();
}

absl::Status PrivateServer::ensureRunning() const {
  absl::StatusOr<FileDescriptor> held = lock();
  absl::Status status = held.status();
  if (status.ok() && !findListener(socket)) {
    terminateAll();
    status = start();
  }
  if (status.ok())
    return status;
  return absl::UnavailableError("cannot start a private server: " +
                                messageOf(status));
}

absl::StatusOr<bool> PrivateServer::stop() const {
  MLIRD_ASSIGN_OR_RETURN(FileDescriptor held, lock());
  std::vector<pid_t> servers = terminateAll();
  for (pid_t server : servers) {
    FileDescriptor process(syscall(SYS_pidfd_open, server, 0));
    pollfd ended = {process.get(), POLLIN, 0};
    if (process && poll(&ended, 1, patienceMilliseconds) == 0)
      return absl::UnavailableError(absl::StrCat("the private server, process ",
                                                 server, ", did not stop"));
  }
  return !servers.empty();
}
