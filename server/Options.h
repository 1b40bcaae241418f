//===- Options.h - mlird-server's flags -------------------------*- C++ -*-===//

#ifndef MLIRD_SERVER_OPTIONS_H
#define MLIRD_SERVER_OPTIONS_H

#include "server/cache/RedisOptions.h"
#include "server/monitoring/Log.h"
#include "server/request/Limits.h"
#include "server/rpc/Listener.h"
#include "server/scheduling/Scheduler.h"
#include "server/toolchains/Toolchains.h"

#include <variant>

namespace mlird::server {

struct Options {
  ListenOptions listen;
  SchedulerOptions queue;
  Limits limits;
  unsigned cores;
  ToolchainOptions toolchains;
  StoreOptions store;
  std::string workDir;
  /// Empty for no cache on disk.
  std::string cacheDir;
  uint64_t cacheMemoryBytes;
  uint64_t cacheDiskBytes = 4ull << 30;
  RedisOptions redis;
  unsigned stallSeconds = 30;
  unsigned drainSeconds = 30;
  /// Zero for never.
  unsigned idleExitSeconds = 0;
  /// Empty for no probes and metrics.
  std::string httpAddress;
  LogOptions log;
  /// Whether a client started it, so that nobody looks after its folders.
  bool isPrivate = false;
};

/// Gives the options, or the status to exit with after --help or a mistake.
std::variant<Options, int> parseOptions(int argc, char **argv);

} // namespace mlird::server

#endif // MLIRD_SERVER_OPTIONS_H
