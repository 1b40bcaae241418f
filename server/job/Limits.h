//===- Limits.h - What one job may use --------------------------*- C++ -*-===//

#ifndef MLIRD_SERVER_JOB_LIMITS_H
#define MLIRD_SERVER_JOB_LIMITS_H

#include <cstdint>
#include <string>

namespace mlird::server {

/// A limit, with what is needed to tell someone who has hit it.
struct Limit {
  enum class Unit { Count, Seconds, Bytes };

  const char *flag;
  const char *subject;
  Unit unit;
  uint64_t value;

  /// Gives "<what>: the limit on <subject> is 8 MiB; raise it with <flag>".
  std::string explain(const std::string &what) const;
};

struct Limits {
  using enum Limit::Unit;

  Limit time = {"--max-job-seconds", "a job's run time", Seconds, 300};
  /// The default depends on the machine.
  Limit memory = {"--max-job-memory", "a job's memory", Bytes, 0};
  Limit stack = {"--max-stack", "a job's stack", Bytes, 8 << 20};
  Limit input = {"--max-input", "a request's files", Bytes, 4ull << 30};
  Limit output = {"--max-output", "a job's output", Bytes, 4ull << 30};
  Limit diagnostics = {"--max-diagnostics", "the number of diagnostics", Count,
                       100'000};
  Limit diagnosticBytes = {"--max-diagnostic-bytes", "the size of diagnostics",
                           Bytes, 64 << 20};
};

} // namespace mlird::server

#endif // MLIRD_SERVER_JOB_LIMITS_H
