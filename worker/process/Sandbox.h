//===- Sandbox.h - What confines a job --------------------------*- C++ -*-===//

#ifndef MLIRD_WORKER_PROCESS_SANDBOX_H
#define MLIRD_WORKER_PROCESS_SANDBOX_H

#include "mlird/wire/worker.pb.h"
#include "worker/process/SyscallFilter.h"

namespace mlird {

/// Resource limits, Landlock and seccomp. None of them needs a privilege.
class Sandbox {
public:
  /// Does in the worker what need not be repeated for each job.
  static absl::StatusOr<Sandbox> prepare();

  /// The kernel's Landlock version, or 0 if jobs can open no file at all.
  int getLandlockAbi() const { return landlockAbi; }

  /// Confines this process for good, with `folder` as its working folder. If
  /// `limits` say unconfined, only its stack and its output are limited.
  absl::Status enter(const wire::Fork &limits, int folder) const;

private:
  Sandbox(int landlockAbi, SyscallFilter filter)
      : landlockAbi(landlockAbi), filter(std::move(filter)) {}

  int landlockAbi;
  SyscallFilter filter;
};

} // namespace mlird

#endif // MLIRD_WORKER_PROCESS_SANDBOX_H
