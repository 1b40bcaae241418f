//===- RetryPolicy.h - When to try the servers again ------------*- C++ -*-===//

#ifndef MLIRD_CLIENT_LIB_RETRYPOLICY_H
#define MLIRD_CLIENT_LIB_RETRYPOLICY_H

#include "support/Status.h"

#include <chrono>
#include <optional>
#include <vector>

namespace mlird::client {

using Clock = std::chrono::system_clock;
using Milliseconds = std::chrono::milliseconds;

/// Keeps one-shot clients from all doing the same.
uint32_t drawRandomNumber();

/// What one round over the servers has met, if none of them served.
struct Round {
  /// Set if a server is busy.
  std::optional<Milliseconds> busyWait;
  /// Set if a server cannot give the toolchain.
  std::string refusalCode;
  /// Whether a server's machine has failed the job.
  bool metTrouble = false;
  /// Whether a server gave no sign of life for seconds.
  bool metSilence = false;
  std::vector<std::string> reasons;
};

/// For the rounds of one call.
class RetryPolicy {
public:
  /// How likely it is that some server has a toolchain that others have
  /// refused.
  enum class Prospect { None, Unknown, Good };

  explicit RetryPolicy(bool isPrivate) : isPrivate(isPrivate) {}

  /// Returns how long to wait after a failed round, or nothing to give up.
  std::optional<Milliseconds> planNext(const Round &round, Prospect prospect);

private:
  std::optional<Milliseconds> afterRefusal(Prospect prospect);
  std::optional<Milliseconds> afterOutage();

  const bool isPrivate;
  int busyRounds = 0, refusedRounds = 0, troubledRounds = 0, failedRounds = 0;
  Clock::time_point firstRefusal, outageEnd;
};

} // namespace mlird::client

#endif // MLIRD_CLIENT_LIB_RETRYPOLICY_H
