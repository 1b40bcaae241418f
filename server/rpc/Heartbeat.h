//===- Heartbeat.h - Shows that a call is being served ----------*- C++ -*-===//

#ifndef MLIRD_SERVER_RPC_HEARTBEAT_H
#define MLIRD_SERVER_RPC_HEARTBEAT_H

#include "support/Mutex.h"

#include <chrono>
#include <functional>
#include <pthread.h>
#include <set>
#include <thread>

namespace mlird::server {

class Heartbeat;

/// Starts the threads of the heartbeats that have lasted for a while. Most
/// calls end sooner, and need not wait for a thread to start and to end.
class HeartbeatStarter {
public:
  HeartbeatStarter();
  ~HeartbeatStarter();

  void add(Heartbeat &heartbeat);
  /// After this, the heartbeat either has its thread or never gets one.
  void remove(Heartbeat &heartbeat);

private:
  void run();

  Mutex mutex;
  ConditionVariable stopped;
  bool isStopping ABSL_GUARDED_BY(mutex) = false;
  std::set<Heartbeat *> waiting ABSL_GUARDED_BY(mutex);
  std::jthread thread;
};

/// Calls `beat` every few seconds for as long as it lives. It gets a thread of
/// its own, because the call's thread may wait for an upload, a disk or a job.
class Heartbeat {
public:
  Heartbeat(HeartbeatStarter &starter, std::function<void()> beat);
  ~Heartbeat();

  /// For the starter. Returns false if threads have run out.
  bool startThread();

private:
  static void *run(void *self);
  bool awaitBeat(std::chrono::steady_clock::time_point time);

  HeartbeatStarter &starter;
  const std::function<void()> beat;
  const std::chrono::steady_clock::time_point created =
      std::chrono::steady_clock::now();
  pthread_t thread;
  bool hasThread = false;
  Mutex mutex;
  ConditionVariable ended;
  bool isOver ABSL_GUARDED_BY(mutex) = false;
};

} // namespace mlird::server

#endif // MLIRD_SERVER_RPC_HEARTBEAT_H
