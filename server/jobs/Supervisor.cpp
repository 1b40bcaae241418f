//===- Supervisor.cpp - Keeps a worker and spare jobs ready ---------------===//

#include "server/jobs/Supervisor.h"

#include "proto/Refusal.h"
#include "proto/ToolchainNames.h"

#include <spdlog/spdlog.h>

#include <sys/eventfd.h>

using namespace mlird;
using namespace mlird::server;
using namespace std::chrono_literals;

/// How often the worker is looked at when nothing else asks for that.
static constexpr auto watchPeriod = 2s;

static void announce(const WorkerProcess &worker) {
  const wire::Hello &hello = worker.getHello();
  spdlog::info("the worker has LLVM {}, build {}",
               hello.toolchain().llvm_version(), hello.toolchain().build_id());
  if (worker.isUnconfined())
    spdlog::warn("the worker was built with a sanitizer or coverage: its jobs "
                 "are not confined, and their answers are not cached");
  else if (!worker.isUploaded() && hello.sandbox().landlock_abi() == 0)
    spdlog::warn("the kernel lacks Landlock: jobs open no files, and requests "
                 "that need one are refused");
}

Supervisor::Supervisor(WorkerProgram program, SupervisorOptions options)
    : program(std::move(program)), options(std::move(options)),
      wakeUp(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)),
      thread(&Supervisor::supervise, this) {}

Supervisor::~Supervisor() {
  MutexLock lock(mutex);
  stopping = true;
  spares.clear();
  if (worker)
    worker->kill();
  changed.notify_all();
}

void Supervisor::setWorker(std::shared_ptr<WorkerProcess> next) {
  if (next)
    announce(*next);
  MutexLock lock(mutex);
  spares.clear();
  worker = std::move(next);
  starting = false;
  if (worker && stopping)
    worker->kill();
  changed.notify_all();
}

void Supervisor::giveUp(const absl::Status &reason) {
  MutexLock lock(mutex);
  failure = reason;
  starting = false;
  changed.notify_all();
}

absl::Status Supervisor::getFailure() const {
  MutexLock lock(mutex);
  return failure;
}

/// Jobs that are running keep the old worker alive, and end on it.
void Supervisor::pickUpRebuild(const WorkerProcess &current) {
  std::string build = current.stampFiles();
  absl::Status fault;
  if (build != current.getStampAtStart() && build != hangingBuild) {
    // A file that is still being copied fails at once, and is tried again.
    Stopwatch starting;
    auto next = WorkerProcess::start(program, options.site);
    fault = next.status();
    if (!next.ok() && starting.milliseconds() > 1000)
      hangingBuild = build;
    if (next.ok()) {
      spdlog::info("the worker '{}' was rebuilt; new jobs run on the new one",
                   program.path);
      setWorker(*std::move(next));
    }
  }
  MutexLock lock(mutex);
  if (!fault.ok() && std::exchange(brokenBuild, build) != build)
    spdlog::error(
        "the worker has changed on disk, but jobs stay on build {}: {}",
        current.getHello().toolchain().build_id(), messageOf(fault));
  ++comparisons;
  changed.notify_all();
}

/// An uploaded worker's job can write beside its own folder.
absl::Status Supervisor::checkFolder(const WorkerProcess &current) const {
  const std::optional<JobFolder> &folder = current.getFolder();
  if (!folder)
    return absl::OkStatus();
  if (folder->isGone())
    return absl::UnavailableError(
        "an uploaded worker's folder has been removed");
  constexpr uint64_t roomForFolders = 1 << 20;
  uint64_t perJob = options.limits.input.value + options.limits.output.value;
  if (folder->measure() <= options.spareJobs * (perJob + roomForFolders))
    return absl::OkStatus();
  return makeRefusal(
      ErrorCode::BadWorker,
      "the uploaded worker " + shortenBuildId(program.uploadSha256) +
          " cannot run: it leaves files outside its jobs' folders");
}

bool Supervisor::watch(WorkerProcess &current) {
  bool hasEnded = current.waitForEnd(watchPeriod, wakeUp.get());
  absl::Status fault =
      hasEnded ? current.readLastWords() : checkFolder(current);
  if (!fault.ok())
    spdlog::warn("{}", messageOf(fault));
  if (isRefusal(fault, ErrorCode::BadWorker))
    giveUp(fault);
  if (hasEnded || !fault.ok()) {
    current.kill();
    return false;
  }
  if (eventfd_t ignored;
      eventfd_read(wakeUp.get(), &ignored) != 0 && !current.isResponsive()) {
    spdlog::warn("the worker is frozen; ending it");
    current.kill();
    return false;
  }
  pickUpRebuild(current);
  return true;
}

