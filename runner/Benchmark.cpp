//===- Benchmark.cpp - The time of a call and of its nodes ----------------===//

#include "runner/Benchmark.h"

#include <algorithm>
#include <chrono>
#include <unordered_map>

using namespace mlird::runner;
using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

static constexpr Seconds warmUpTime = 200ms, measuringTime = 1s;
static constexpr size_t fewestSamples = 5;
/// Much longer than it takes to read the clock.
static constexpr Seconds shortestSample = 20us;

namespace {
/// Puts the time between two events down to the node that the first one named.
class NodeClock {
public:
  void start() {
    current = &totals[""];
    since = Clock::now();
  }

  void enter(const char *name) {
    stop();
    current = &totals[name];
    // The search for the name is no node's time.
    since = Clock::now();
  }

  void stop() { *current += Clock::now() - since; }

  std::map<std::string, double> getSeconds() const {
    std::map<std::string, double> seconds;
    for (auto [name, total] : totals)
      seconds[name] += total.count();
    return seconds;
  }

private:
  std::unordered_map<const char *, Seconds> totals;
  Seconds *current = nullptr;
  Clock::time_point since;
};
} // namespace

/// Null unless calls are being timed. The hook can be given no argument.
static NodeClock *nodeClock = nullptr;

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" void mlird_enter_node(const char *name) {
  if (nodeClock)
    nodeClock->enter(name);
}

/// Takes samples of `batch` calls each, until `duration` has passed and it has
/// `fewest`.
static std::optional<Measurement> sample(Model &model, Call &call, bool resets,
                                         size_t batch, Seconds duration,
                                         size_t fewest) {
  Measurement measurement;
  NodeClock clock;
  nodeClock = &clock;
  bool works = true;
  for (auto end = Clock::now() + duration;
       works && (Clock::now() < end || measurement.samples.size() < fewest);) {
    if (resets)
      model.reset();
    Clock::time_point start = Clock::now();
    clock.start();
    for (size_t i = 0; works && i < batch; ++i)
      works = call.run();
    clock.stop();
    measurement.samples.push_back(Seconds(Clock::now() - start).count() /
                                  batch);
    measurement.calls += batch;
  }
  nodeClock = nullptr;
  measurement.nodes = clock.getSeconds();
  return works ? std::optional(std::move(measurement)) : std::nullopt;
}

std::optional<Measurement> mlird::runner::measure(Model &model, Call &call,
                                                  bool resets) {
  std::optional<Measurement> warmUp =
      sample(model, call, resets, /*batch=*/1, warmUpTime, /*fewest=*/1);
  if (!warmUp)
    return std::nullopt;
  Seconds fastest = std::max<Seconds>(
      Seconds(std::ranges::min(warmUp->samples)), shortestSample / 1000);
  size_t batch = resets ? 1 : 1 + shortestSample / fastest;
  return sample(model, call, resets, batch, measuringTime, fewestSamples);
}
