//===- Limits.h - What one job may use --------------------------*- C++ -*-===//

#ifndef MLIRD_SERVER_REQUEST_LIMITS_H
#define MLIRD_SERVER_REQUEST_LIMITS_H

#include "support/ErrorCode.h"

#include <climits>
#include <cstdint>
#include <string>
#include <vector>

namespace mlird::server {

/// A limit, with what is needed to tell someone who has hit it.
struct Limit {
  enum class Unit { Count, Seconds, Bytes };

  const char *flag;
  ErrorCode code;
  const char *subject;
  Unit unit;
  uint64_t value;
  /// The values that its flag takes.
  uint64_t least = 1, most = unit == Unit::Bytes ? 1ull << 50 : INT_MAX;
  /// The readers of a private server's messages cannot give it a flag.
  bool isPrivate = false;

  /// Gives "<what>: the limit on <subject> is 8 MiB; raise it with <flag>".
  std::string explain(const std::string &what) const;
};

constexpr uint64_t leastJobMemory = 64 << 20;

/// Limits that have no flag.
constexpr size_t maxFilesInRequest = 10'000;
constexpr uint64_t maxUnaryReplySize = 64 << 20;

/// Gives MLIRD_SERVER_MAX_STACK for --max-stack.
std::string getVariableName(std::string_view flag);

/// What one run of a job may hold.
struct Allotment {
  uint64_t memory, output;

  bool operator==(const Allotment &) const = default;
};

/// The terms of one run of a job.
struct RunTerms {
  Allotment allotment;
  unsigned threads;
  /// The job's earlier runs count toward its limit on time.
  double spentMilliseconds;
};

struct Limits {
  using enum Limit::Unit;

  Limit time = {"--max-job-seconds", ErrorCode::LimitJobSeconds,
                "a job's run time", Seconds, 300};
  // The kernel leaves 128 MiB free below the main thread's stack.
  Limit stack = {"--max-stack",   ErrorCode::LimitStack,
                 "a job's stack", Bytes,
                 8 << 20,         1 << 20,
                 120 << 20};
  // The defaults of these three depend on the machine.
  Limit memory = {
      "--max-job-memory", ErrorCode::LimitJobMemory, "a job's memory", Bytes, 0,
      leastJobMemory};
  Limit input = {"--max-input", ErrorCode::LimitInput, "a request's files",
                 Bytes, 0};
  Limit output = {"--max-output", ErrorCode::LimitOutput, "a job's output",
                  Bytes, 0};
  Limit diagnostics = {"--max-diagnostics", ErrorCode::LimitDiagnostics,
                       "the number of diagnostics", Count, 100'000};
  Limit diagnosticBytes = {"--max-diagnostic-bytes",
                           ErrorCode::LimitDiagnosticBytes,
                           "the size of diagnostics", Bytes, 64 << 20};

  /// Each of these gets its flag.
  std::vector<Limit *> getAll() {
    return {&time,   &memory,      &stack,          &input,
            &output, &diagnostics, &diagnosticBytes};
  }

  /// Whether the running jobs share one limit on output, as they do memory.
  bool sharesOutput = false;

  /// What a job may hold that the scheduler has given `grant` of memory.
  Allotment allot(uint64_t grant) const;
};

} // namespace mlird::server

#endif // MLIRD_SERVER_REQUEST_LIMITS_H
