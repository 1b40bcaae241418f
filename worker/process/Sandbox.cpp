//===- Sandbox.cpp - What confines a job ----------------------------------===//

#include "worker/process/Sandbox.h"

#include "sandbox/Landlock.h"

#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

using namespace mlird;

absl::StatusOr<Sandbox> Sandbox::prepare() {
  // Jobs inherit both.
  if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0)
    return systemError("cannot give up privileges");
  rlimit none = {0, 0};
  setrlimit(RLIMIT_CORE, &none);

  int abi = findLandlockAbi();
  MLIRD_ASSIGN_OR_RETURN(SyscallFilter filter,
                         SyscallFilter::compile(/*allowPaths=*/abi > 0));
  return Sandbox(abi, std::move(filter));
}

/// A stricter limit that the server was started under stays.
static absl::Status setLimit(int resource, uint64_t value) {
  rlimit limit;
  getrlimit(resource, &limit);
  limit.rlim_cur = limit.rlim_max = std::min<uint64_t>(value, limit.rlim_max);
  if (setrlimit(resource, &limit) != 0)
    return systemError("cannot limit the job");
  return absl::OkStatus();
}

/// Keeps only what does not hinder a sanitizer or the writing of a profile.
static absl::Status enterUnconfined(const wire::Fork &limits, int folder) {
  MLIRD_RETURN_IF_ERROR(setLimit(RLIMIT_STACK, limits.max_stack_bytes()));
  // Only the soft limit, which writeCoverage lifts.
  rlimit size;
  getrlimit(RLIMIT_FSIZE, &size);
  size.rlim_cur = std::min<uint64_t>(limits.max_output_bytes(), size.rlim_max);
  if (setrlimit(RLIMIT_FSIZE, &size) != 0 || fchdir(folder) != 0)
    return systemError("cannot prepare the job");
  return absl::OkStatus();
}

absl::Status Sandbox::enter(const wire::Fork &limits, int folder) const {
  if (limits.unconfined())
    return enterUnconfined(limits, folder);
  // RLIMIT_CORE does not stop a dump that the kernel hands to a program. The
  // worker stays dumpable, or the server could not open its /proc/PID/exe.
  if (prctl(PR_SET_DUMPABLE, 0) != 0)
    return systemError("cannot keep the job's data out of core dumps");
  // Unlike RLIMIT_AS, this leaves out the mapped input and the address space
  // that malloc only reserves.
  MLIRD_RETURN_IF_ERROR(setLimit(RLIMIT_DATA, limits.max_memory_bytes()));
  MLIRD_RETURN_IF_ERROR(setLimit(RLIMIT_STACK, limits.max_stack_bytes()));
  MLIRD_RETURN_IF_ERROR(setLimit(RLIMIT_FSIZE, limits.max_output_bytes()));
  if (landlockAbi > 0)
    MLIRD_RETURN_IF_ERROR(restrictFilesTo(folder));
  return filter.load();
}
