//===- Stability.cpp - Whether odd floats suit a module -------------------===//

#include "client/mlird/values/Stability.h"

#include "client/mlird/values/Rounding.h"

#include <cmath>

using namespace mlird;
using namespace mlird::client;

static bool isFinite(const Tensor &tensor) {
  for (size_t i = 0, count = tensor.countNumbers(); i < count; ++i)
    if (!std::isfinite(tensor.getNumber(i)))
      return false;
  return true;
}

/// An f16 ends so soon that a reordered sum may overflow where the original's
/// does not.
static bool overflowsShortRange(const Outcome &run) {
  for (const std::vector<Tensor> &outputs : run.outputs)
    for (const Tensor &output : outputs)
      if (output.type->isNarrowFloat() &&
          getLeastNormal(*output.type) > 1e-30 && !isFinite(output))
        return true;
  return false;
}

static bool staysClose(const Outcome &run, const Outcome &variant) {
  if (!variant.end.ok())
    return false;
  for (size_t call = 0; call < run.outputs.size(); ++call) {
    for (size_t i = 0; const Tensor &output : run.outputs[call]) {
      const Tensor &moved = variant.outputs[call][i++];
      // The errors of a directed mode add up.
      Tolerance tolerance = {.slack = output.type->isNarrowFloat() ? 4. : 100.};
      if (!isFinite(output) || moved.shape != output.shape ||
          !Reference(output, tolerance).findOutliers(moved).empty())
        return false;
    }
  }
  return true;
}

bool client::isStable(Program &original, Program &changed, const Calls &calls,
                      double seconds) {
  Outcome run = original.run(calls, {}, seconds);
  auto isClose = [&](const Outcome &variant) {
    return staysClose(run, variant);
  };
  return run.end.ok() &&
         std::ranges::all_of(runInOtherModes(original, calls, {}, seconds),
                             isClose) &&
         !overflowsShortRange(changed.run(calls, {}, seconds));
}
