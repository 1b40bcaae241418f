//===- WorkerProcess.cpp - One running worker -----------------------------===//

#include "server/workers/WorkerProcess.h"

#include "proto/Spawn.h"

#include <csignal>
#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace mlird;
using namespace mlird::server;
using namespace std::chrono_literals;

absl::StatusOr<std::shared_ptr<WorkerProcess>>
WorkerProcess::start(const std::string &program) {
  auto worker = std::make_shared<WorkerProcess>();
  {
    MLIRD_ASSIGN_OR_RETURN(auto ends, Channel::createPair());
    // A team's worker may need this one to find its libraries.
    std::vector<std::string> environment;
    if (const char *path = std::getenv("LD_LIBRARY_PATH"))
      environment.push_back(absl::StrCat("LD_LIBRARY_PATH=", path));
    MLIRD_ASSIGN_OR_RETURN(
        worker->pid, spawnDetached({.arguments = {program},
                                    .environment = environment,
                                    .standardError = STDERR_FILENO,
                                    .channel = ends.second.descriptor()}));
    worker->channel = std::move(ends.first);
  }
  if (absl::Status status = worker->shakeHands(); !status.ok())
    return absl::UnavailableError(absl::StrCat(
        "the worker '", program, "' did not start: ", status.message()));
  return worker;
}

absl::Status WorkerProcess::shakeHands() {
  MLIRD_ASSIGN_OR_RETURN(bool answered, channel.tryReceive(hello, 30s));
  if (!answered)
    return absl::UnavailableError("it does not answer");
  if (hello.protocol() != wire::PROTOCOL_VERSION)
    return absl::UnavailableError(absl::StrCat(
        "it speaks protocol ", hello.protocol(), " and this server speaks ",
        wire::PROTOCOL_VERSION, "; rebuild it against this version of mlird"));
  // Without it, stack traces lack names and nothing else is lost.
  executable = openFile(absl::StrCat("/proc/", pid, "/exe"), O_RDONLY)
                   .value_or(FileDescriptor());
  return absl::OkStatus();
}

WorkerProcess::~WorkerProcess() {
  if (pid == 0)
    return;
  kill(pid, SIGKILL);
  TEMP_FAILURE_RETRY(waitpid(pid, nullptr, 0));
}

absl::Status WorkerProcess::fork(const wire::Fork &limits,
                                 std::span<const int> descriptors) {
  std::lock_guard lock(sendMutex);
  return channel.send(limits, descriptors);
}

void WorkerProcess::waitForEnd() const {
  pollfd hangUp = {channel.descriptor(), POLLRDHUP, 0};
  TEMP_FAILURE_RETRY(poll(&hangUp, 1, -1));
}

void WorkerProcess::disconnect() { shutdown(channel.descriptor(), SHUT_RDWR); }
