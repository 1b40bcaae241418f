//===- PrivateServer.cpp - A server of the user's own ---------------------===//

#include "client/lib/PrivateServer.h"

#include "support/Spawn.h"
#include "support/Stopwatch.h"

#include "absl/strings/escaping.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"

#include <csignal>
#include <fcntl.h>
#include <future>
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

/// How long a server that has failed a call, or ignored SIGTERM, gets to show
/// that it is not frozen.
static constexpr int greetingMilliseconds = 3'000;

/// Short, because the path of a socket has little room.
static std::string abbreviate(const std::string &text) {
  size_t hash = std::hash<std::string>()(text);
  return absl::WebSafeBase64Escape(
             {reinterpret_cast<char *>(&hash), sizeof hash})
      .substr(0, 5);
}

/// Gives false if the process is still there after that time.
static bool awaitEnd(pid_t server, int milliseconds) {
  FileDescriptor process(syscall(SYS_pidfd_open, server, 0));
  pollfd ended = {process.get(), POLLIN, 0};
  return !process || poll(&ended, 1, milliseconds) != 0;
}

static void askToStop(pid_t server) {
  kill(server, SIGTERM);
  kill(server, SIGCONT);
}

static bool canRun(const fs::path &program) {
  return program.is_absolute() && access(program.c_str(), X_OK) == 0;
}

/// Gives the programs of that name on PATH, with links followed.
static std::vector<fs::path> findOnPath(const char *name) {
  std::vector<fs::path> programs;
  const char *searchPath = std::getenv("PATH");
  for (absl::string_view folder :
       absl::StrSplit(searchPath ? searchPath : "", ':')) {
    fs::path candidate = fs::path(std::string(folder)) / name;
    std::error_code ignored;
    if (canRun(candidate))
      programs.push_back(fs::canonical(candidate, ignored));
  }
  return programs;
}

static fs::path findServerProgram() {
  constexpr char name[] = "mlird-server";
  fs::path sibling = getSiblingProgram(name);
  if (canRun(sibling))
    return sibling;
  if (std::vector<fs::path> servers = findOnPath(name); !servers.empty())
    return servers.front();
  // An installation may have only a link to its client on PATH.
  for (fs::path &client : findOnPath("mlird"))
    if (canRun(client.replace_filename(name)))
      return client;
  return sibling;
}

absl::StatusOr<fs::path> client::preparePrivateFolder() {
  constexpr size_t roomForName = 22;
  std::string name = absl::StrCat("mlird-", geteuid());
  const char *runtime = std::getenv("XDG_RUNTIME_DIR");
  // After `su`, the variable still names the other user's folder.
  bool useRuntime = runtime && *runtime == '/' && access(runtime, W_OK) == 0 &&
                    strlen(runtime) + name.size() + 2 + roomForName <
                        sizeof sockaddr_un().sun_path;
  fs::path folder = fs::path(useRuntime ? runtime : "/tmp") / name;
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

absl::StatusOr<PrivateServer> PrivateServer::locate(const std::string &program,
                                                    const std::string &worker) {
  PrivateServer server;
  server.program = program.empty() ? findServerProgram() : fs::path(program);
  server.installation = abbreviate(server.program);
  server.environment = ServerEnvironment::capture(worker);
  absl::StatusOr<fs::path> folder = preparePrivateFolder();
  if (!folder.ok())
    return absl::UnavailableError(folder.status().message());
  server.folder = *folder;
  server.socket = server.nameSocket(server.environment.describeSettings());
  return server;
}

fs::path PrivateServer::nameSocket(const std::string &settings) const {
  std::string variant = environment.describeBase() + "\n" + settings;
  std::string build =
      variant + getFileStamp(program) +
      environment.stampFiles(program.parent_path() / "mlird-worker");
  return folder / absl::StrCat(installation, ".", abbreviate(variant), ".",
                               abbreviate(build), ".sock");
}

absl::StatusOr<FileDescriptor> PrivateServer::lock() const {
  // It may have been removed since the client began.
  MLIRD_RETURN_IF_ERROR(preparePrivateFolder().status());
  MLIRD_ASSIGN_OR_RETURN(
      FileDescriptor file,
      openFile(folder / (installation + ".lock"), O_RDWR | O_CREAT));
  if (TEMP_FAILURE_RETRY(flock(file.get(), LOCK_EX)) != 0)
    return systemError("cannot lock the private server's folder");
  return file;
}

std::map<pid_t, fs::path>
PrivateServer::findServers(const std::string &prefix) const {
  std::map<pid_t, fs::path> servers;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; entry != end;
       entry.increment(error)) {
    const fs::path &path = entry->path();
    if (!path.filename().string().starts_with(prefix) ||
        path.extension() != ".sock")
      continue;
    std::optional<pid_t> server = findListener(path);
    if (!server)
      unlink(path.c_str());
    else if (*server > 0)
      servers.emplace(*server, path);
  }
  return servers;
}

