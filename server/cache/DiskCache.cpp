//===- DiskCache.cpp - Replies in a folder --------------------------------===//

#include "server/cache/DiskCache.h"

#include "server/cache/EntryFormat.h"

#include "absl/strings/escaping.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

using namespace mlird;
using namespace mlird::server;
namespace fs = std::filesystem;

static constexpr char entryExtension[] = ".mlird-reply";
static constexpr char partialPrefix[] = "mlird-partial-";

static uint64_t roundUpToBlocks(uint64_t size) {
  constexpr uint64_t blockSize = 4096;
  return (size + blockSize - 1) / blockSize * blockSize;
}

static void makeFolder(const fs::path &folder) {
  std::error_code ignored;
  if (fs::create_directories(folder, ignored))
    fs::permissions(folder, fs::perms::owner_all, ignored);
}

absl::StatusOr<std::unique_ptr<DiskCache>>
DiskCache::open(const fs::path &folder, uint64_t capacity) {
  makeFolder(folder);
  std::error_code error, ignored;
  std::vector<std::tuple<fs::file_time_type, std::string, uint64_t>> found;
  for (fs::directory_iterator file(folder, error), end; file != end;
       file.increment(error)) {
    fs::path name = file->path().filename();
    if (name.string().starts_with(partialPrefix))
      fs::remove(file->path(), ignored);
    else if (name.extension() == entryExtension)
      found.emplace_back(file->last_write_time(ignored),
                         absl::HexStringToBytes(name.stem().string()),
                         file->file_size(ignored));
  }
  if (error)
    return absl::ErrnoToStatus(error.value(), "cannot use the cache folder '" +
                                                  folder.string() + "'");
  auto cache = std::make_unique<DiskCache>(folder, capacity);
  std::ranges::sort(found);
  for (const auto &[time, key, size] : found)
    cache->remember(key, size);
  return cache;
}

fs::path DiskCache::getPath(const std::string &key) const {
  return folder / (absl::BytesToHexString(key) + entryExtension);
}

void DiskCache::remember(const std::string &key, uint64_t size) {
  MutexLock lock(mutex);
  auto dropped = index.insert({key, {}, roundUpToBlocks(size)});
  lock.unlock();
  for (const auto &entry : dropped)
    unlink(getPath(entry.key).c_str());
}

void DiskCache::remove(const std::string &key) {
  unlink(getPath(key).c_str());
  MutexLock lock(mutex);
  index.erase(key);
}

std::optional<Reply> DiskCache::find(const std::string &key) {
  // Another server may share the folder, so the index is not asked.
  absl::StatusOr<FileDescriptor> file = openFile(getPath(key), O_RDONLY);
  if (!file.ok())
    return std::nullopt;
  // It is copied, not mapped: the file could change after it has been checked.
  std::string content(fileSize(file->get()).value_or(0), '\0');
  size_t filled = 0;
  for (ssize_t count; (count = read(file->get(), content.data() + filled,
                                    content.size() - filled)) > 0;)
    filled += count;
  std::optional<Reply> reply = decodeEntry(key, Bytes(std::move(content)));
  if (!reply) {
    remove(key);
    return std::nullopt;
  }
  remember(key, filled);
  touch(key);
  return reply;
}

void DiskCache::touch(const std::string &key) {
  if (MutexLock lock(mutex); !index.find(key))
    return;
  utimensat(AT_FDCWD, getPath(key).c_str(), nullptr, 0);
}

void DiskCache::store(const std::string &key, const Reply &reply) {
  uint64_t wanted = reply.getSize();
  if (MutexLock lock(mutex); !index.couldHold(wanted))
    return;
  // It may be deleted at any time.
  makeFolder(folder);
  std::string partial = folder / (std::string(partialPrefix) + "XXXXXX");
  FileDescriptor file(mkostemp(partial.data(), O_CLOEXEC));
  if (!file)
    return;
  uint64_t size = 0;
  absl::Status written;
  for (const Bytes &piece : encodeEntry(key, reply)) {
    written.Update(writeAll(file.get(), piece.view()));
    size += piece.size();
  }
  // No fsync: after a power cut, the digest gives a torn entry away.
  if (written.ok() && rename(partial.c_str(), getPath(key).c_str()) == 0)
    remember(key, size);
  else
    unlink(partial.c_str());
}

uint64_t DiskCache::getSize() const {
  MutexLock lock(mutex);
  return index.getSize();
}
