//===- MachineTest.cpp - A container's limits -----------------------------===//

#include "server/scheduling/Machine.h"

#include "tests/support/TemporaryFolder.h"

#include <gtest/gtest.h>

using namespace mlird;
using namespace mlird::server;

static constexpr Machine host = {64, 1ull << 40};

TEST(Machine, TakesTheTightestGroupOfVersion2) {
  TemporaryFolder root;
  root.write("proc/self/cgroup", "0::/pod/container\n");
  root.write("sys/fs/cgroup/pod/cpu.max", "250000 100000\n");
  root.write("sys/fs/cgroup/pod/memory.max", "max\n");
  root.write("sys/fs/cgroup/pod/container/cpu.max", "max 100000\n");
  root.write("sys/fs/cgroup/pod/container/memory.max", "1073741824\n");
  Machine limited = host.limitedByControlGroups(root.path);
  EXPECT_EQ(limited.cores, 3u);
  EXPECT_EQ(limited.memoryBytes, 1u << 30);
}

TEST(Machine, ReadsVersion1WhereTheGroupIsMountedAsTheRoot) {
  TemporaryFolder root;
  root.write("proc/self/cgroup",
             "4:cpu,cpuacct:/docker/a\n3:memory:/docker/a\n");
  root.write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "50000\n");
  root.write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n");
  root.write("sys/fs/cgroup/memory/memory.limit_in_bytes",
             "9223372036854771712\n");
  Machine limited = host.limitedByControlGroups(root.path);
  EXPECT_EQ(limited.cores, 1u);
  EXPECT_EQ(limited.memoryBytes, host.memoryBytes);
}