/// Spawns from a thread that may use every core, whichever the client may. The
/// thread stays, so that a program that outlives the server has no zombie.
static absl::StatusOr<pid_t> spawnOnAllCores(const Command &command) {
  std::promise<absl::StatusOr<pid_t>> spawned;
  std::future<absl::StatusOr<pid_t>> result = spawned.get_future();
  std::thread([&command, spawned = std::move(spawned)]() mutable {
    cpu_set_t all;
    memset(&all, 0xff, sizeof all);
    sched_setaffinity(0, sizeof all, &all);
    absl::StatusOr<pid_t> server = spawnDetached(command);
    spawned.set_value(server);
    if (server.ok())
      waitpid(*server, nullptr, 0);
  }).detach();
  return result.get();
}

absl::Status PrivateServer::start() const {
  if (access(program.c_str(), F_OK) != 0 && errno == ENOENT)
    return absl::NotFoundError(
        "'" + program.string() +
        "' is not installed; install mlird-server, or name a running server "
        "with --server or MLIRD_SERVER");
  fs::path logPath = (folder / socket.stem()).replace_extension(".log");
  MLIRD_ASSIGN_OR_RETURN(
      FileDescriptor log,
      openFile(logPath, O_WRONLY | O_CREAT | O_TRUNC | O_APPEND));
  // Not the caller's TMPDIR, which lit and build tools remove when they end.
  fs::path workDir = access("/tmp", W_OK) == 0 ? "/tmp" : folder;
  MLIRD_ASSIGN_OR_RETURN(
      pid_t server,
      spawnOnAllCores({.arguments = {program, "--listen", getAddress()},
                       .environment = environment.getVariables(workDir),
                       .standardError = log.get()}));
  for (Stopwatch waiting; !findListener(socket);) {
    if (waiting.milliseconds() > patienceMilliseconds)
      kill(server, SIGKILL);
    if (kill(server, 0) != 0)
      return absl::UnavailableError(absl::StrCat(
          "it exited: ",
          absl::StrJoin(absl::StrSplit(readFile(logPath).value_or(""), '\n',
                                       absl::SkipEmpty()),
                        "; ")));
    std::this_thread::sleep_for(2ms);
  }
  chmod(socket.c_str(), 0600);
  return absl::OkStatus();
}

absl::Status PrivateServer::startUnlessAwake(bool sharesSettings) const {
  MLIRD_ASSIGN_OR_RETURN(FileDescriptor held, lock());
  if (std::optional<pid_t> server = findListener(socket)) {
    if (*server <= 0 || isListenerAwake(socket, greetingMilliseconds))
      return absl::OkStatus();
    kill(*server, SIGKILL);
    awaitEnd(*server, greetingMilliseconds);
  }

  // A client that began before the last build leaves that build's server alone.
  bool isLatest = socket == nameSocket(environment.describeSettings());
  std::string variant = socket.stem().stem().string() + ".";
  for (const auto &[server, path] : findServers(installation))
    if (isLatest && path.filename().string().starts_with(variant))
      askToStop(server);
  MLIRD_RETURN_IF_ERROR(start());
  std::error_code taken;
  if (sharesSettings)
    fs::create_symlink(socket.filename(), nameSocket(""), taken);
  return absl::OkStatus();
}

absl::Status PrivateServer::ensureRunning(bool sharesSettings) const {
  absl::Status status = startUnlessAwake(sharesSettings);
  if (status.ok())
    return status;
  return absl::UnavailableError("cannot start a private server: " +
                                messageOf(status));
}

absl::StatusOr<bool> PrivateServer::stop() const {
  MLIRD_ASSIGN_OR_RETURN(FileDescriptor held, lock());
  std::map<pid_t, fs::path> servers = findServers(installation);
  for (const auto &[server, path] : servers)
    askToStop(server);
  for (const auto &[server, path] : servers) {
    // One that answers is letting its jobs finish.
    bool hasEnded = awaitEnd(server, greetingMilliseconds) ||
                    (isListenerAwake(path, greetingMilliseconds) &&
                     awaitEnd(server, patienceMilliseconds));
    if (!hasEnded && kill(server, SIGKILL) == 0 &&
        !awaitEnd(server, patienceMilliseconds))
      return absl::UnavailableError(absl::StrCat("the private server, process ",
                                                 server, ", did not stop"));
  }
  return !servers.empty();
}
