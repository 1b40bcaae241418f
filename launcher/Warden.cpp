//===- Warden.cpp - Keeps a confined worker to its limits -----------------===//

#include "launcher/Warden.h"

#include "proto/CrashPage.h"
#include "support/Bytes.h"
#include "support/Stopwatch.h"
#include "support/Text.h"

#include "absl/strings/ascii.h"

#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace mlird;
using namespace mlird::launcher;
using namespace std::chrono_literals;
using absl::InvalidArgumentError;

/// How often memory and CPU time are inspected.
static constexpr auto tick = 50ms;
static constexpr auto startPatience = 10s, forkPatience = 8s;

/// The CPU time of the worker for one fork, and of a job until its request.
static constexpr auto cpuPerFork = 50ms, cpuWhileIdle = 1000ms;

/// What a process holds beside its heap and its stack, such as page tables.
static uint64_t addOverhead(uint64_t bytes) {
  return bytes + bytes / 64 + (32 << 20);
}

//===----------------------------------------------------------------------===//
// Messages
//===----------------------------------------------------------------------===//

absl::Status Warden::acceptHello(wire::Hello &hello) {
  if (hello.protocol() != wire::PROTOCOL_VERSION || !hello.knows_launcher())
    return InvalidArgumentError("it speaks another protocol than this server; "
                                "build it against mlird " MLIRD_VERSION
                                " as the server has it");
  if (hello.SpaceUsedLong() > scratchBytes)
    return InvalidArgumentError("its list of passes is too large");
  // Or each job could fill them, and leave its memory behind.
  scratchFiles.push_back(std::move(worker.log));
  for (const FileDescriptor &file : std::exchange(scratchFiles, {}))
    if (fcntl(file.get(), F_ADD_SEALS, F_SEAL_GROW | F_SEAL_FUTURE_WRITE) != 0)
      return systemError("cannot seal a memory file");
  hasStarted = true;
  ticksWaited = 0;
  cpuAllowance = worker.process.getCpuTime() + startPatience;
  hello.clear_fault();
  return server.send(hello);
}

absl::Status Warden::hearWorker() {
  wire::Hello hello;
  wire::JobExit exit;
  absl::StatusOr<bool> heard = hasStarted
                                   ? worker.channel.tryReceive(exit, 0ms)
                                   : worker.channel.tryReceive(hello, 0ms);
  if (absl::IsUnavailable(heard.status()))
    return explainEnd();
  if (!heard.ok())
    return InvalidArgumentError("it speaks another protocol than this server; "
                                "build it with mlird_add_worker");
  if (!*heard)
    return absl::OkStatus();
  if (!hasStarted)
    return acceptHello(hello);
  for (Job &job : jobs)
    if (job.process.getPid() == exit.pid() && job.process.isGone() &&
        !std::exchange(job.hasExited, true)) {
      wire::JobExit checked;
      checked.set_wait_status(exit.wait_status());
      std::exchange(job.lifeline, {}).send(checked).IgnoreError();
    }
  return absl::OkStatus();
}

void Warden::takeOrder(Order order) {
  // With fewer, the server only checks that this process is not frozen.
  if (order.descriptors.size() != wire::ForkDescriptor_ARRAYSIZE)
    return;
  orders.push_back(std::move(order));
  cpuAllowance += cpuPerFork;
  wire::Fork request;
  request.set_through_launcher(true);
  // If the worker does not get it, waiting for the job finds that out.
  worker.channel.send(request).IgnoreError();
}

absl::Status Warden::explainEnd() {
  constexpr size_t maxQuoteSize = 400;
  // A process closes its descriptors a moment before it can be waited for.
  int status = 0;
  for (int tries = 0; waitpid(worker.process.getPid(), &status, WNOHANG) == 0;
       usleep(1000))
    if (++tries > 2000)
      return InvalidArgumentError("it closed its channel to the server; call "
                                  "mlird::workerMain from its main");
  std::string said;
  if (worker.log && lseek(worker.log.get(), 0, SEEK_SET) == 0)
    said = readAll(worker.log.get(), maxQuoteSize).value_or("");
  said = toPrintableLine(std::string(absl::StripAsciiWhitespace(said)));
  if (WIFEXITED(status) && WEXITSTATUS(status) == launchFailedStatus)
    return absl::UnavailableError(said);
  if (WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL)
    return absl::UnavailableError("it was killed");

  const char *signal =
      WIFSIGNALED(status) ? sigabbrev_np(WTERMSIG(status)) : "";
  std::string end =
      WIFSIGNALED(status)
          ? absl::StrCat("it crashed with SIG", signal ? signal : "RT")
          : absl::StrCat("it exited with status ", WEXITSTATUS(status));
  if (hasStarted)
    return InvalidArgumentError(end + " between jobs");
  return InvalidArgumentError(absl::StrCat(
      end, " at its start", said.empty() ? "" : ", saying '" + said + "'",
      "; it must be built against this server's release of mlird, and its main "
      "must reach mlird::workerMain with no file, thread or "
      "network, and under ",
      formatSize(idleMemoryBytes), " of memory"));
}

