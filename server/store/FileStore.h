//===- FileStore.h - Uploaded workers and large files on disk ---*- C++ -*-===//

#ifndef MLIRD_SERVER_STORE_FILESTORE_H
#define MLIRD_SERVER_STORE_FILESTORE_H

#include "server/jobs/JobFolder.h"
#include "server/request/Request.h"
#include "support/Mutex.h"

#include <map>

namespace mlird::server {

struct StoreOptions {
  /// Empty for a temporary one, which ends with the server.
  std::string folder;
  uint64_t maxBytes = 4ull << 30;
  unsigned maxWorkers = 64;
  unsigned idleSeconds = 24 * 3600;
};

/// Holds each owner's uploads apart, so that knowing a digest gives nobody a
/// file. It drops the least recently used ones that no call holds. Safe to use
/// from any thread.
class FileStore {
public:
  /// A worker cannot be named as an input, nor the reverse. Its digest is the
  /// plain SHA-256 that its users can check, and an input's is that of
  /// `digestBlocks`.
  enum class Kind { Worker, Input };

  struct Key {
    Kind kind;
    std::string owner, digest;
    uint64_t size;
    /// For messages. Empty for a worker and for the main input.
    std::string name = {};
  };

  /// Writes the file to a descriptor.
  using Fill = std::function<absl::Status(int descriptor)>;

  /// Takes over what an earlier server left in the folder. No other server may
  /// be using it. A temporary one is made in `workDir`.
  static absl::StatusOr<std::unique_ptr<FileStore>>
  open(StoreOptions options, const std::filesystem::path &workDir);

  explicit FileStore(StoreOptions options) : options(std::move(options)) {}

  /// Set it before any other thread has the store. It is called under its lock.
  std::function<void(const std::string &path)> onRemoveWorker;

  /// If another call is storing the same file, waits for that. If it is missing
  /// then, calls `fill`, or without one returns nothing. The error comes before
  /// `fill` if it is OutOfRange, for a file that is too large for the store, or
  /// ResourceExhausted, when there is no room for now.
  absl::StatusOr<std::optional<StoredFile>>
  obtain(const Key &key, const Fill &fill, const CancelCheck &isCancelled);

  /// For a file that is not to be stored: gets and checks it as `obtain` does.
  static absl::StatusOr<StoredFile> holdInMemory(const Key &key,
                                                 const Fill &fill);

  /// They do not keep their files.
  std::vector<StoredFile> listWorkers(const std::string &owner) const;

  /// Drops what has been idle for too long.
  void expire();

  struct Usage {
    uint64_t workers = 0, inputs = 0, bytes = 0;
    /// Since the server started.
    uint64_t workerUploads = 0, inputUploads = 0;
  };
  Usage getUsage() const;

private:
  using Clock = std::chrono::steady_clock;

  struct Entry {
    Kind kind;
    StoredFile file;
    Clock::time_point lastUse;
    /// Whether a call is writing or checking the file.
    bool isBusy = false;

    bool isInUse() const { return file.keeper.use_count() > 1; }
  };
  using Entries = std::map<std::string, Entry>;

  absl::StatusOr<std::filesystem::path> prepareFolder()
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex);
  uint64_t findCapacity() const ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex);
  bool makeRoom(uint64_t bytes, unsigned workers)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex);
  Entry &add(Kind kind, StoredFile file) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex);
  void remove(Entries::iterator entry) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex);
  /// Ends the busy time of the entry for `file`, and updates the stamp of both.
  void settle(StoredFile &file, bool isWhole)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex);

  const StoreOptions options;
  /// Holds the lock that keeps other servers out of a folder that was named.
  FileDescriptor folderLock;
  std::filesystem::path workDir;
  mutable Mutex mutex;
  /// Made when it is first needed, and again if a cleaner of /tmp has taken it.
  std::optional<JobFolder> temporaryFolder ABSL_GUARDED_BY(mutex);
  ConditionVariable settled;
  /// By the file's name.
  Entries entries ABSL_GUARDED_BY(mutex);
  Usage usage ABSL_GUARDED_BY(mutex);
};

} // namespace mlird::server

#endif // MLIRD_SERVER_STORE_FILESTORE_H
