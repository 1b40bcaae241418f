//===- Spawn.cpp - Starting and finding mlird's programs ------------------===//

#include "support/Spawn.h"

#include "support/FileDescriptor.h"

#include <csignal>
#include <fcntl.h>
#include <filesystem>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

using namespace mlird;

static std::vector<char *> toPointers(const std::vector<std::string> &strings) {
  std::vector<char *> pointers;
  for (const std::string &text : strings)
    pointers.push_back(const_cast<char *>(text.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

absl::StatusOr<pid_t> mlird::spawnDetached(const Command &command) {
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, command.standardError,
                                   STDERR_FILENO);
  if (command.channel)
    posix_spawn_file_actions_adddup2(&files, *command.channel,
                                     workerChannelDescriptor);
  for (int number : {STDIN_FILENO, STDOUT_FILENO})
    posix_spawn_file_actions_addopen(&files, number, "/dev/null", O_RDWR, 0);
  posix_spawn_file_actions_addclosefrom_np(
      &files, workerChannelDescriptor + command.channel.has_value());
  posix_spawn_file_actions_addchdir_np(&files, "/");

  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t signals;
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&attributes, &signals);
  sigfillset(&signals);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID |
                                            POSIX_SPAWN_SETSIGMASK |
                                            POSIX_SPAWN_SETSIGDEF);

  std::error_code ignored;
  std::string program =
      std::filesystem::absolute(command.arguments.front(), ignored);
  pid_t child;
  int error = posix_spawn(
      &child, program.c_str(), &files, &attributes,
      toPointers(command.arguments).data(),
      command.environment ? toPointers(*command.environment).data() : environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  if (error)
    return absl::ErrnoToStatus(error, "cannot start '" + program + "'");
  return child;
}

std::string mlird::getSiblingProgram(const std::string &name) {
  std::error_code ignored;
  return std::filesystem::read_symlink("/proc/self/exe", ignored)
      .replace_filename(name);
}

std::string mlird::getFileStamp(const std::string &path) {
  struct stat info = {};
  stat(path.c_str(), &info);
  // No program can set this time, unlike that of the last write.
  return absl::StrCat(info.st_ino, " ", info.st_size, " ", info.st_mode, " ",
                      info.st_ctim.tv_sec, ".", info.st_ctim.tv_nsec, ";");
}

std::string mlird::getFileStamps(const std::vector<std::string> &paths) {
  std::string stamp;
  for (const std::string &path : paths)
    stamp += getFileStamp(path);
  return stamp;
}

static FileDescriptor connectTo(const std::string &path) {
  FileDescriptor probe(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
  sockaddr_un address = {.sun_family = AF_UNIX};
  path.copy(address.sun_path, sizeof address.sun_path - 1);
  if (connect(probe.get(), reinterpret_cast<sockaddr *>(&address),
              sizeof address) != 0)
    return {};
  return probe;
}

std::optional<pid_t> mlird::findListener(const std::string &path) {
  FileDescriptor probe = connectTo(path);
  ucred peer;
  socklen_t size = sizeof peer;
  if (getsockopt(probe.get(), SOL_SOCKET, SO_PEERCRED, &peer, &size) != 0)
    return std::nullopt;
  return peer.pid;
}

bool mlird::isListenerAwake(const std::string &path, int patienceMilliseconds) {
  FileDescriptor probe = connectTo(path);
  pollfd greeting = {probe.get(), POLLIN, 0};
  return probe &&
         TEMP_FAILURE_RETRY(poll(&greeting, 1, patienceMilliseconds)) > 0;
}