//===----------------------------------------------------------------------===//
// System calls
//===----------------------------------------------------------------------===//

const Warden::Job *Warden::findJob(pid_t thread) const {
  for (const Job &job : jobs)
    if (job.process.hasThread(thread))
      return &job;
  return nullptr;
}

void Warden::allowWaitingFork() {
  if (waitingFork && !hasForked)
    hasForked = worker.gate.allow(*std::exchange(waitingFork, std::nullopt));
}

void Warden::decideClone(const Gate::Call &call) {
  // The flags with which the C library forks, and starts a thread.
  constexpr uint64_t toFork =
      CLONE_CHILD_CLEARTID | CLONE_CHILD_SETTID | SIGCHLD;
  constexpr uint64_t toStartThread =
      CLONE_VM | CLONE_FS | CLONE_FILES | CLONE_SIGHAND | CLONE_THREAD |
      CLONE_SYSVSEM | CLONE_SETTLS | CLONE_PARENT_SETTID | CLONE_CHILD_CLEARTID;
  uint64_t flags = call.data.args[0];
  if (pid_t(call.pid) == worker.process.getPid() && flags == toFork &&
      orders.size() > hasForked) {
    waitingFork = call;
    return allowWaitingFork();
  }
  const Job *job = flags == toStartThread ? findJob(call.pid) : nullptr;
  std::optional<Process::Usage> usage =
      job ? job->process.measure() : std::nullopt;
  if (usage && usage->threads < maxThreads)
    worker.gate.allow(call);
  else
    worker.gate.refuse(call, job ? EAGAIN : EPERM);
}

absl::Status Warden::lendScratchFile(const Gate::Call &call) {
  MLIRD_ASSIGN_OR_RETURN(FileDescriptor file, createMemoryFile("scratch"));
  if (!worker.gate.answerWith(call, file.get()))
    worker.gate.refuse(call, EMFILE);
  scratchFiles.push_back(std::move(file));
  return absl::OkStatus();
}

absl::Status Warden::admitJob(const Gate::Call &call) {
  absl::StatusOr<Process> process = Process::open(call.pid);
  if (!worker.gate.isWaiting(call))
    return absl::OkStatus();
  MLIRD_RETURN_IF_ERROR(process.status());
  Order order = std::move(orders.front());
  orders.pop_front();
  ticksWaited = 0;
  const wire::Fork &limits = order.limits;
  MLIRD_RETURN_IF_ERROR(process->limit(RLIMIT_AS, RLIM_INFINITY));
  MLIRD_RETURN_IF_ERROR(process->limit(RLIMIT_DATA, limits.max_memory_bytes()));
  MLIRD_RETURN_IF_ERROR(
      process->limit(RLIMIT_FSIZE, limits.max_output_bytes()));

  std::vector<int> given;
  given.reserve(order.descriptors.size());
  for (const FileDescriptor &descriptor : order.descriptors)
    given.push_back(descriptor.get());
  // The lifeline stays here, and the job closes whatever has its place.
  given[wire::FORK_LIFELINE] = given[wire::FORK_CRASH_PAGE];
  MLIRD_ASSIGN_OR_RETURN(auto ends, Channel::createPair());
  MLIRD_RETURN_IF_ERROR(ends.first.send(limits, given));
  if (!worker.gate.answerWith(call, ends.second.descriptor()))
    process->kill();
  jobs.push_back({*std::move(process),
                  limits.max_memory_bytes() + limits.max_stack_bytes(),
                  Channel(std::move(order.descriptors[wire::FORK_LIFELINE])),
                  std::move(order.descriptors[wire::FORK_CRASH_PAGE])});
  hasForked = false;
  allowWaitingFork();
  return absl::OkStatus();
}

