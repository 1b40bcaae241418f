//===- SyscallFilter.cpp - The system calls a job may make ----------------===//

#include "worker/process/SyscallFilter.h"

#include "support/Bytes.h"
#include "worker/process/Registers.h"

#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <linux/futex.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <seccomp.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

using namespace mlird;

/// Stands for the job's own id in the compiled filter. No process has it.
static constexpr uint32_t ownPid = 0x7fab1e55;

namespace {
class RuleSet {
public:
  void add(uint32_t action, int call,
           std::initializer_list<scmp_arg_cmp> conditions = {}) {
    failed |= seccomp_rule_add_array(context.get(), action, call,
                                     conditions.size(), conditions.begin()) < 0;
  }
  void allow(int call, std::initializer_list<scmp_arg_cmp> conditions = {}) {
    add(SCMP_ACT_ALLOW, call, conditions);
  }
  void allowAll(std::initializer_list<int> calls) {
    for (int call : calls)
      allow(call);
  }
  bool exportTo(int descriptor) {
    // As a search tree, it loads faster than as a list.
    seccomp_attr_set(context.get(), SCMP_FLTATR_CTL_OPTIMIZE, 2);
    return !failed && seccomp_export_bpf(context.get(), descriptor) == 0;
  }

private:
  std::unique_ptr<void, decltype(&seccomp_release)> context{
      seccomp_init(SCMP_ACT_ERRNO(EPERM)), seccomp_release};
  bool failed = false;
};
} // namespace

static scmp_arg_cmp equals(unsigned argument, uint64_t value) {
  return {argument, SCMP_CMP_EQ, value, 0};
}

static scmp_arg_cmp hasBits(unsigned argument, uint64_t mask, uint64_t value) {
  return {argument, SCMP_CMP_MASKED_EQ, mask, value};
}

static void allowHeldDescriptors(RuleSet &rules) {
  rules.allowAll({SCMP_SYS(read), SCMP_SYS(pread64), SCMP_SYS(write),
                  SCMP_SYS(pwrite64), SCMP_SYS(writev), SCMP_SYS(lseek),
                  SCMP_SYS(close), SCMP_SYS(fstat), SCMP_SYS(dup3),
                  SCMP_SYS(recvmsg), SCMP_SYS(sendmsg)});
  rules.add(SCMP_ACT_ERRNO(ENOTTY), SCMP_SYS(ioctl));
  rules.add(SCMP_ACT_TRAP, SCMP_SYS(newfstatat));
}

static void allowMemory(RuleSet &rules) {
  rules.allowAll({SCMP_SYS(brk), SCMP_SYS(munmap), SCMP_SYS(mremap)});
  // Shared and stack-like mappings would not count against the memory limit.
  rules.allow(SCMP_SYS(mmap), {hasBits(2, PROT_EXEC, 0),
                               hasBits(3, MAP_SHARED | MAP_GROWSDOWN, 0)});
  rules.allow(SCMP_SYS(mprotect), {hasBits(2, PROT_EXEC, 0)});
  for (int advice : {MADV_DONTNEED, MADV_FREE, MADV_HUGEPAGE})
    rules.allow(SCMP_SYS(madvise), {equals(2, advice)});
}

static void allowThreads(RuleSet &rules) {
  rules.allow(SCMP_SYS(clone), {hasBits(0, CLONE_THREAD, CLONE_THREAD)});
  // Its flags are out of seccomp's sight. On ENOSYS, glibc uses clone.
  rules.add(SCMP_ACT_ERRNO(ENOSYS), SCMP_SYS(clone3));
  rules.allow(SCMP_SYS(sched_getaffinity), {equals(0, 0)});
  for (int operation : {FUTEX_WAIT, FUTEX_WAKE, FUTEX_WAIT_BITSET})
    rules.allow(SCMP_SYS(futex),
                {hasBits(1, uint32_t(FUTEX_CMD_MASK), operation)});
  rules.allowAll({SCMP_SYS(rseq), SCMP_SYS(set_robust_list),
                  SCMP_SYS(sched_yield), SCMP_SYS(gettid), SCMP_SYS(getpid),
                  SCMP_SYS(exit), SCMP_SYS(exit_group)});
}

static void allowOwnSignals(RuleSet &rules) {
  rules.allowAll({SCMP_SYS(rt_sigprocmask), SCMP_SYS(rt_sigreturn),
                  SCMP_SYS(sigaltstack), SCMP_SYS(restart_syscall)});
  rules.allow(SCMP_SYS(tgkill), {equals(0, ownPid)});
  // LLVM takes over every fatal signal when it writes a file. It must not have
  // SIGXFSZ, which enforces the output limit, or SIGSYS, which answers fstat.
  rules.allow(SCMP_SYS(rt_sigaction), {{0, SCMP_CMP_LT, SIGXFSZ, 0}});
  rules.allow(SCMP_SYS(rt_sigaction), {equals(0, __SIGRTMIN)});
  rules.allow(SCMP_SYS(rt_sigaction), {equals(0, __SIGRTMIN + 1)});
}

static void allowPathCalls(RuleSet &rules) {
  // Landlock checks neither O_PATH nor access mode 3, which open a file without
  // reading or writing it, nor before its third version O_TRUNC on a file that
  // is opened for reading.
  rules.allow(SCMP_SYS(openat),
              {hasBits(2, O_PATH | O_TRUNC | O_ACCMODE, O_RDONLY)});
  for (int mode : {O_WRONLY, O_RDWR})
    rules.allow(SCMP_SYS(openat), {hasBits(2, O_PATH | O_ACCMODE, mode)});
  // The server must be able to look into each folder and to remove it.
  rules.allow(SCMP_SYS(mkdirat), {hasBits(2, S_IRWXU, S_IRWXU)});
  rules.allowAll({SCMP_SYS(unlinkat), SCMP_SYS(getdents64)});
  for (int command : {F_GETFL, F_SETFD})
    rules.allow(SCMP_SYS(fcntl), {equals(1, command)});
}

absl::StatusOr<SyscallFilter> SyscallFilter::compile(bool allowPaths) {
  if (prctl(PR_GET_SECCOMP) < 0)
    return systemError("jobs cannot be confined: the kernel refuses seccomp");
  RuleSet rules;
  allowHeldDescriptors(rules);
  allowMemory(rules);
  allowThreads(rules);
  allowOwnSignals(rules);
  rules.allowAll({SCMP_SYS(clock_gettime), SCMP_SYS(gettimeofday),
                  SCMP_SYS(clock_nanosleep), SCMP_SYS(getrusage),
                  SCMP_SYS(getrandom)});
  if (allowPaths)
    allowPathCalls(rules);

  MLIRD_ASSIGN_OR_RETURN(FileDescriptor file, createMemoryFile("filter"));
  if (!rules.exportTo(file.get()))
    return absl::InternalError("cannot compile the seccomp filter");
  MLIRD_ASSIGN_OR_RETURN(Bytes code, Bytes::load(file.get()));
  SyscallFilter filter;
  filter.program.resize(code.size() / sizeof(sock_filter));
  std::memcpy(filter.program.data(), code.view().data(), code.size());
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
