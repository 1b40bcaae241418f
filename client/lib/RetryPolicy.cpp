//===- RetryPolicy.cpp - When to try the servers again --------------------===//

#include "client/lib/RetryPolicy.h"

#include <unistd.h>

using namespace mlird;
using namespace mlird::client;
using namespace std::chrono_literals;

/// How long named servers may all be down, as while their proxy restarts.
static constexpr auto outagePatience = 1s;
/// Behind a proxy, the next attempt may reach a server that is not in trouble.
static constexpr int maxTroubledRounds = 10;

uint32_t client::drawRandomNumber() {
  uint32_t number = 0;
  getentropy(&number, sizeof number);
  return number;
}

/// One address may be a proxy for servers that differ. A refusal takes about a
/// millisecond, so asking often is how the right one is found.
std::optional<Milliseconds> RetryPolicy::afterRefusal(Prospect prospect) {
  constexpr int quickRounds = 64, maxRounds = 256;
  if (++refusedRounds == 1)
    firstRefusal = Clock::now();
  bool isGood = prospect == Prospect::Good;
  if (isPrivate || prospect == Prospect::None ||
      refusedRounds >= (isGood ? maxRounds : quickRounds) ||
      Clock::now() > firstRefusal + (isGood ? 30s : 5s))
    return std::nullopt;
  return refusedRounds < quickRounds ? 0ms : 20ms;
}

std::optional<Milliseconds> RetryPolicy::afterOutage() {
  // A private server may be on its way out, and is then started again.
  const int minFailedRounds = isPrivate ? 6 : 2;
  Milliseconds pause = 20ms * ((1 << failedRounds) - isPrivate);
  if (++failedRounds == 1)
    outageEnd = Clock::now() + (isPrivate ? 0s : outagePatience);
  if (failedRounds >= minFailedRounds && Clock::now() >= outageEnd)
    return std::nullopt;
  return pause;
}

std::optional<Milliseconds> RetryPolicy::planNext(const Round &round,
                                                  Prospect prospect) {
  if (round.busyWait) {
    // Each round waits longer, and chance keeps the clients apart.
    Milliseconds pause = *round.busyWait * (2 + std::min(busyRounds++, 6)) / 4;
    failedRounds = refusedRounds = 0;
    return pause + Milliseconds(drawRandomNumber() % (pause.count() + 1));
  }
  if (!round.refusalCode.empty())
    return afterRefusal(prospect);
  if (!round.metTrouble)
    return afterOutage();
  if (isPrivate || ++troubledRounds >= maxTroubledRounds)
    return std::nullopt;
  return 50ms * troubledRounds;
}
