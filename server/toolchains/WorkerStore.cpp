//===- WorkerStore.cpp - Uploaded workers on disk -------------------------===//

// A file is named OWNER-SHA256.mlird-worker, where OWNER is a digest of the
// user's name. A name proves nothing: each file is hashed before its first use.

#include "server/toolchains/WorkerStore.h"

#include "proto/Refusal.h"
#include "server/scheduling/Scheduler.h"
#include "support/Digest.h"
#include "support/Spawn.h"
#include "support/Text.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

using namespace mlird;
using namespace mlird::server;
using namespace std::chrono_literals;
namespace fs = std::filesystem;

static constexpr char extension[] = ".mlird-worker";

std::string WorkerStore::getPrefix(const std::string &owner) const {
  return fs::path(options.folder) /
         (Digest().add(owner).finishAsHex().substr(0, 32) + "-");
}

absl::StatusOr<std::unique_ptr<WorkerStore>>
WorkerStore::open(StoreOptions options, OnRemove onRemove) {
  std::error_code error, ignored;
  const fs::path path = fs::absolute(options.folder, ignored);
  options.folder = path;
  if (fs::create_directories(path, ignored))
    fs::permissions(path, fs::perms::owner_all, ignored);
  auto store = std::make_unique<WorkerStore>(options, std::move(onRemove));
  MLIRD_ASSIGN_OR_RETURN(store->folder, openFile(path, O_RDONLY | O_DIRECTORY));
  if (flock(store->folder.get(), LOCK_EX | LOCK_NB) != 0 &&
      errno == EWOULDBLOCK)
    return absl::InvalidArgumentError(
        "another server keeps its workers in '" + path.string() +
        "'; give each a --worker-store of its own");
  MutexLock lock(store->mutex);
  std::multimap<fs::file_time_type, Worker> found;
  for (fs::directory_iterator file(path, error), end; file != end;
       file.increment(error)) {
    std::string stem = file->path().stem();
    if (file->path().extension() == extension && file->is_regular_file(ignored))
      found.emplace(file->last_write_time(ignored),
                    Worker{file->path(), stem.substr(stem.find('-') + 1),
                           file->file_size(ignored)});
  }
  for (const auto &[time, worker] : found) {
    store->entries[worker.path] = {std::make_shared<Worker>(worker),
                                   Clock::now()};
    store->usage.bytes += worker.size;
  }
  store->makeRoom(0, 0);
  return store;
}

void WorkerStore::remove(Entries::iterator entry) {
  onRemove(entry->first);
  unlink(entry->first.c_str());
  usage.bytes -= entry->second.worker->size;
  entries.erase(entry);
}

bool WorkerStore::makeRoom(uint64_t bytes, unsigned workers) {
  std::multimap<Clock::time_point, Entries::iterator> idle;
  for (auto entry = entries.begin(); entry != entries.end(); ++entry)
    if (entry->second.worker.use_count() == 1)
      idle.emplace(entry->second.lastUse, entry);
  auto fits = [&]() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex) {
    return usage.bytes + bytes <= options.maxBytes &&
           entries.size() + workers <= options.maxWorkers;
  };
  for (const auto &[lastUse, entry] : idle)
    if (!fits())
      remove(entry);
  return fits();
}

void WorkerStore::settle(const Worker &worker, bool isWhole) {
  auto entry = entries.find(worker.path);
  if (isWhole)
    entry->second = {entry->second.worker, Clock::now(),
                     getFileStamp(worker.path)};
  else
    remove(entry);
  settled.notify_all();
}

static bool isIntact(const WorkerStore::Worker &worker) {
  absl::StatusOr<FileDescriptor> file = openFile(worker.path, O_RDONLY);
  return file.ok() && access(worker.path.c_str(), X_OK) == 0 &&
         Digest::ofFile(file->get()).value_or("") == worker.sha256;
}

static absl::Status write(const WorkerStore::Worker &worker,
                          const WorkerStore::Fill &fill) {
  // A cleaner of /tmp may have taken the folder.
  mkdir(fs::path(worker.path).parent_path().c_str(), 0700);
  FileDescriptor file(
      open(worker.path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0500));
  if (!file)
    return systemError("cannot store a worker as '", worker.path, "'");
  MLIRD_ASSIGN_OR_RETURN(std::string sha256, fill(file.get()));
  if (sha256 != worker.sha256)
    return absl::InvalidArgumentError(
        "the worker that was sent does not have the SHA-256 that the request "
        "names; if it was being rebuilt, run the command again");
  return absl::OkStatus();
}

absl::StatusOr<WorkerStore::Lease>
WorkerStore::obtain(const std::string &owner, const std::string &sha256,
                    uint64_t size, const Fill &fill,
                    const CancelCheck &isCancelled) {
  std::string path = getPrefix(owner) + sha256 + extension;
  MutexLock lock(mutex);
  for (Entries::iterator found;
       (found = entries.find(path)) != entries.end();) {
    Entry &entry = found->second;
    if (entry.isBusy) {
      settled.wait_for(lock, 100ms);
      if (isCancelled())
        return absl::CancelledError("the call was cancelled");
    } else if (entry.stamp == getFileStamp(path)) {
      entry.lastUse = Clock::now();
      return entry.worker;
    } else {
      entry.isBusy = true;
      Lease worker = entry.worker;
      lock.unlock();
      bool isWhole = isIntact(*worker);
      lock.lock();
      settle(*worker, isWhole);
    }
  }

  if (size > options.maxBytes)
    return makeRefusal(ErrorCode::WorkerRefused,
                       absl::StrCat("the worker has ", formatSize(size),
                                    ", and this server stores at most ",
                                    formatSize(options.maxBytes),
                                    "; strip it, or raise mlird-server "
                                    "--worker-store-size"));
  if (!fill)
    return nullptr;
  if (!makeRoom(size, 1))
    return Scheduler::makeBusy(
        "its store is full of workers that are in use (see --worker-store-size "
        "and --max-stored-workers)",
        1000);
  auto worker = std::make_shared<const Worker>(Worker{path, sha256, size});
  entries[path] = {.worker = worker, .isBusy = true};
  usage.bytes += size;
  lock.unlock();
  absl::Status status = write(*worker, fill);
  lock.lock();
  settle(*worker, status.ok());
  MLIRD_RETURN_IF_ERROR(status);
  ++usage.uploads;
  return worker;
}

std::vector<WorkerStore::Worker>
WorkerStore::list(const std::string &owner) const {
  std::string prefix = getPrefix(owner);
  std::vector<Worker> workers;
  MutexLock lock(mutex);
  for (const auto &[path, entry] : entries)
    if (path.starts_with(prefix) && !entry.isBusy)
      workers.push_back(*entry.worker);
  return workers;
}

void WorkerStore::expire() {
  MutexLock lock(mutex);
  Clock::time_point now = Clock::now();
  for (auto next = entries.begin(); next != entries.end();) {
    auto entry = next++;
    if (entry->second.worker.use_count() > 1)
      entry->second.lastUse = now;
    else if (now - entry->second.lastUse >
             std::chrono::seconds(options.idleSeconds))
      remove(entry);
  }
}

WorkerStore::Usage WorkerStore::getUsage() const {
  MutexLock lock(mutex);
  return {entries.size(), usage.bytes, usage.uploads};
}
