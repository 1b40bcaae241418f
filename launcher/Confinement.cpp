//===- Confinement.cpp - Starting a stranger's program --------------------===//

#include "launcher/Confinement.h"

#include "launcher/Executable.h"
#include "sandbox/Landlock.h"
#include "sandbox/SyscallRules.h"
#include "support/Bytes.h"
#include "support/Spawn.h"

#include <csignal>
#include <fcntl.h>
#include <linux/capability.h>
#include <linux/close_range.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

using namespace mlird;
using namespace mlird::launcher;

/// MADV_COLLAPSE, with which a worker puts its code in huge pages.
static constexpr int collapseAdvice = 25;

/// Admits what a worker does to fork its jobs and to confine them further.
static void allowForkServer(SyscallRules &rules) {
  rules.allowAll(
      {SCMP_SYS(poll), SCMP_SYS(ppoll), SCMP_SYS(signalfd4), SCMP_SYS(wait4),
       SCMP_SYS(getppid), SCMP_SYS(dup), SCMP_SYS(dup2), SCMP_SYS(fchdir),
       SCMP_SYS(rt_sigaction), SCMP_SYS(landlock_create_ruleset),
       SCMP_SYS(landlock_add_rule), SCMP_SYS(landlock_restrict_self)});
  for (int option :
       {PR_SET_NO_NEW_PRIVS, PR_SET_DUMPABLE, PR_GET_SECCOMP, PR_SET_SECCOMP})
    rules.allow(SCMP_SYS(prctl), {SyscallRules::equals(0, option)});
  rules.allow(SCMP_SYS(prctl), {SyscallRules::equals(0, PR_SET_PDEATHSIG),
                                SyscallRules::equals(1, SIGKILL)});
  rules.allow(SCMP_SYS(madvise), {SyscallRules::equals(2, collapseAdvice)});
  // For the crash page. The limit on a file's size bounds such a mapping.
  rules.allow(SCMP_SYS(mmap), {SyscallRules::equals(2, PROT_READ | PROT_WRITE),
                               SyscallRules::equals(3, MAP_SHARED)});
  // Only the launcher sets limits. A process that tries is told that it has.
  rules.allow(SCMP_SYS(prlimit64),
              {SyscallRules::equals(0, 0), SyscallRules::equals(2, 0)});
  rules.add(SCMP_ACT_ERRNO(0), SCMP_SYS(prlimit64),
            {SyscallRules::equals(0, 0), {2, SCMP_CMP_NE, 0, 0}});
}

static absl::StatusOr<std::vector<sock_filter>> compileFilter() {
  SyscallRules rules;
  // The C library's start-up.
  rules.allowAll({SCMP_SYS(arch_prctl), SCMP_SYS(set_tid_address),
                  SCMP_SYS(getuid), SCMP_SYS(geteuid), SCMP_SYS(getgid),
                  SCMP_SYS(getegid)});
  allowForkServer(rules);
  for (int call : {SCMP_SYS(execveat), SCMP_SYS(clone), SCMP_SYS(tgkill),
                   SCMP_SYS(socket), SCMP_SYS(memfd_create)})
    rules.add(SCMP_ACT_NOTIFY, call);
  rules.addPathCalls(SCMP_ACT_NOTIFY);
  return rules.compile();
}

static absl::StatusOr<Gate> loadFilter(std::vector<sock_filter> program) {
  sock_fprog filter = {static_cast<unsigned short>(program.size()),
                       program.data()};
  prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
  FileDescriptor listener(syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER,
                                  SECCOMP_FILTER_FLAG_NEW_LISTENER, &filter));
  if (!listener)
    return systemError("the kernel or the container refuses a seccomp filter "
                       "with a listener");
  return Gate(std::move(listener));
}

absl::Status launcher::checkKernel() {
  if (findLandlockAbi() == 0)
    return absl::UnavailableError(
        "the kernel lacks Landlock; use Linux 5.14 or "
        "later with Landlock enabled");
  MLIRD_ASSIGN_OR_RETURN(Process self, Process::open(getpid()));
  if (!self.measure())
    return absl::UnavailableError("/proc does not show a process's memory");
  MLIRD_RETURN_IF_ERROR(compileFilter().status());
  MLIRD_ASSIGN_OR_RETURN(
      Gate gate, loadFilter({BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)}));
  // There is no such call, but a kernel that is too old does not get that far.
  if (!gate.answerWith({}, STDERR_FILENO) && errno != ENOENT)
    return absl::UnavailableError("the kernel's seccomp cannot answer a call "
                                  "with a descriptor; use Linux 5.14 or later");
  return absl::OkStatus();
}

