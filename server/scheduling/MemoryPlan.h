//===- MemoryPlan.h - How a machine's memory is divided ---------*- C++ -*-===//

#ifndef MLIRD_SERVER_SCHEDULING_MEMORYPLAN_H
#define MLIRD_SERVER_SCHEDULING_MEMORYPLAN_H

#include <algorithm>
#include <cstdint>

namespace mlird::server {

/// The least memory with which a job is started, unless its limit is lower.
constexpr uint64_t smallJobMemory = 128 << 20;

/// The default limits. With the server's own needs, they fit in the memory.
struct MemoryPlan {
  uint64_t cache, input, output, queue;
  /// For the heaps of all running jobs.
  uint64_t jobs;

  /// The most for one job. A small one can still run beside it.
  uint64_t getLargestJob() const { return jobs - smallJobMemory; }

  static MemoryPlan divide(uint64_t memoryBytes) {
    constexpr uint64_t mebibyte = 1 << 20;
    constexpr uint64_t serverAndWorker = 160 * mebibyte;
    auto part = [&](uint64_t divisor) {
      return memoryBytes / divisor / mebibyte * mebibyte;
    };
    MemoryPlan plan;
    // On a small machine, a model that fits matters more than these two.
    uint64_t thrift = memoryBytes < 6144 * mebibyte ? 2 : 1;
    plan.cache = std::min(part(32 * thrift), 512 * mebibyte);
    plan.queue = part(16 * thrift);
    plan.input = plan.output = std::min(part(8), 4096 * mebibyte);
    uint64_t taken =
        serverAndWorker + plan.cache + plan.input + plan.output + plan.queue;
    plan.jobs = std::max(part(1), taken + 2 * smallJobMemory) - taken;
    return plan;
  }
};

} // namespace mlird::server

#endif // MLIRD_SERVER_SCHEDULING_MEMORYPLAN_H
