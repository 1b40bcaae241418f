//===- Process.cpp - A process that is watched from outside ---------------===//

#include "launcher/Process.h"

#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

using namespace mlird;
using namespace mlird::launcher;

absl::StatusOr<Process> Process::open(pid_t pid) {
  Process process;
  process.pid = pid;
  process.handle = FileDescriptor(syscall(SYS_pidfd_open, pid, 0));
  if (!process.handle)
    return systemError("cannot watch a process through a pidfd");
  MLIRD_ASSIGN_OR_RETURN(
      process.status,
      openFile(absl::StrCat("/proc/", pid, "/status"), O_RDONLY));
  return process;
}

std::optional<Process::Usage> Process::measure() const {
  lseek(status.get(), 0, SEEK_SET);
  std::string text = readAll(status.get()).value_or("");
  bool isWhole = true;
  // A line is like "RssAnon:     512 kB".
  auto read = [&](const char *label) -> uint64_t {
    size_t start = text.find(label);
    isWhole &= start != text.npos;
    return isWhole ? strtoull(&text[start + strlen(label)], nullptr, 10) : 0;
  };
  Usage usage = {
      1024 * (read("\nRssAnon:") + read("\nVmSwap:") + read("\nVmPTE:")),
      unsigned(read("\nThreads:"))};
  return isWhole ? std::optional(usage) : std::nullopt;
}

std::chrono::milliseconds Process::getCpuTime() const {
  clockid_t clock;
  timespec time = {};
  if (clock_getcpuclockid(pid, &clock) == 0)
    clock_gettime(clock, &time);
  return std::chrono::milliseconds(time.tv_sec * 1000 +
                                   time.tv_nsec / 1'000'000);
}

bool Process::hasThread(pid_t thread) const {
  return tgkill(pid, thread, 0) == 0 && !isGone();
}

bool Process::isGone() const {
  return syscall(SYS_pidfd_send_signal, handle.get(), 0, nullptr, 0) != 0;
}

void Process::kill() const {
  syscall(SYS_pidfd_send_signal, handle.get(), SIGKILL, nullptr, 0);
}

absl::Status Process::limit(int resource, uint64_t value) const {
  auto kind = static_cast<__rlimit_resource>(resource);
  rlimit limits = {};
  prlimit(pid, kind, nullptr, &limits);
  limits.rlim_cur = std::min<uint64_t>(value, limits.rlim_max);
  if (prlimit(pid, kind, &limits, nullptr) != 0)
    return systemError("cannot limit a process");
  return absl::OkStatus();
}
