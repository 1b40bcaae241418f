//===- Parallelism.cpp - How many jobs a process can hold -----------------===//

#include "client/common/Parallelism.h"

#include <algorithm>
#include <filesystem>
#include <sys/resource.h>

using namespace mlird;

/// The input, a copy of a pipe, the result's draft, and one that comes and
/// goes. A private server, which has the same limit, needs no more.
static constexpr rlim_t descriptorsPerJob = 4;
/// For connections, and for starting a private server.
static constexpr rlim_t spareDescriptors = 48;

size_t client::fitToDescriptors(size_t jobs) {
  rlimit limit;
  if (jobs == 1 || getrlimit(RLIMIT_NOFILE, &limit) != 0)
    return jobs;
  if (rlimit raised = {limit.rlim_max, limit.rlim_max};
      setrlimit(RLIMIT_NOFILE, &raised) == 0)
    limit = raised;
  rlim_t taken = spareDescriptors;
  std::error_code error;
  for (std::filesystem::directory_iterator entry("/proc/self/fd", error), end;
       entry != end; entry.increment(error))
    ++taken;
  rlim_t available = limit.rlim_cur - std::min(taken, limit.rlim_cur);
  return std::clamp<rlim_t>(available / descriptorsPerJob, 1, jobs);
}
