//===- CrashPage.h - What a job leaves for its crash report -----*- C++ -*-===//

#ifndef MLIRD_PROTO_CRASHPAGE_H
#define MLIRD_PROTO_CRASHPAGE_H

#include <cstdint>

namespace mlird {

/// Memory that a job keeps up to date and the server reads once the job has
/// died. It starts as zeros. The server trusts no value in it, not even that
/// text is terminated.
struct CrashPage {
  enum class Cause : uint32_t {
    Unknown,
    OutOfMemory,
    OutOfStack,
    Trouble,
    Sanitizer
  };
  enum class Stage : uint32_t { Unknown, Reading, RunningPasses, Printing };

  /// The pass that one thread is running. Both are empty between passes.
  struct Activity {
    uint64_t thread;
    char pass[88];
    char op[160];
  };

  Cause cause;
  Stage stage;
  /// The thread that took a fatal signal, and its stack, innermost first.
  uint64_t crashedThread;
  uint64_t frames[64];
  /// In the order in which threads first ran a pass.
  Activity activities[64];
  /// With Trouble: the errno with which the server's machine failed the job.
  int32_t error;
};

} // namespace mlird

#endif // MLIRD_PROTO_CRASHPAGE_H
