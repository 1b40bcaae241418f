//===- ForkServer.cpp - One process for each job --------------------------===//

#include "worker/process/ForkServer.h"

#include "worker/process/Instrumentation.h"

#include <csignal>
#include <map>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>
#include <utility>

using namespace mlird;

namespace {
class ForkServer {
public:
  explicit ForkServer(Channel server) : server(std::move(server)) {}

  absl::StatusOr<std::optional<ForkedJob>> run();

private:
  /// Gives true in the new process.
  bool forkJob(ForkedJob &job);
  void reapJobs();

  Channel server;
  FileDescriptor childSignals;
  /// The jobs that are alive and wanted.
  std::map<pid_t, Channel> lifelines;
  /// Whether `server` is mlird-launcher, which keeps the lifelines itself.
  bool hasLauncher = false;
  bool hasWrittenCoverage = false;
};
} // namespace

/// The launcher intercepts this call, and answers with a socket of its own.
static bool receiveFromLauncher(ForkedJob &job) {
  Channel launcher{FileDescriptor(socket(AF_UNIX, SOCK_STREAM, 0))};
  return launcher.receive(job.limits, &job.descriptors).ok() &&
         job.descriptors.size() == wire::ForkDescriptor_ARRAYSIZE;
}

bool ForkServer::forkJob(ForkedJob &job) {
  // What ran at the start, such as `main`, counts once. The worker is killed in
  // the end, so it cannot wait until then.
  if (job.limits.unconfined() && !std::exchange(hasWrittenCoverage, true))
    writeCoverage();
  pid_t worker = getpid();
  pid_t child = fork();
  if (child == 0) {
    // The worker may have died before this call.
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != worker ||
        (hasLauncher && !receiveFromLauncher(job)))
      _exit(EXIT_FAILURE);
    job.descriptors[wire::FORK_LIFELINE] = FileDescriptor();
    if (job.limits.unconfined())
      resetCoverage();
    return true;
  }
  // If the fork failed, the server sees the lifeline close.
  if (child > 0 && !hasLauncher)
    lifelines.emplace(child, std::move(job.descriptors[wire::FORK_LIFELINE]));
  return false;
}

void ForkServer::reapJobs() {
  signalfd_siginfo ignored;
  if (read(childSignals.get(), &ignored, sizeof ignored) < 0)
    return;
  int status;
  for (pid_t child; (child = waitpid(-1, &status, WNOHANG)) > 0;) {
    wire::JobExit exit;
    exit.set_wait_status(status);
    exit.set_pid(child);
    if (hasLauncher)
      server.send(exit).IgnoreError();
    else if (auto entry = lifelines.extract(child))
      entry.mapped().send(exit).IgnoreError();
  }
}

absl::StatusOr<std::optional<ForkedJob>> ForkServer::run() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGCHLD);
  sigprocmask(SIG_BLOCK, &signals, nullptr);
  childSignals = FileDescriptor(signalfd(-1, &signals, SFD_CLOEXEC));
  if (!childSignals)
    return systemError("cannot watch for the end of jobs");

  for (;;) {
    std::vector<pollfd> watched = {{server.descriptor(), POLLIN, 0},
                                   {childSignals.get(), POLLIN, 0}};
    for (const auto &[child, lifeline] : lifelines)
      watched.push_back({lifeline.descriptor(), POLLIN, 0});
    if (TEMP_FAILURE_RETRY(poll(watched.data(), watched.size(), -1)) < 0)
      return systemError("cannot wait for the server");

    // A child's id cannot be reused until it is reaped, so the kill is safe.
    size_t position = 2;
    std::erase_if(lifelines, [&](const auto &entry) {
      return watched[position++].revents && kill(entry.first, SIGKILL) == 0;
    });
    if (watched[0].revents) {
      ForkedJob job;
      if (!server.receive(job.limits, &job.descriptors).ok())
        return std::nullopt;
      hasLauncher = job.limits.through_launcher();
      if ((hasLauncher ||
           job.descriptors.size() == wire::ForkDescriptor_ARRAYSIZE) &&
          forkJob(job))
        return job;
    }
    if (watched[1].revents)
      reapJobs();
  }
}

absl::StatusOr<std::optional<ForkedJob>> mlird::forkJobs(Channel server) {
  return ForkServer(std::move(server)).run();
}
