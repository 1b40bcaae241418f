//===- Benchmark.h - The time of a call and of its nodes --------*- C++ -*-===//

#ifndef MLIRD_RUNNER_BENCHMARK_H
#define MLIRD_RUNNER_BENCHMARK_H

#include "runner/Call.h"

#include <optional>

namespace mlird::runner {

/// Warms up, and repeats the call for about a second. With `resets`, each call
/// starts from the initial state. Gives nothing if a call fails.
std::optional<Measurement> measure(Model &model, Call &call, bool resets);

} // namespace mlird::runner

#endif // MLIRD_RUNNER_BENCHMARK_H
