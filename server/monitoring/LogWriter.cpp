//===- LogWriter.cpp - Lines for a reader that may stall ------------------===//

#include "server/monitoring/LogWriter.h"

#include "support/FileDescriptor.h"

#include <csignal>
#include <poll.h>
#include <thread>
#include <unistd.h>

using namespace mlird;
using namespace mlird::server;
using namespace std::chrono_literals;

/// The thread may hold as much again.
static constexpr size_t maxWaitingBytes = 1 << 20;
/// For what looks writable and is not, such as a file on a hung disk.
static constexpr auto writePatience = 250ms;
static constexpr auto exitPatience = 3s;

static bool hasRoom() {
  pollfd stream = {STDERR_FILENO, POLLOUT, 0};
  return poll(&stream, 1, 0) != 0;
}

std::shared_ptr<LogWriter> LogWriter::start(GapDescriber describeGap) {
  auto writer = std::make_shared<LogWriter>();
  // The thread must not take the signals that the server waits for.
  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  std::thread(&LogWriter::run, writer, std::move(describeGap)).detach();
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  return writer;
}

void LogWriter::write(std::string line) {
  bool isFull = !hasRoom();
  MutexLock lock(mutex);
  if (bytes >= maxWaitingBytes) {
    ++dropped;
    return;
  }
  bytes += line.size();
  lines.push_back(std::move(line));
  uint64_t number = ++kept;
  hasLines.notify_one();
  auto isOut = [&]() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex) {
    return finished >= number;
  };
  if (isBehind || isFull || !hasWritten.wait_for(lock, writePatience, isOut))
    isBehind = true;
}

void LogWriter::drain() {
  MutexLock lock(mutex);
  hasWritten.wait_for(
      lock, exitPatience,
      [&]() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex) { return finished == kept; });
}

void LogWriter::run(const GapDescriber &describeGap) {
  // Also counts lines that could not be written, as on a full disk.
  uint64_t lost = 0;
  auto reportGap = [&] {
    if (lost != 0 && writeAll(STDERR_FILENO, describeGap(lost)).ok())
      lost = 0;
  };
  MutexLock lock(mutex);
  for (;;) {
    hasLines.wait(lock, [&]() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex) {
      return !lines.empty();
    });
    std::vector<std::string> batch = std::exchange(lines, {});
    uint64_t droppedAfter = std::exchange(dropped, 0);
    bytes = 0;
    lock.unlock();
    // One by one, so that another writer to the pipe cannot split a line.
    for (const std::string &line : batch) {
      reportGap();
      lost += !writeAll(STDERR_FILENO, line).ok();
    }
    lost += droppedAfter;
    reportGap();
    lock.lock();
    finished += batch.size();
    if (lines.empty())
      isBehind = false;
    hasWritten.notify_all();
  }
}
