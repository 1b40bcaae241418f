//===- FileStore.cpp - Uploaded workers and large files on disk -----------===//

// A file is named OWNER-DIGEST.mlird-worker or .mlird-input, where OWNER is a
// digest too. A name proves nothing: a file is hashed when it has arrived, and
// again whenever its stamp has changed or an earlier server wrote it.

#include "server/store/FileStore.h"

#include "proto/Protocol.h"
#include "support/BlockDigest.h"
#include "support/Bytes.h"
#include "support/Text.h"

#include <fcntl.h>
#include <sys/file.h>

using namespace mlird;
using namespace mlird::server;
using namespace std::chrono_literals;
namespace fs = std::filesystem;
using enum FileStore::Kind;

static const char *getExtension(FileStore::Kind kind) {
  return kind == Worker ? ".mlird-worker" : ".mlird-input";
}

static std::string getPrefix(const std::string &owner) {
  return Digest().add(owner).finishAsHex().substr(0, 32) + "-";
}

/// This bounds the number of files too.
static uint64_t charge(uint64_t size) {
  return std::max<uint64_t>(size, smallestStoredFile);
}

static void makeFolder(const fs::path &path) {
  std::error_code ignored;
  if (fs::create_directories(path, ignored))
    fs::permissions(path, fs::perms::owner_all, ignored);
}

absl::StatusOr<std::unique_ptr<FileStore>>
FileStore::open(StoreOptions options, const fs::path &workDir) {
  std::error_code error, ignored;
  if (!options.folder.empty())
    options.folder = fs::absolute(options.folder, ignored);
  auto store = std::make_unique<FileStore>(options);
  store->workDir = workDir;
  if (options.folder.empty())
    return store;

  makeFolder(options.folder);
  MLIRD_ASSIGN_OR_RETURN(store->folderLock,
                         openFile(options.folder, O_RDONLY | O_DIRECTORY));
  if (flock(store->folderLock.get(), LOCK_EX | LOCK_NB) != 0 &&
      errno == EWOULDBLOCK)
    return absl::InvalidArgumentError("another server keeps its uploads in '" +
                                      options.folder +
                                      "'; give each a --store-dir of its own");
  std::multimap<fs::file_time_type, fs::path> oldestFirst;
  for (fs::directory_iterator file(options.folder, error), end; file != end;
       file.increment(error))
    if (file->is_regular_file(ignored))
      oldestFirst.emplace(file->last_write_time(ignored), file->path());
  MutexLock lock(store->mutex);
  for (const auto &[time, path] : oldestFirst)
    for (Kind kind : {Worker, Input})
      if (std::string stem = path.stem();
          path.extension() == getExtension(kind))
        store->add(kind, {path, stem.substr(stem.find('-') + 1),
                          fs::file_size(path, ignored)});
  store->makeRoom(0, 0);
  return store;
}

absl::StatusOr<fs::path> FileStore::prepareFolder() {
  if (!options.folder.empty()) {
    makeFolder(options.folder);
    return options.folder;
  }
  if (!temporaryFolder || temporaryFolder->isGone()) {
    MLIRD_ASSIGN_OR_RETURN(JobFolder made, JobFolder::createIn(workDir));
    temporaryFolder.emplace(std::move(made));
  }
  return temporaryFolder->getPath();
}

uint64_t FileStore::findCapacity() const {
  std::error_code error;
  bool isTemporary = options.folder.empty();
  uint64_t free =
      fs::space(isTemporary ? workDir : fs::path(options.folder), error)
          .available;
  // The jobs need room in the work folder too.
  return error ? 0
               : std::min(options.maxBytes,
                          (free + usage.bytes) / (isTemporary ? 2 : 1));
}

FileStore::Entry &FileStore::add(Kind kind, StoredFile file) {
  file.keeper = std::make_shared<bool>();
  usage.bytes += charge(file.size);
  ++(kind == Worker ? usage.workers : usage.inputs);
  return entries[fs::path(file.path).filename()] = {kind, file, Clock::now()};
}

void FileStore::remove(Entries::iterator position) {
  const Entry &entry = position->second;
  if (entry.kind == Worker && onRemoveWorker)
    onRemoveWorker(entry.file.path);
  unlink(entry.file.path.c_str());
  usage.bytes -= charge(entry.file.size);
  --(entry.kind == Worker ? usage.workers : usage.inputs);
  entries.erase(position);
}

bool FileStore::makeRoom(uint64_t bytes, unsigned workers) {
  uint64_t capacity = findCapacity(), bytesInUse = 0, workersInUse = 0;
  std::multimap<Clock::time_point, Entries::iterator> idle;
  for (auto position = entries.begin(); position != entries.end(); ++position) {
    const Entry &entry = position->second;
    if (!entry.isInUse()) {
      idle.emplace(entry.lastUse, position);
      continue;
    }
    bytesInUse += charge(entry.file.size);
    workersInUse += entry.kind == Worker;
  }
  if (bytesInUse + bytes > capacity ||
      workersInUse + workers > options.maxWorkers)
    return false;
  for (const auto &[lastUse, position] : idle)
    if (usage.bytes + bytes > capacity ||
        (position->second.kind == Worker &&
         usage.workers + workers > options.maxWorkers))
      remove(position);
  return true;
}

void FileStore::settle(StoredFile &file, bool isWhole) {
  auto position = entries.find(fs::path(file.path).filename());
  file.stamp = getFileStamp(file.path);
  if (isWhole)
    position->second = {position->second.kind, file, Clock::now()};
  else
    remove(position);
  settled.notify_all();
}

