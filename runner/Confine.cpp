//===- Confine.cpp - Giving up the user's rights --------------------------===//

#include "runner/Confine.h"

#include <cerrno>
#include <cstring>
#include <fstream>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

using namespace mlird::runner;

static std::string explain(bool worked) {
  return worked ? ""
                : std::string("cannot confine the process for the model: ") +
                      std::strerror(errno);
}

/// A stricter limit that mlird was started under stays.
static bool setLimit(int resource, uint64_t value) {
  rlimit limit;
  getrlimit(resource, &limit);
  limit.rlim_cur = limit.rlim_max = std::min<uint64_t>(value, limit.rlim_max);
  return setrlimit(resource, &limit) == 0;
}

/// What already counts against RLIMIT_DATA, such as a sanitizer's shadow.
static uint64_t measureData() {
  std::ifstream statm("/proc/self/statm");
  uint64_t pages = 0;
  for (int field = 0; field < 6; ++field)
    statm >> pages;
  return pages * getpagesize();
}

static bool addFilter(const std::string &code) {
  std::vector<sock_filter> program(code.size() / sizeof(sock_filter));
  code.copy(reinterpret_cast<char *>(program.data()),
            program.size() * sizeof(sock_filter));
  sock_fprog filter = {static_cast<unsigned short>(program.size()),
                       program.data()};
  return prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) == 0;
}

std::string mlird::runner::confineForLoading(const Bounds &bounds) {
  // Code without optimization has large frames. Linux leaves 128 MiB free.
  constexpr uint64_t stackBytes = 120 << 20;
  return explain(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
                 setLimit(RLIMIT_CORE, 0) && setLimit(RLIMIT_FSIZE, 0) &&
                 setLimit(RLIMIT_STACK, stackBytes) &&
                 setLimit(RLIMIT_DATA, measureData() + bounds.memoryBytes) &&
                 (bounds.ruleset < 0 || syscall(SYS_landlock_restrict_self,
                                                bounds.ruleset, 0) == 0) &&
                 addFilter(bounds.whileLoading));
}

std::string mlird::runner::confineForRunning(const Bounds &bounds) {
  // RLIMIT_CORE does not stop a dump that the kernel hands to a program.
  return explain(prctl(PR_SET_DUMPABLE, 0) == 0 &&
                 addFilter(bounds.whileRunning));
}