absl::Status Warden::decide(const Gate::Call &call) {
  constexpr size_t maxScratchFiles = 4;
  bool isAllowed = false;
  switch (call.data.nr) {
  case SYS_clone:
    decideClone(call);
    return absl::OkStatus();
  case SYS_execveat:
    isAllowed = !std::exchange(hasExecuted, true);
    break;
  case SYS_memfd_create:
    if (!hasStarted && scratchFiles.size() < maxScratchFiles)
      return lendScratchFile(call);
    break;
  case SYS_socket:
    // Only a process that has been forked for an order is still unknown.
    if (hasForked && pid_t(call.pid) != worker.process.getPid() &&
        !findJob(call.pid))
      return admitJob(call);
    break;
  case SYS_tgkill:
    // A process may signal itself, as abort does.
    isAllowed = tgkill(call.data.args[0], call.pid, 0) == 0;
    break;
  default:
    // These take a path. The worker outlives its jobs, and could keep a file.
    isAllowed = findJob(call.pid);
  }
  if (isAllowed)
    worker.gate.allow(call);
  else
    worker.gate.refuse(call, EPERM);
  return absl::OkStatus();
}

//===----------------------------------------------------------------------===//
// Inspections
//===----------------------------------------------------------------------===//

absl::Status Warden::inspectWorker() {
  constexpr size_t maxZombies = 256;
  ticksWaited = hasStarted && orders.empty() ? 0 : ticksWaited + 1;
  if (!hasStarted && ticksWaited * tick > startPatience)
    return InvalidArgumentError(absl::StrCat(
        "it hangs at its start: its main did not reach mlird::workerMain in ",
        startPatience.count(), " s"));
  if (hasStarted && ticksWaited * tick > forkPatience)
    return absl::UnavailableError("it is frozen and starts no job");
  if (hasStarted && worker.process.getCpuTime() > cpuAllowance)
    return InvalidArgumentError("it keeps computing between jobs");
  std::optional<Process::Usage> usage = worker.process.measure();
  if (usage && usage->memoryBytes > addOverhead(idleMemoryBytes))
    return InvalidArgumentError("it holds more than " +
                                formatSize(idleMemoryBytes) +
                                " of memory outside its jobs");
  auto isOver = [](const Job &job) { return job.lifeline.descriptor() < 0; };
  std::erase_if(jobs,
                [&](Job &job) { return isOver(job) && job.process.isGone(); });
  if (size_t(std::ranges::count_if(jobs, isOver)) > maxZombies)
    return InvalidArgumentError(
        "it does not wait for its jobs that have ended");
  return absl::OkStatus();
}

/// RLIMIT_DATA stops an honest job. Memory that is filled and then made
/// read-only escapes it, and a job that only waits for its request has no turn
/// yet.
void Warden::inspect(Job &job) {
  int announced = 0;
  ioctl(job.lifeline.descriptor(), FIONREAD, &announced);
  std::optional<Process::Usage> usage = job.process.measure();
  uint64_t allowed = announced ? job.maxMemoryBytes : idleMemoryBytes;
  bool isTooLarge = usage && usage->memoryBytes > addOverhead(allowed);
  if (isTooLarge) {
    auto cause = CrashPage::Cause::OutOfMemory;
    pwrite(job.crashPage.get(), &cause, sizeof cause,
           offsetof(CrashPage, cause));
  }
  // Without its main thread it cannot be measured. Mostly, it is ending anyway.
  if (!usage || isTooLarge ||
      (!announced && job.process.getCpuTime() > cpuWhileIdle))
    job.process.kill();
}

absl::Status Warden::run() {
  worker.channel.limitSending(1s);
  for (Stopwatch sinceInspection;;) {
    std::vector<pollfd> watched = {{server.descriptor(), POLLIN, 0},
                                   {worker.channel.descriptor(), POLLIN, 0},
                                   {worker.gate.descriptor(), POLLIN, 0}};
    for (const Job &job : jobs)
      watched.push_back({job.lifeline.descriptor(), POLLRDHUP, 0});
    if (TEMP_FAILURE_RETRY(poll(watched.data(), watched.size(), tick.count())) <
        0)
      return systemError("cannot wait for the server");

    for (size_t position = 3; Job &job : jobs)
      if (watched[position++].revents) {
        job.process.kill();
        job.lifeline = {};
        job.crashPage = {};
      }
    if (watched[0].revents) {
      Order order;
      if (!server.receive(order.limits, &order.descriptors).ok())
        return absl::OkStatus();
      takeOrder(std::move(order));
    }
    if (watched[1].revents)
      MLIRD_RETURN_IF_ERROR(hearWorker());
    if (watched[2].revents & POLLIN)
      if (std::optional<Gate::Call> call = worker.gate.receive())
        MLIRD_RETURN_IF_ERROR(decide(*call));
    if (sinceInspection.milliseconds() >= tick.count()) {
      sinceInspection.lap();
      MLIRD_RETURN_IF_ERROR(inspectWorker());
      for (Job &job : jobs)
        if (job.lifeline.descriptor() >= 0)
          inspect(job);
    }
  }
}