/// A failure to read the file is the server's trouble, and not the sender's.
static absl::Status checkDigest(const FileStore::Key &key,
                                const StoredFile &stored) {
  if (key.kind == Worker && access(stored.path.c_str(), X_OK) != 0)
    return systemError("cannot run '", stored.path,
                       "', perhaps on a noexec mount");
  MLIRD_ASSIGN_OR_RETURN(FileDescriptor file, openFile(stored.path, O_RDONLY));
  MLIRD_ASSIGN_OR_RETURN(std::string digest,
                         key.kind == Input
                             ? digestBlocks(file.get(), stored.size)
                             : Digest::ofFile(file.get()));
  if (digest == stored.digest)
    return absl::OkStatus();
  std::string subject = key.kind == Worker ? "the worker"
                        : key.name.empty()
                            ? "the input"
                            : "the file '" + toPrintableLine(key.name) + "'";
  return absl::InvalidArgumentError(
      subject + " that was sent does not have the digest that the request "
                "names; if it was being written, run the command again");
}

static absl::Status write(const FileStore::Key &key, const StoredFile &stored,
                          const FileStore::Fill &fill) {
  FileDescriptor file(open(stored.path.c_str(),
                           O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                           key.kind == Worker ? 0500 : 0400));
  // A full disk shows now, while the file can still go elsewhere.
  if (!file ||
      (stored.size > 0 && fallocate(file.get(), 0, 0, stored.size) != 0 &&
       errno != EOPNOTSUPP))
    return absl::ResourceExhaustedError(
        systemError("cannot write '", stored.path, "'").message());
  absl::Status status = fill(file.get());
  if (absl::IsResourceExhausted(status) || absl::IsOutOfRange(status))
    return absl::UnavailableError(status.message());
  MLIRD_RETURN_IF_ERROR(status);
  return checkDigest(key, stored);
}

absl::StatusOr<StoredFile> FileStore::holdInMemory(const Key &key,
                                                   const Fill &fill) {
  MLIRD_ASSIGN_OR_RETURN(FileDescriptor memory, createMemoryFile("upload"));
  MLIRD_RETURN_IF_ERROR(fill(memory.get()));
  MLIRD_RETURN_IF_ERROR(sealMemoryFile(memory.get()));
  std::string path = absl::StrCat("/proc/self/fd/", memory.get());
  StoredFile file = {path, key.digest, key.size, getFileStamp(path),
                     std::make_shared<FileDescriptor>(std::move(memory))};
  MLIRD_RETURN_IF_ERROR(checkDigest(key, file));
  return file;
}

absl::StatusOr<std::optional<StoredFile>>
FileStore::obtain(const Key &key, const Fill &fill,
                  const CancelCheck &isCancelled) {
  std::string name = getPrefix(key.owner) + key.digest + getExtension(key.kind);
  MutexLock lock(mutex);
  for (Entries::iterator found;
       (found = entries.find(name)) != entries.end();) {
    Entry &entry = found->second;
    if (entry.isBusy) {
      settled.wait_for(lock, 100ms);
      if (isCancelled())
        return absl::CancelledError("the call was cancelled");
    } else if (entry.file.isIntact()) {
      entry.lastUse = Clock::now();
      return entry.file;
    } else {
      entry.isBusy = true;
      StoredFile file = entry.file;
      lock.unlock();
      bool isWhole = checkDigest(key, file).ok();
      lock.lock();
      settle(file, isWhole);
    }
  }

  absl::StatusOr<fs::path> folder = prepareFolder();
  if (!folder.ok())
    return absl::ResourceExhaustedError(folder.status().message());
  if (uint64_t capacity = findCapacity(); charge(key.size) > capacity)
    return absl::OutOfRangeError(
        absl::StrCat("it has ", formatSize(key.size),
                     ", and this server stores at most ", formatSize(capacity),
                     capacity == options.maxBytes
                         ? " (see mlird-server --store-size)"
                         : " on its disk (see mlird-server --store-dir)"));
  if (!fill)
    return std::nullopt;
  if (!makeRoom(charge(key.size), key.kind == Worker))
    return absl::ResourceExhaustedError(
        "its store is full of files that are in use (see mlird-server "
        "--store-size and --max-stored-workers)");
  Entry &entry = add(key.kind, {*folder / name, key.digest, key.size});
  entry.isBusy = true;
  StoredFile file = entry.file;
  lock.unlock();
  absl::Status status = write(key, file, fill);
  lock.lock();
  settle(file, status.ok());
  MLIRD_RETURN_IF_ERROR(status);
  ++(key.kind == Worker ? usage.workerUploads : usage.inputUploads);
  return file;
}

std::vector<StoredFile> FileStore::listWorkers(const std::string &owner) const {
  std::string prefix = getPrefix(owner);
  std::vector<StoredFile> workers;
  MutexLock lock(mutex);
  for (const auto &[name, entry] : entries)
    if (entry.kind == Worker && name.starts_with(prefix) && !entry.isBusy)
      workers.push_back({entry.file.path, entry.file.digest, entry.file.size});
  return workers;
}

void FileStore::expire() {
  MutexLock lock(mutex);
  Clock::time_point now = Clock::now();
  for (auto next = entries.begin(); next != entries.end();) {
    auto position = next++;
    Entry &entry = position->second;
    if (entry.isInUse())
      entry.lastUse = now;
    else if (now - entry.lastUse > std::chrono::seconds(options.idleSeconds))
      remove(position);
  }
}

FileStore::Usage FileStore::getUsage() const {
  MutexLock lock(mutex);
  return usage;
}
