//===- Heartbeat.cpp - Shows that a call is being served ------------------===//

#include "server/rpc/Heartbeat.h"

#include "proto/Protocol.h"

using namespace mlird;
using namespace mlird::server;
using Clock = std::chrono::steady_clock;

static constexpr std::chrono::milliseconds period(heartbeatMilliseconds);

HeartbeatStarter::HeartbeatStarter() : thread(&HeartbeatStarter::run, this) {}

HeartbeatStarter::~HeartbeatStarter() {
  MutexLock lock(mutex);
  isStopping = true;
  stopped.notify_one();
}

void HeartbeatStarter::add(Heartbeat &heartbeat) {
  MutexLock lock(mutex);
  waiting.insert(&heartbeat);
}

void HeartbeatStarter::remove(Heartbeat &heartbeat) {
  MutexLock lock(mutex);
  waiting.erase(&heartbeat);
}

void HeartbeatStarter::run() {
  MutexLock lock(mutex);
  // Half a period is soon enough for the first beat to be on time.
  while (!stopped.wait_for(
      lock, period / 2,
      [&]() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex) { return isStopping; }))
    std::erase_if(waiting, std::mem_fn(&Heartbeat::startThread));
}

Heartbeat::Heartbeat(HeartbeatStarter &starter, std::function<void()> beat)
    : starter(starter), beat(std::move(beat)) {
  starter.add(*this);
}

Heartbeat::~Heartbeat() {
  starter.remove(*this);
  if (!hasThread)
    return;
  MutexLock lock(mutex);
  isOver = true;
  lock.unlock();
  ended.notify_one();
  pthread_join(thread, nullptr);
}

bool Heartbeat::startThread() {
  // Unlike std::thread, this does not end the server when threads run out.
  hasThread = pthread_create(&thread, nullptr, run, this) == 0;
  return hasThread;
}

void *Heartbeat::run(void *self) {
  auto &heartbeat = *static_cast<Heartbeat *>(self);
  for (Clock::time_point last = heartbeat.created;
       heartbeat.awaitBeat(last + period); last = Clock::now())
    heartbeat.beat();
  return nullptr;
}

bool Heartbeat::awaitBeat(Clock::time_point time) {
  MutexLock lock(mutex);
  return !ended.wait_until(
      lock, time,
      [&]() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex) { return isOver; });
}
