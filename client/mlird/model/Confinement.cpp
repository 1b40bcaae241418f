//===- Confinement.cpp - What a confined runner may do --------------------===//

#include "client/mlird/model/Confinement.h"

#include "sandbox/Landlock.h"
#include "sandbox/SyscallRules.h"

#include <fcntl.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>

using namespace mlird;
using namespace mlird::client;

/// The loader opens the library's memfd by a path, which Landlock lets through
/// as it does any file without a name.
static void allowLoading(SyscallRules &rules) {
  rules.allow(SCMP_SYS(openat),
              {SyscallRules::equals(2, O_RDONLY | O_CLOEXEC)});
  rules.allow(SCMP_SYS(newfstatat), {SyscallRules::equals(3, AT_EMPTY_PATH)});
  rules.allow(
      SCMP_SYS(mmap),
      {SyscallRules::hasBits(2, PROT_EXEC, PROT_EXEC),
       SyscallRules::hasBits(3, MAP_SHARED | MAP_GROWSDOWN | MAP_HUGETLB, 0)});
  rules.allow(SCMP_SYS(prctl), {SyscallRules::equals(0, PR_SET_SECCOMP)});
  rules.allow(SCMP_SYS(prctl), {SyscallRules::equals(0, PR_SET_DUMPABLE)});
}

static absl::StatusOr<std::string> compileFilter(bool isLoading) {
  SyscallRules rules;
  // It cannot get another socket than its channel.
  rules.allow(SCMP_SYS(recvfrom));
  rules.allow(SCMP_SYS(sendto), {SyscallRules::hasBits(3, MSG_OOB, 0)});
  rules.allow(SCMP_SYS(clone),
              {SyscallRules::hasBits(0, CLONE_THREAD, CLONE_THREAD)});
  rules.allow(SCMP_SYS(rt_sigaction));
  if (isLoading)
    allowLoading(rules);
  MLIRD_ASSIGN_OR_RETURN(std::vector<sock_filter> program, rules.compile());
  return std::string(reinterpret_cast<const char *>(program.data()),
                     program.size() * sizeof(sock_filter));
}

absl::StatusOr<Confinement> Confinement::prepare(uint64_t memoryBytes) {
  Confinement made;
  made.bounds.memoryBytes = memoryBytes;
  MLIRD_ASSIGN_OR_RETURN(made.bounds.whileLoading,
                         compileFilter(/*isLoading=*/true));
  MLIRD_ASSIGN_OR_RETURN(made.bounds.whileRunning,
                         compileFilter(/*isLoading=*/false));
  if (findLandlockAbi() > 0 && !(made.ruleset = createRuleset()))
    return systemError("cannot make the rules that confine a model");
  made.bounds.ruleset = made.ruleset.get();
  return made;
}
