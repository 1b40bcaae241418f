//===- WorkerProcess.cpp - One running worker -----------------------------===//

#include "server/jobs/WorkerProcess.h"

#include "proto/Refusal.h"
#include "proto/ToolchainNames.h"
#include "server/jobs/Launcher.h"
#include "server/jobs/WorkerEnvironment.h"
#include "support/BlockDigest.h"
#include "support/Spawn.h"
#include "support/Symbols.h"
#include "support/Text.h"

#include "absl/strings/match.h"
#include "absl/strings/str_split.h"

#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace mlird;
using namespace mlird::server;
using namespace std::chrono_literals;

const std::filesystem::path &WorkerSite::prepareWorkDir() const {
  std::error_code ignored;
  if (remakesWorkDir)
    std::filesystem::create_directories(workDir, ignored);
  return workDir;
}

absl::Status WorkerProcess::spawn(const WorkerSite &site) {
  MLIRD_ASSIGN_OR_RETURN(auto ends, Channel::createPair());
  channel = std::move(ends.first);
  channel.limitSending(patience);
  Command command = {.arguments = {program.path},
                     .environment = std::vector<std::string>(),
                     .standardError = STDERR_FILENO,
                     .channel = ends.second.descriptor()};
  if (program.isUploaded()) {
    MLIRD_ASSIGN_OR_RETURN(JobFolder made,
                           JobFolder::createIn(site.prepareWorkDir()));
    folder.emplace(std::move(made));
    wire::Launch launch;
    launch.set_program(program.path);
    launch.set_folder(folder->getPath());
    launch.set_max_stack_bytes(site.maxStackBytes);
    // The job's pool, and room for a pass that starts some by itself.
    launch.set_max_threads(2 * site.cores + 16);
    MLIRD_RETURN_IF_ERROR(channel.send(launch));
    command.arguments = {getLauncherPath()};
  } else {
    command.environment =
        getWorkerEnvironment(program.path, site.freesInstrumentedWorkers);
  }
  MLIRD_ASSIGN_OR_RETURN(pid, spawnDetached(command));
  return absl::OkStatus();
}

absl::StatusOr<std::shared_ptr<WorkerProcess>>
WorkerProcess::start(const WorkerProgram &program, const WorkerSite &site,
                     std::chrono::seconds startPatience) {
  auto worker = std::make_shared<WorkerProcess>();
  worker->program = program;
  // Before the start, so that a build that ends in between is not missed.
  if (!program.isUploaded())
    worker->files = {program.path};
  worker->stampAtStart = worker->stampFiles();
  MLIRD_RETURN_IF_ERROR(worker->spawn(site));
  if (absl::Status status = worker->shakeHands(startPatience); !status.ok())
    return absl::UnavailableError(absl::StrCat(
        "the worker '", program.path, "' did not start: ", status.message()));
  if (!program.isUploaded()) {
    MLIRD_RETURN_IF_ERROR(worker->admitInstrumentation(site));
    worker->findLibraries();
    return worker;
  }

  absl::Status fault = worker->explainFault(worker->hello);
  // This machine's trouble, such as a noexec store: another may do better.
  if (absl::IsUnavailable(fault))
    return absl::FailedPreconditionError(fault.message());
  MLIRD_RETURN_IF_ERROR(fault);
  // Of what it says about itself, only the versions are passed on, as text.
  constexpr size_t maxVersionSize = 40;
  v1::Toolchain &identity = *worker->hello.mutable_toolchain();
  v1::Toolchain claimed = std::exchange(identity, {});
  identity.set_build_id(program.uploadSha256);
  identity.set_mlird_version(
      toPrintableLine(claimed.mlird_version().substr(0, maxVersionSize)));
  identity.set_llvm_version(
      toPrintableLine(claimed.llvm_version().substr(0, maxVersionSize)));
  return worker;
}

