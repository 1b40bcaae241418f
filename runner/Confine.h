//===- Confine.h - Giving up the user's rights ------------------*- C++ -*-===//

#ifndef MLIRD_RUNNER_CONFINE_H
#define MLIRD_RUNNER_CONFINE_H

#include "runner/Channel.h"

namespace mlird::runner {

// Each gives an error's message, which is empty if there was none.
[[nodiscard]] std::string confineForLoading(const Bounds &bounds);
[[nodiscard]] std::string confineForRunning(const Bounds &bounds);

} // namespace mlird::runner

#endif // MLIRD_RUNNER_CONFINE_H