static absl::Status limitSelf(const wire::Launch &launch) {
  MLIRD_ASSIGN_OR_RETURN(Process self, Process::open(getpid()));
  // A limit of one byte also stops a dump that the kernel hands to a program.
  MLIRD_RETURN_IF_ERROR(self.limit(RLIMIT_CORE, 1));
  MLIRD_RETURN_IF_ERROR(self.limit(RLIMIT_STACK, launch.max_stack_bytes()));
  MLIRD_RETURN_IF_ERROR(self.limit(RLIMIT_FSIZE, scratchBytes));
  MLIRD_RETURN_IF_ERROR(self.limit(RLIMIT_NOFILE, 128));
  // If the machine runs out of memory, the kernel spares the server.
  if (auto score = openFile("/proc/self/oom_score_adj", O_WRONLY); score.ok())
    writeAll(score->get(), "1000").IgnoreError();
  // A server that runs as root would pass on its capabilities.
  __user_cap_header_struct header = {_LINUX_CAPABILITY_VERSION_3, 0};
  __user_cap_data_struct none[_LINUX_CAPABILITY_U32S_3] = {};
  if (syscall(SYS_capset, &header, none) != 0 ||
      prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 ||
      prctl(PR_SET_PDEATHSIG, SIGKILL) != 0)
    return systemError("cannot give up privileges");
  return absl::OkStatus();
}

/// Returns only if it fails.
static absl::Status becomeWorker(const wire::Launch &launch, int program,
                                 int log, Channel launcher) {
  if (dup2(log, STDOUT_FILENO) < 0 || dup2(log, STDERR_FILENO) < 0 ||
      close_range(workerChannelDescriptor, UINT_MAX, CLOSE_RANGE_CLOEXEC) !=
          0 ||
      dup2(launcher.descriptor(), workerChannelDescriptor) < 0)
    return systemError("cannot arrange the worker's descriptors");
  MLIRD_ASSIGN_OR_RETURN(FileDescriptor folder,
                         openFile(launch.folder(), O_RDONLY | O_DIRECTORY));
  MLIRD_ASSIGN_OR_RETURN(std::vector<sock_filter> filter, compileFilter());
  MLIRD_RETURN_IF_ERROR(limitSelf(launch));
  MLIRD_RETURN_IF_ERROR(restrictFilesTo(folder.get(), program));
  MLIRD_ASSIGN_OR_RETURN(Gate gate, loadFilter(std::move(filter)));
  // The kernel closes this copy on exec.
  int listener = gate.descriptor();
  MLIRD_RETURN_IF_ERROR(launcher.send(wire::Hello(), {&listener, 1}));
  char name[] = "mlird-worker", *arguments[] = {name, nullptr};
  char *environment[] = {nullptr};
  execveat(program, "", arguments, environment, AT_EMPTY_PATH);
  return systemError("cannot run '", launch.program(), "'",
                     errno == EACCES ? ", perhaps on a noexec mount" : "");
}

absl::StatusOr<ConfinedWorker>
launcher::startConfined(const wire::Launch &launch) {
  MLIRD_ASSIGN_OR_RETURN(FileDescriptor program,
                         openFile(launch.program(), O_RDONLY));
  MLIRD_RETURN_IF_ERROR(checkExecutable(program.get()));
  MLIRD_ASSIGN_OR_RETURN(FileDescriptor log, createMemoryFile("worker's log"));
  MLIRD_ASSIGN_OR_RETURN(auto ends, Channel::createPair());
  pid_t child = fork();
  if (child == 0) {
    absl::Status failure =
        becomeWorker(launch, program.get(), log.get(), std::move(ends.second));
    writeAll(STDERR_FILENO, messageOf(failure)).IgnoreError();
    _exit(launchFailedStatus);
  }
  if (child < 0)
    return systemError("cannot fork");
  ends.second = Channel();

  wire::Hello nothing;
  std::vector<FileDescriptor> listener;
  if (!ends.first.receive(nothing, &listener).ok() || listener.size() != 1)
    return absl::UnavailableError(
        std::string(Bytes::load(log.get()).value_or(Bytes()).view()));
  MLIRD_ASSIGN_OR_RETURN(Process process, Process::open(child));
  // Not in the child, where a sanitizer's runtime would not survive it.
  MLIRD_RETURN_IF_ERROR(process.limit(RLIMIT_DATA, idleMemoryBytes));
  // This bounds a forked process until the launcher has begun to watch it.
  MLIRD_ASSIGN_OR_RETURN(uint64_t codeBytes, fileSize(program.get()));
  MLIRD_RETURN_IF_ERROR(
      process.limit(RLIMIT_AS, codeBytes + 2 * idleMemoryBytes));
  return ConfinedWorker{std::move(process), std::move(ends.first),
                        Gate(std::move(listener.front())), std::move(log)};
}
