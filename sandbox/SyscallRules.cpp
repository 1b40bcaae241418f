//===- SyscallRules.cpp - Building a seccomp filter -----------------------===//

#include "sandbox/SyscallRules.h"

#include "support/Bytes.h"

#include <cstring>
#include <fcntl.h>
#include <linux/futex.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>

using namespace mlird;

SyscallRules::SyscallRules() {
  allowAll({SCMP_SYS(read), SCMP_SYS(pread64), SCMP_SYS(write),
            SCMP_SYS(pwrite64), SCMP_SYS(writev), SCMP_SYS(lseek),
            SCMP_SYS(close), SCMP_SYS(fstat), SCMP_SYS(dup3),
            SCMP_SYS(recvmsg)});
  // Out-of-band data makes a socket readable, with nothing to read.
  allow(SCMP_SYS(sendmsg), {hasBits(2, MSG_OOB, 0)});
  add(SCMP_ACT_ERRNO(ENOTTY), SCMP_SYS(ioctl));
  allowMemory();
  allowThreadsToRun();
  allowAll({SCMP_SYS(rt_sigprocmask), SCMP_SYS(rt_sigreturn),
            SCMP_SYS(sigaltstack), SCMP_SYS(restart_syscall)});
  allowAll({SCMP_SYS(clock_gettime), SCMP_SYS(gettimeofday),
            SCMP_SYS(clock_nanosleep), SCMP_SYS(getrusage),
            SCMP_SYS(getrandom)});
}

void SyscallRules::add(uint32_t action, int call,
                       std::initializer_list<scmp_arg_cmp> conditions) {
  failed |= seccomp_rule_add_array(context.get(), action, call,
                                   conditions.size(), conditions.begin()) < 0;
}

void SyscallRules::allowAll(std::initializer_list<int> calls) {
  for (int call : calls)
    allow(call);
}

void SyscallRules::allowMemory() {
  allowAll({SCMP_SYS(brk), SCMP_SYS(munmap), SCMP_SYS(mremap)});
  // These kinds of mapping would not count against the memory limit.
  allow(SCMP_SYS(mmap),
        {hasBits(2, PROT_EXEC, 0),
         hasBits(3, MAP_SHARED | MAP_GROWSDOWN | MAP_HUGETLB, 0)});
  allow(SCMP_SYS(mprotect), {hasBits(2, PROT_EXEC, 0)});
  for (int advice : {MADV_DONTNEED, MADV_FREE, MADV_HUGEPAGE})
    allow(SCMP_SYS(madvise), {equals(2, advice)});
}

void SyscallRules::allowThreadsToRun() {
  // Its flags are out of seccomp's sight. On ENOSYS, glibc uses clone.
  add(SCMP_ACT_ERRNO(ENOSYS), SCMP_SYS(clone3));
  allow(SCMP_SYS(sched_getaffinity), {equals(0, 0)});
  for (int operation : {FUTEX_WAIT, FUTEX_WAKE, FUTEX_WAIT_BITSET})
    allow(SCMP_SYS(futex), {hasBits(1, uint32_t(FUTEX_CMD_MASK), operation)});
  allowAll({SCMP_SYS(rseq), SCMP_SYS(set_robust_list), SCMP_SYS(sched_yield),
            SCMP_SYS(gettid), SCMP_SYS(getpid), SCMP_SYS(exit),
            SCMP_SYS(exit_group)});
}

void SyscallRules::addPathCalls(uint32_t action) {
  // Landlock checks neither O_PATH nor access mode 3, which open a file without
  // reading or writing it, nor before its third version O_TRUNC on a file that
  // is opened for reading.
  add(action, SCMP_SYS(openat),
      {hasBits(2, O_PATH | O_TRUNC | O_ACCMODE, O_RDONLY)});
  for (int mode : {O_WRONLY, O_RDWR})
    add(action, SCMP_SYS(openat), {hasBits(2, O_PATH | O_ACCMODE, mode)});
  // The server must be able to look into each folder and to remove it.
  add(action, SCMP_SYS(mkdirat), {hasBits(2, S_IRWXU, S_IRWXU)});
  add(action, SCMP_SYS(unlinkat));
  allow(SCMP_SYS(getdents64));
  for (int command : {F_GETFL, F_SETFD})
    allow(SCMP_SYS(fcntl), {equals(1, command)});
}

absl::StatusOr<std::vector<sock_filter>> SyscallRules::compile() {
  MLIRD_ASSIGN_OR_RETURN(FileDescriptor file, createMemoryFile("filter"));
  // As a search tree, it loads faster than as a list.
  seccomp_attr_set(context.get(), SCMP_FLTATR_CTL_OPTIMIZE, 2);
  if (failed || seccomp_export_bpf(context.get(), file.get()) != 0)
    return absl::InternalError("cannot compile the seccomp filter");
  MLIRD_ASSIGN_OR_RETURN(Bytes code, Bytes::load(file.get()));
  std::vector<sock_filter> program(code.size() / sizeof(sock_filter));
  std::memcpy(program.data(), code.view().data(), code.size());
  return program;
}