void Supervisor::supervise() {
  if (!wakeUp)
    return giveUp(absl::UnavailableError("cannot make an eventfd"));
  if (auto first = WorkerProcess::start(program, options.site); first.ok())
    setWorker(*std::move(first));
  else
    return giveUp(first.status());

  auto pause = 0ms;
  for (Stopwatch sinceStart;; sinceStart.lap()) {
    while (std::shared_ptr<WorkerProcess> current = getWorker()) {
      if (watch(*current))
        continue;
      setWorker(nullptr);
      if (sinceStart.milliseconds() > 1000)
        pause = 0ms;
    }
    {
      MutexLock lock(mutex);
      if (changed.wait_for(lock, pause,
                           [&]() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex) {
                             return stopping || !failure.ok();
                           }))
        return;
    }
    // A worker that keeps dying must not use up the machine.
    pause = std::clamp<std::chrono::milliseconds>(2 * pause, 20ms, 2s);
    spdlog::warn("the worker has died; starting another");
    if (auto next = WorkerProcess::start(program, options.site); next.ok())
      setWorker(*std::move(next));
    else
      spdlog::error("{}", messageOf(next.status()));
  }
}

std::shared_ptr<WorkerProcess> Supervisor::getWorker() const {
  MutexLock lock(mutex);
  return worker;
}

std::shared_ptr<WorkerProcess>
Supervisor::getLatestWorker(std::chrono::seconds patience) {
  auto deadline = std::chrono::steady_clock::now() + patience;
  std::shared_ptr<WorkerProcess> current = getWorker();
  std::string build = current ? current->stampFiles() : "";
  if (!current || build == current->getStampAtStart())
    return current;
  MutexLock lock(mutex);
  // A comparison that is under way may have begun before the build ended.
  for (uint64_t last = comparisons + 2;
       worker == current && build != brokenBuild && comparisons < last;) {
    eventfd_write(wakeUp.get(), 1);
    if (changed.wait_until(lock, deadline) == std::cv_status::timeout)
      break;
  }
  return worker;
}

absl::StatusOr<std::shared_ptr<WorkerProcess>> Supervisor::awaitWorker() {
  if (std::shared_ptr<WorkerProcess> latest =
          getLatestWorker(/*patience=*/2min))
    return latest;
  MutexLock lock(mutex);
  // A worker that does not answer is given up, so this wait is bounded too.
  changed.wait(
      lock, [&]() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex) { return !starting; });
  if (!changed.wait_for(lock, 3s, [&]() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex) {
        return worker != nullptr || !failure.ok();
      }))
    return absl::UnavailableError("the server has no worker; see its log");
  if (!worker)
    return failure;
  return worker;
}

absl::Status Supervisor::addSpareJob() {
  MutexLock lock(mutex);
  std::shared_ptr<WorkerProcess> current = worker;
  if (!current || spares.size() >= options.spareJobs)
    return absl::OkStatus();
  lock.unlock();
  MLIRD_ASSIGN_OR_RETURN(auto job, JobProcess::fork(current, options.limits,
                                                    options.spareAllotment,
                                                    options.site));
  lock.lock();
  if (current == worker)
    spares.push_back(std::move(job));
  return absl::OkStatus();
}

bool Supervisor::canStartJobs() {
  if (doubtsDisk) {
    absl::StatusOr<JobFolder> trial =
        JobFolder::createIn(options.site.prepareWorkDir());
    if (!trial.ok() || !trial->hasRoom())
      return false;
    doubtsDisk = false;
  }
  MutexLock lock(mutex);
  std::erase_if(spares, [](const auto &spare) { return !spare->isUsable(); });
  if (!spares.empty())
    return true;
  lock.unlock();
  return addSpareJob().ok();
}

absl::StatusOr<std::unique_ptr<JobProcess>>
Supervisor::takeJob(Allotment allotment) {
  MLIRD_ASSIGN_OR_RETURN(auto current, awaitWorker());
  MutexLock lock(mutex);
  while (allotment == options.spareAllotment && !spares.empty()) {
    std::unique_ptr<JobProcess> job = std::move(spares.front());
    spares.pop_front();
    if (job->isUsable())
      return job;
  }
  lock.unlock();
  return JobProcess::fork(current, options.limits, allotment, options.site);
}

absl::StatusOr<Reply> Supervisor::runOnce(const Request &request,
                                          const RunTerms &terms,
                                          const CancelCheck &isCancelled) {
  MLIRD_ASSIGN_OR_RETURN(std::unique_ptr<JobProcess> job,
                         takeJob(terms.allotment));
  MLIRD_RETURN_IF_ERROR(job->start(request, terms));
  // The next fork happens while this job runs. If it fails, so will takeJob.
  addSpareJob().IgnoreError();
  absl::StatusOr<Reply> reply = job->wait(isCancelled);
  if (job->wasFrozen()) {
    spdlog::warn("a spare job is frozen; ending it and the others");
    MutexLock lock(mutex);
    spares.clear();
  }
  return reply;
}

absl::StatusOr<Reply> Supervisor::run(const Request &request,
                                      const RunTerms &terms,
                                      const CancelCheck &isCancelled) {
  // The next worker may be another build, whose steps would not continue a
  // trace. So for a trace it is the client that retries.
  const int maxAttempts = request.sendStep ? 1 : 3;
  for (int attempt = 1;; ++attempt) {
    absl::StatusOr<Reply> reply = runOnce(request, terms, isCancelled);
    if (absl::IsInternal(reply.status()))
      doubtsDisk = true;
    if (!absl::IsUnavailable(reply.status()) || attempt == maxAttempts ||
        isCancelled())
      return reply;
    // Gives the supervising thread time to notice.
    std::this_thread::sleep_for(attempt * 20ms);
  }
}
