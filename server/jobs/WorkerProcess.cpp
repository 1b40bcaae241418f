//===- WorkerProcess.cpp - One running worker -----------------------------===//

#include "server/jobs/WorkerProcess.h"

#include "support/Spawn.h"

#include "absl/strings/match.h"
#include "absl/strings/str_split.h"

#include <csignal>
#include <fcntl.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace mlird;
using namespace mlird::server;
using namespace std::chrono_literals;

absl::StatusOr<std::shared_ptr<WorkerProcess>>
WorkerProcess::start(const std::string &program) {
  auto worker = std::make_shared<WorkerProcess>();
  // Before the start, so that a build that ends in between is not missed.
  worker->files = {program};
  worker->stampAtStart = worker->stampFiles();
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
    worker->channel.limitSending(patience);
  }
  if (absl::Status status = worker->shakeHands(); !status.ok())
    return absl::UnavailableError(absl::StrCat(
        "the worker '", program, "' did not start: ", status.message()));
  worker->findLibraries();
  return worker;
}

void WorkerProcess::findLibraries() {
  std::string mappings =
      readFile(absl::StrCat("/proc/", pid, "/maps")).value_or("");
  // A line of code is like "7f00-7f01 r-xp 00026000 fe:00 1234   /lib/libc.so".
  for (absl::string_view line : absl::StrSplit(mappings, '\n')) {
    size_t path = line.find('/');
    if (path == line.npos || !absl::StrContains(line.substr(0, path), " r-xp "))
      continue;
    files.emplace_back(line.substr(path));
    stampAtStart += getFileStamp(files.back());
  }
}

std::string WorkerProcess::stampFiles() const {
  std::string stamp;
  for (const std::string &file : files)
    stamp += getFileStamp(file);
  return stamp;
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
  kill();
  TEMP_FAILURE_RETRY(waitpid(pid, nullptr, 0));
}

absl::Status WorkerProcess::fork(const wire::Fork &limits,
                                 std::span<const int> descriptors) {
  MutexLock lock(sendMutex);
  absl::Status status = channel.send(limits, descriptors);
  // It is frozen, and half a message may be on its way.
  if (!status.ok() && errno == EAGAIN)
    kill();
  return status;
}

bool WorkerProcess::waitForEnd(std::chrono::milliseconds time,
                               int interruption) const {
  pollfd watched[] = {{channel.descriptor(), POLLRDHUP, 0},
                      {interruption, POLLIN, 0}};
  poll(watched, std::size(watched), time.count());
  return watched[0].revents != 0;
}

bool WorkerProcess::isResponsive() {
  // A worker closes the descriptors of a Fork that has too few.
  auto ends = Channel::createPair();
  if (!ends.ok())
    return true; // The server's shortage is not the worker's fault.
  int sent = ends->second.descriptor();
  if (!fork({}, {&sent, 1}).ok())
    return true; // If it has died, waitForEnd says so.
  ends->second = Channel();
  // In steps, so that time for which the whole machine stood still is left out.
  wire::JobExit nothing;
  for (auto waited = 0s; waited < patience; ++waited)
    if (!ends->first.tryReceive(nothing, 1s).ok())
      return true;
  return false;
}

void WorkerProcess::kill() const { ::kill(pid, SIGKILL); }
