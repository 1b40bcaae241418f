//===- Mutex.h - Locks that the compiler checks -----------------*- C++ -*-===//

#ifndef MLIRD_SUPPORT_MUTEX_H
#define MLIRD_SUPPORT_MUTEX_H

// -Wthread-safety sees nothing of libstdc++'s locks. Abseil's have the
// annotations, but Debian's build of them is slow, and TSan cannot see into it.
//
//   Mutex mutex;
//   int count ABSL_GUARDED_BY(mutex);
//   void increment() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex);

#include "absl/base/thread_annotations.h"

#include <condition_variable>
#include <mutex>

namespace mlird {

class ABSL_LOCKABLE Mutex {
  friend class MutexLock;
  std::mutex native;
};

/// Holds a mutex for as long as it lives, except between `unlock` and `lock`.
class ABSL_SCOPED_LOCKABLE MutexLock {
public:
  explicit MutexLock(Mutex &mutex) ABSL_EXCLUSIVE_LOCK_FUNCTION(mutex)
      : held(mutex.native) {}
  ~MutexLock() ABSL_UNLOCK_FUNCTION() {}

  void lock() ABSL_EXCLUSIVE_LOCK_FUNCTION() { held.lock(); }
  void unlock() ABSL_UNLOCK_FUNCTION() { held.unlock(); }

private:
  std::unique_lock<std::mutex> held;
};

/// Waits with a MutexLock. A predicate that reads guarded members says so:
///
///   changed.wait(lock, [&]() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex) { ... });
using ConditionVariable = std::condition_variable_any;

} // namespace mlird

#endif // MLIRD_SUPPORT_MUTEX_H
