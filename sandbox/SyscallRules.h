//===- SyscallRules.h - Building a seccomp filter ---------------*- C++ -*-===//

#ifndef MLIRD_SANDBOX_SYSCALLRULES_H
#define MLIRD_SANDBOX_SYSCALLRULES_H

#include "support/Status.h"

#include <linux/filter.h>
#include <memory>
#include <seccomp.h>
#include <vector>

namespace mlird {

/// A call that no rule matches fails with EPERM. Killing would not do, because
/// the C library tries a few calls that it can do without.
class SyscallRules {
public:
  /// Starts with the calls by which a compiler affects only its own process:
  /// memory, locks, clocks and the descriptors that it holds.
  SyscallRules();

  static scmp_arg_cmp equals(unsigned argument, uint64_t value) {
    return {argument, SCMP_CMP_EQ, value, 0};
  }
  static scmp_arg_cmp hasBits(unsigned argument, uint64_t mask,
                              uint64_t value) {
    return {argument, SCMP_CMP_MASKED_EQ, mask, value};
  }

  void add(uint32_t action, int call,
           std::initializer_list<scmp_arg_cmp> conditions = {});
  void allow(int call, std::initializer_list<scmp_arg_cmp> conditions = {}) {
    add(SCMP_ACT_ALLOW, call, conditions);
  }
  void allowAll(std::initializer_list<int> calls);

  /// Gives `action` to the calls that take a path. Only Landlock makes those
  /// safe, because seccomp cannot read the path.
  void addPathCalls(uint32_t action);

  absl::StatusOr<std::vector<sock_filter>> compile();

private:
  void allowMemory();
  void allowThreadsToRun();

  std::unique_ptr<void, decltype(&seccomp_release)> context{
      seccomp_init(SCMP_ACT_ERRNO(EPERM)), seccomp_release};
  bool failed = false;
};

} // namespace mlird

#endif // MLIRD_SANDBOX_SYSCALLRULES_H
