//===- Heartbeat.h - Shows that a call is being served ----------*- C++ -*-===//

#ifndef MLIRD_SERVER_RPC_HEARTBEAT_H
#define MLIRD_SERVER_RPC_HEARTBEAT_H

#include "proto/Protocol.h"

#include <condition_variable>
#include <functional>
#include <mutex>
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
    std::unique_lock lock(mutex);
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
    std::unique_lock lock(mutex);
    return !ended.wait_for(lock,
                           std::chrono::milliseconds(heartbeatMilliseconds),
                           [&] { return isOver; });
  }

  const std::function<void()> beat;
  pthread_t thread;
  bool hasThread;
  std::mutex mutex;
  std::condition_variable ended;
  /// Guarded by `mutex`.
  bool isOver = false;
};

} // namespace mlird::server

#endif // MLIRD_SERVER_RPC_HEARTBEAT_H
