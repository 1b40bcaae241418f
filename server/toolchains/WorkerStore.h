//===- WorkerStore.h - Uploaded workers on disk -----------------*- C++ -*-===//

#ifndef MLIRD_SERVER_TOOLCHAINS_WORKERSTORE_H
#define MLIRD_SERVER_TOOLCHAINS_WORKERSTORE_H

#include "server/request/Request.h"
#include "support/Mutex.h"

#include <filesystem>
#include <map>

namespace mlird::server {

struct StoreOptions {
  /// Empty for a temporary one, which ends with the server.
  std::string folder;
  uint64_t maxBytes = 4ull << 30;
  unsigned maxWorkers = 64;
  unsigned idleSeconds = 24 * 3600;
};

/// Holds each user's uploads apart, so that knowing a digest gives nobody a
/// file. It drops the least recently used ones that no call holds. Safe to use
/// from any thread.
class WorkerStore {
public:
  struct Worker {
    std::string path, sha256;
    uint64_t size;
  };
  /// Keeps the file.
  using Lease = std::shared_ptr<const Worker>;
  /// Writes the file to a descriptor, and returns the digest of what it wrote.
  using Fill = std::function<absl::StatusOr<std::string>(int descriptor)>;
  using OnRemove = std::function<void(const std::string &path)>;

  /// Takes over what an earlier server left in the folder. No other server may
  /// be using it. `onRemove` is called with the store's lock held.
  static absl::StatusOr<std::unique_ptr<WorkerStore>> open(StoreOptions options,
                                                           OnRemove onRemove);

  WorkerStore(StoreOptions options, OnRemove onRemove)
      : options(std::move(options)), onRemove(std::move(onRemove)) {}

  /// If another call is storing the same worker, waits for that. If it is
  /// missing then, calls `fill`, or without one returns null.
  absl::StatusOr<Lease> obtain(const std::string &owner,
                               const std::string &sha256, uint64_t size,
                               const Fill &fill,
                               const CancelCheck &isCancelled);

  std::vector<Worker> list(const std::string &owner) const;

  /// Drops what has been idle for too long.
  void expire();

  struct Usage {
    uint64_t workers = 0, bytes = 0, uploads = 0;
  };
  Usage getUsage() const;

private:
  using Clock = std::chrono::steady_clock;

  struct Entry {
    Lease worker;
    Clock::time_point lastUse;
    /// The file's stamp when its digest was last checked.
    std::string stamp;
    /// Whether a call is writing or checking the file.
    bool isBusy = false;
  };
  using Entries = std::map<std::string, Entry>;

  std::string getPrefix(const std::string &owner) const;
  bool makeRoom(uint64_t bytes, unsigned workers)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex);
  void remove(Entries::iterator entry) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex);
  /// Ends the busy time of `worker`'s entry.
  void settle(const Worker &worker, bool isWhole)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex);

  const StoreOptions options;
  const OnRemove onRemove;
  /// Holds the lock that keeps other servers out.
  FileDescriptor folder;
  mutable Mutex mutex;
  ConditionVariable settled;
  /// By path.
  Entries entries ABSL_GUARDED_BY(mutex);
  Usage usage ABSL_GUARDED_BY(mutex);
};

} // namespace mlird::server

#endif // MLIRD_SERVER_TOOLCHAINS_WORKERSTORE_H
