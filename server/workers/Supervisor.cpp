//===- Supervisor.cpp - Keeps a worker and spare jobs ready ---------------===//

#include "server/workers/Supervisor.h"

#include <spdlog/spdlog.h>

using namespace mlird;
using namespace mlird::server;
using namespace std::chrono_literals;

absl::StatusOr<std::unique_ptr<Supervisor>>
Supervisor::start(SupervisorOptions options) {
  JobFolder::removeAbandoned(options.workDir);
  MLIRD_ASSIGN_OR_RETURN(auto worker, WorkerProcess::start(options.program));
  auto supervisor = std::make_unique<Supervisor>(std::move(options));
  supervisor->setWorker(std::move(worker));
  MLIRD_RETURN_IF_ERROR(supervisor->addSpareJob());
  supervisor->thread = std::jthread(&Supervisor::supervise, supervisor.get());
  return supervisor;
}

Supervisor::~Supervisor() {
  std::lock_guard lock(mutex);
  stopping = true;
  if (worker)
    worker->disconnect();
  changed.notify_all();
}

void Supervisor::setWorker(std::shared_ptr<WorkerProcess> next) {
  std::lock_guard lock(mutex);
  spares.clear();
  worker = std::move(next);
  if (worker && stopping)
    worker->disconnect();
  if (listener)
    listener(worker != nullptr);
  changed.notify_all();
}

void Supervisor::supervise() {
  auto pause = 0ms;
  for (;;) {
    if (std::shared_ptr<const WorkerProcess> current = getWorker()) {
      auto started = std::chrono::steady_clock::now();
      current->waitForEnd();
      setWorker(nullptr);
      if (std::chrono::steady_clock::now() - started > 1s)
        pause = 0ms;
    }
    {
      std::unique_lock lock(mutex);
      if (changed.wait_for(lock, pause, [&] { return stopping; }))
        return;
    }
    // A worker that keeps dying must not use up the machine.
    pause = std::clamp<std::chrono::milliseconds>(2 * pause, 20ms, 2s);
    spdlog::warn("the worker has died; starting another");
    if (auto next = WorkerProcess::start(options.program); next.ok())
      setWorker(*std::move(next));
    else
      spdlog::error("{}", messageOf(next.status()));
  }
}

std::shared_ptr<const WorkerProcess> Supervisor::getWorker() const {
  std::lock_guard lock(mutex);
  return worker;
}

absl::StatusOr<std::shared_ptr<WorkerProcess>> Supervisor::awaitWorker() const {
  std::unique_lock lock(mutex);
  if (!changed.wait_for(lock, 3s, [&] { return worker != nullptr; }))
    return absl::UnavailableError("the server has no worker; see its log");
  return worker;
}

void Supervisor::setListener(std::function<void(bool)> next) {
  std::lock_guard lock(mutex);
  listener = std::move(next);
  if (listener)
    listener(worker != nullptr);
}

absl::Status Supervisor::addSpareJob() {
  std::unique_lock lock(mutex);
  std::shared_ptr<WorkerProcess> current = worker;
  if (!current || spares.size() >= options.spareJobs)
    return absl::OkStatus();
  lock.unlock();
  MLIRD_ASSIGN_OR_RETURN(
      auto job, JobProcess::fork(current, options.limits, options.workDir));
  lock.lock();
  if (current == worker)
    spares.push_back(std::move(job));
  return absl::OkStatus();
}

bool Supervisor::canStartJobs() {
  if (std::lock_guard lock(mutex); !spares.empty())
    return true;
  return addSpareJob().ok();
}

absl::StatusOr<std::unique_ptr<JobProcess>> Supervisor::takeJob() {
  if (std::lock_guard lock(mutex); !spares.empty()) {
    std::unique_ptr<JobProcess> job = std::move(spares.front());
    spares.pop_front();
    return job;
  }
  MLIRD_ASSIGN_OR_RETURN(auto current, awaitWorker());
  return JobProcess::fork(current, options.limits, options.workDir);
}

absl::StatusOr<Reply> Supervisor::runOnce(const Request &request,
                                          unsigned threads,
                                          const CancelCheck &isCancelled) {
  MLIRD_ASSIGN_OR_RETURN(std::unique_ptr<JobProcess> job, takeJob());
  MLIRD_RETURN_IF_ERROR(job->start(request, threads));
  // The next fork happens while this job runs. If it fails, so will takeJob.
  addSpareJob().IgnoreError();
  return job->wait(isCancelled);
}

absl::StatusOr<Reply> Supervisor::run(const Request &request, unsigned threads,
                                      const CancelCheck &isCancelled) {
  // Steps cannot be taken back, so for a trace it is the client that retries.
  const int maxAttempts = request.sendStep ? 1 : 3;
  for (int attempt = 1;; ++attempt) {
    absl::StatusOr<Reply> reply = runOnce(request, threads, isCancelled);
    if (!absl::IsUnavailable(reply.status()) || attempt == maxAttempts ||
        isCancelled())
      return reply;
    // Gives the supervising thread time to notice.
    std::this_thread::sleep_for(attempt * 20ms);
  }
}
