//===- Machine.cpp - The cores and memory there are to use ----------------===//

#include "server/scheduling/Machine.h"

#include "absl/strings/str_split.h"

#include <fstream>
#include <sched.h>
#include <unistd.h>

using namespace mlird::server;
namespace fs = std::filesystem;

/// Gives 0 for "max", -1 or a missing file, which all mean no limit.
static uint64_t readLimit(const fs::path &file, int position = 0) {
  std::ifstream stream(file);
  int64_t value = 0;
  for (int i = 0; i <= position; ++i)
    stream >> value;
  return stream && value > 0 ? value : 0;
}

static void applyGroup(const fs::path &group, Machine &machine) {
  auto limitCores = [&](uint64_t quota, uint64_t period) {
    if (quota && period)
      machine.cores =
          std::min<uint64_t>(machine.cores, (quota + period - 1) / period);
  };
  limitCores(readLimit(group / "cpu.max"), readLimit(group / "cpu.max", 1));
  limitCores(readLimit(group / "cpu.cfs_quota_us"),
             readLimit(group / "cpu.cfs_period_us"));
  for (const char *name : {"memory.max", "memory.limit_in_bytes"})
    if (uint64_t bytes = readLimit(group / name))
      machine.memoryBytes = std::min(machine.memoryBytes, bytes);
}

Machine Machine::limitedByControlGroups(const fs::path &root) const {
  Machine limited = *this;
  std::ifstream memberships(root / "proc/self/cgroup");
  // Lines are "0::/a/b" in version 2 and "4:cpu,cpuacct:/a/b" in version 1.
  for (std::string line; std::getline(memberships, line);) {
    std::vector<std::string> fields =
        absl::StrSplit(line, absl::MaxSplits(':', 2));
    if (fields.size() != 3)
      continue;
    fs::path group = root / "sys/fs/cgroup" / fields[1];
    applyGroup(group, limited);
    for (const fs::path &part : fs::path(fields[2]).relative_path())
      applyGroup(group /= part, limited);
  }
  return limited;
}

Machine Machine::detect() {
  cpu_set_t allowed;
  long cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                   ? CPU_COUNT(&allowed)
                   : sysconf(_SC_NPROCESSORS_ONLN);
  Machine whole = {unsigned(cores),
                   uint64_t(sysconf(_SC_PHYS_PAGES)) * getpagesize()};
  return whole.limitedByControlGroups("/");
}