absl::Status WorkerProcess::admitInstrumentation(const WorkerSite &site) {
  unconfined = site.freesInstrumentedWorkers &&
               hello.instrumentation() != wire::INSTRUMENTATION_NONE;
  if (unconfined) {
    hello.clear_sandbox();
    hello.mutable_sandbox()->set_unconfined(true);
  } else if (hello.instrumentation() == wire::INSTRUMENTATION_SHADOW_MEMORY) {
    return absl::FailedPreconditionError(absl::StrCat(
        "the worker '", program.path,
        "' was built with a sanitizer, which cannot work in the sandbox of a "
        "shared server; build it without -fsanitize, or use it on a private "
        "server: give the client --worker or MLIRD_WORKER, and no server"));
  }
  return absl::OkStatus();
}

absl::Status WorkerProcess::explainFault(const wire::Hello &last) const {
  if (last.fault().empty())
    return absl::OkStatus();
  std::string message =
      absl::StrCat("the uploaded worker ", shortenBuildId(program.uploadSha256),
                   " cannot run: ", toPrintableLine(last.fault()));
  return last.worker_is_to_blame() ? makeRefusal(ErrorCode::BadWorker, message)
                                   : absl::UnavailableError(message);
}

absl::Status WorkerProcess::checkBuild(const std::string &buildId) const {
  if (buildId.empty() || buildId == hello.toolchain().build_id())
    return absl::OkStatus();
  return absl::UnavailableError("the worker was rebuilt while the job waited");
}

std::string WorkerProcess::getFingerprint() {
  if (isUploaded())
    return program.uploadSha256;
  MutexLock lock(fingerprintMutex);
  if (fingerprint.empty())
    fingerprint =
        hello.toolchain().build_id() +
        digestBlocks(executable.get(), fileSize(executable.get()).value_or(0))
            .value_or(stampAtStart);
  return fingerprint;
}

absl::Status WorkerProcess::readLastWords() {
  wire::Hello last;
  channel.tryReceive(last, 1s).IgnoreError();
  return explainFault(last);
}

std::vector<std::string>
WorkerProcess::nameFunctions(std::span<const uint64_t> addresses) const {
  return isUploaded() ? findFunctionsConfined(program.path, addresses)
                      : findFunctions(executable.get(), addresses);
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

std::string WorkerProcess::stampFiles() const { return getFileStamps(files); }

/// For a child that has closed its channel. Leaves it to be waited for.
static std::string describeEnd(pid_t child) {
  siginfo_t end = {};
  for (int tries = 0; tries < 100 && end.si_pid == 0; ++tries)
    if (waitid(P_PID, child, &end, WEXITED | WNOHANG | WNOWAIT) != 0 ||
        end.si_pid == 0)
      usleep(1000);
  if (end.si_pid == 0)
    return "it closed its channel to the server";
  return end.si_code == CLD_EXITED
             ? absl::StrCat("it exited with status ", end.si_status)
             : absl::StrCat("it died: ", strsignal(end.si_status));
}

absl::Status WorkerProcess::shakeHands(std::chrono::seconds startPatience) {
  absl::StatusOr<bool> answered = channel.tryReceive(hello, startPatience);
  if (absl::IsUnavailable(answered.status()))
    return absl::UnavailableError(
        describeEnd(pid) + "; check that it is a whole "
                           "build of a worker, by running it with --version");
  MLIRD_RETURN_IF_ERROR(answered.status());
  if (!*answered)
    return absl::UnavailableError("it does not answer");
  // The launcher has checked an uploaded worker's.
  if (program.isUploaded())
    return absl::OkStatus();
  if (hello.protocol() != wire::PROTOCOL_VERSION)
    return absl::UnavailableError(absl::StrCat(
        "it speaks protocol ", hello.protocol(), " and this server speaks ",
        wire::PROTOCOL_VERSION, "; rebuild it against this version of mlird"));
  // Without it, stack traces lack names, and no other server shares its cache.
  executable = openFile(absl::StrCat("/proc/", pid, "/exe"), O_RDONLY)
                   .value_or(FileDescriptor());
  return absl::OkStatus();
}

WorkerProcess::~WorkerProcess() {
  if (pid == 0)
    return;
  kill();
  // As a container's first process, the server inherits the whole group.
  while (TEMP_FAILURE_RETRY(waitpid(-pid, nullptr, 0)) > 0)
    continue;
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

void WorkerProcess::kill() const { ::kill(-pid, SIGKILL); }
