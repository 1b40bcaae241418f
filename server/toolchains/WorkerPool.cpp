//===- WorkerPool.cpp - The workers that are kept running -----------------===//

#include "server/toolchains/WorkerPool.h"

#include "proto/Refusal.h"

using namespace mlird;
using namespace mlird::server;
using namespace std::chrono_literals;

/// For this long, calls are told why a worker is bad, and do not each wait for
/// it to fail again.
static constexpr auto badWorkerMemory = 60s;

// Ending a supervisor waits for its processes, so each function below lets go
// of the lock first: what it drops is declared before the lock.

std::shared_ptr<Supervisor> WorkerPool::acquire(const WorkerProgram &program) {
  std::shared_ptr<Supervisor> failed;
  MutexLock lock(mutex);
  Clock::time_point now = Clock::now();
  Entry &entry = entries[program.path];
  absl::Status failure =
      entry.supervisor ? entry.supervisor->getFailure() : absl::OkStatus();
  if (!failure.ok() && (!isRefusal(failure, ErrorCode::BadWorker) ||
                        now > entry.start + badWorkerMemory))
    failed = std::move(entry.supervisor);
  bool isNew = !entry.supervisor;
  if (isNew)
    entry = {std::make_shared<Supervisor>(program, supervision), now};
  entry.lastUse = now;
  std::shared_ptr<Supervisor> supervisor = entry.supervisor;
  lock.unlock();
  if (isNew)
    expire();
  return supervisor;
}

void WorkerPool::drop(const std::string &path) {
  decltype(entries)::node_type dropped;
  MutexLock lock(mutex);
  dropped = entries.extract(path);
}

void WorkerPool::expire() {
  std::vector<decltype(entries)::node_type> dropped;
  MutexLock lock(mutex);
  Clock::time_point now = Clock::now();
  std::multimap<Clock::time_point, std::string> idle;
  for (auto &[path, entry] : entries) {
    if (entry.supervisor.use_count() > 1)
      entry.lastUse = now;
    else
      idle.emplace(entry.lastUse, path);
  }
  for (const auto &[lastUse, path] : idle)
    if (entries.size() > options.maxWorkers ||
        now - lastUse > std::chrono::seconds(options.idleSeconds))
      dropped.push_back(entries.extract(path));
}

bool WorkerPool::isWarm(const std::string &path) const {
  MutexLock lock(mutex);
  auto entry = entries.find(path);
  return entry != entries.end() && entry->second.supervisor->getWorker();
}

unsigned WorkerPool::countWarm() const {
  MutexLock lock(mutex);
  return std::ranges::count_if(entries, [](const auto &entry) {
    return entry.second.supervisor->getFailure().ok();
  });
}
