//===- Machine.h - The cores and memory there are to use --------*- C++ -*-===//

#ifndef MLIRD_SERVER_SCHEDULING_MACHINE_H
#define MLIRD_SERVER_SCHEDULING_MACHINE_H

#include <cstdint>
#include <filesystem>

namespace mlird::server {

struct Machine {
  unsigned cores;
  uint64_t memoryBytes;

  /// What this process may use, a container's limits included.
  static Machine detect();

  /// Applies the limits of this process's control group and of those above it,
  /// in either version's layout. /proc and /sys are looked for under `root`.
  Machine limitedByControlGroups(const std::filesystem::path &root) const;
};

} // namespace mlird::server

#endif // MLIRD_SERVER_SCHEDULING_MACHINE_H
