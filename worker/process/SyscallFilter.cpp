//===- SyscallFilter.cpp - The system calls a job may make ----------------===//

#include "worker/process/SyscallFilter.h"

#include "sandbox/SyscallRules.h"
#include "worker/process/Registers.h"

#include <csignal>
#include <linux/seccomp.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

using namespace mlird;

/// Stands for the job's own id in the compiled filter. No process has it.
static constexpr uint32_t ownPid = 0x7fab1e55;

absl::StatusOr<SyscallFilter> SyscallFilter::compile(bool allowPaths) {
  if (prctl(PR_GET_SECCOMP) < 0)
    return systemError("jobs cannot be confined: the kernel refuses seccomp");
  SyscallRules rules;
  rules.add(SCMP_ACT_TRAP, SCMP_SYS(newfstatat));
  rules.allow(SCMP_SYS(clone),
              {SyscallRules::hasBits(0, CLONE_THREAD, CLONE_THREAD)});
  rules.allow(SCMP_SYS(tgkill), {SyscallRules::equals(0, ownPid)});
  // LLVM takes over every fatal signal when it writes a file. It must not have
  // SIGXFSZ, which enforces the output limit, or SIGSYS, which answers fstat.
  rules.allow(SCMP_SYS(rt_sigaction), {{0, SCMP_CMP_LT, SIGXFSZ, 0}});
  for (int signal : {__SIGRTMIN, __SIGRTMIN + 1})
    rules.allow(SCMP_SYS(rt_sigaction), {SyscallRules::equals(0, signal)});
  if (allowPaths)
    rules.addPathCalls(SCMP_ACT_ALLOW);

  SyscallFilter filter;
  MLIRD_ASSIGN_OR_RETURN(filter.program, rules.compile());
  return filter;
}

/// glibc's fstat is newfstatat with an empty path. With any other path that
/// call would describe the host's files, which Landlock does not prevent.
static void answerStat(int, siginfo_t *, void *context) {
  Registers registers(context);
  const auto *path =
      reinterpret_cast<const char *>(registers.getSyscallArgument(1));
  if (path && *path)
    return registers.setSyscallResult(-EPERM);
  int savedError = errno;
  long result = syscall(SYS_fstat, registers.getSyscallArgument(0),
                        registers.getSyscallArgument(2));
  registers.setSyscallResult(result < 0 ? -errno : result);
  errno = savedError;
}

absl::Status SyscallFilter::load() const {
  struct sigaction action = {};
  action.sa_sigaction = answerStat;
  action.sa_flags = SA_SIGINFO;
  sigaction(SIGSYS, &action, nullptr);

  std::vector<sock_filter> own = program;
  for (sock_filter &instruction : own)
    if (instruction.k == ownPid)
      instruction.k = getpid();
  sock_fprog filter = {static_cast<unsigned short>(own.size()), own.data()};
  if (prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) != 0)
    return systemError("cannot load the seccomp filter");
  return absl::OkStatus();
}
