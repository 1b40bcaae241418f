//===- Heartbeat.h - Shows that a call is being served ----------*- C++ -*-===//

#ifndef MLIRD_SERVER_RPC_HEARTBEAT_H
#define MLIRD_SERVER_RPC_HEARTBEAT_H

#include "proto/Protocol.h"
#include "support/Mutex.h"

#include <functional>
#include <pthread.h>

namespace mlird::server {

/// Calls `beat` every few seconds for as long as it lives. It has a thread of
/// its own, because the call's thread may wait for an upload, a disk or a job.
class Heartbeat {
public:
  explicit Heartbeat(std::function<void()> beat) : beat(std::move(beat)) {
    // Unlike std::thread, this does not end the server when threads run out.
    hasThread = pthread_create(&thread, nullptr, run, this) == 0;
  }

  ~Heartbeat() {
    MutexLock lock(mutex);
    isOver = true;
    lock.unlock();
    ended.notify_one();
    if (hasThread)
      pthread_join(thread, nullptr);
  }

private:
  static void *run(void *self) {
    auto &heartbeat = *static_cast<Heartbeat *>(self);
    while (heartbeat.awaitNextBeat())
      heartbeat.beat();
    return nullptr;
  }

  bool awaitNextBeat() {
    MutexLock lock(mutex);
    return !ended.wait_for(
        lock, std::chrono::milliseconds(heartbeatMilliseconds),
        [&]() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex) { return isOver; });
  }

  const std::function<void()> beat;
  pthread_t thread;
  bool hasThread;
  Mutex mutex;
  ConditionVariable ended;
  bool isOver ABSL_GUARDED_BY(mutex) = false;
};

} // namespace mlird::server

#endif // MLIRD_SERVER_RPC_HEARTBEAT_H
