//===- Stopwatch.h - Wall time, in the protocol's unit ----------*- C++ -*-===//

#ifndef MLIRD_SUPPORT_STOPWATCH_H
#define MLIRD_SUPPORT_STOPWATCH_H

#include <chrono>
#include <utility>

namespace mlird {

class Stopwatch {
public:
  double milliseconds() const {
    return std::chrono::duration<double, std::milli>(Clock::now() - start)
        .count();
  }

  /// Gives the milliseconds so far, and starts again.
  double lap() { return std::exchange(*this, Stopwatch()).milliseconds(); }

private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start = Clock::now();
};

} // namespace mlird

#endif // MLIRD_SUPPORT_STOPWATCH_H
