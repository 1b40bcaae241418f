//===- Rounding.cpp - Whether rounding explains a difference --------------===//

#include "client/mlird/values/Rounding.h"

#include <cmath>
#include <random>

using namespace mlird;
using namespace mlird::client;

/// How many times the noise that was seen a difference may be.
static constexpr int margin = 8;

std::vector<Outcome> client::runInOtherModes(Program &program,
                                             const Calls &calls,
                                             runner::Conditions conditions,
                                             double seconds) {
  using enum runner::Rounding;
  std::vector<Outcome> outcomes;
  for (runner::Rounding mode : {Upward, Downward, TowardZero}) {
    conditions.rounding = mode;
    outcomes.push_back(program.run(calls, conditions, seconds));
  }
  return outcomes;
}

/// Of the ops on narrow floats, the other modes reach only sums. So where a
/// call has such floats, its inputs move by a step of that. Gives 0 where it
/// has none.
static double findNarrowStep(const EntryPoint &entry) {
  double step = 0;
  for (const std::vector<Port> *ports : {&entry.inputs, &entry.results})
    for (const Port &port : *ports)
      if (port.type->isNarrowFloat())
        step = std::max(step, 0.75 * getEpsilon(*port.type));
  return step;
}

/// Says whether it changed anything.
static bool nudge(Tensor &tensor, double narrowStep, int direction,
                  std::mt19937_64 &engine) {
  if (!tensor.type->hasFloats())
    return false;
  // About what the order of a sum of some thousand terms can change.
  double step = narrowStep ? narrowStep : 16 * getEpsilon(*tensor.type);
  bool changed = false;
  for (size_t i = 0, count = tensor.countNumbers(); i < count; ++i) {
    double number = tensor.getNumber(i);
    bool isRound = std::trunc(256 * number) == 256 * number;
    if (!std::isfinite(number) || (isRound && !narrowStep))
      continue;
    tensor.setFloat(i,
                    number * (1 + (engine() % 2 ? step : -step) * direction));
    changed = true;
  }
  return changed;
}

static bool holdsWholeFloats(const Tensor &tensor, Number most) {
  for (size_t i = 0, count = tensor.countNumbers(); i < count; ++i)
    if (Number number = tensor.getNumber(i);
        std::trunc(number) != number || std::abs(number) > most)
      return false;
  return true;
}

/// Whether the calls do no more than count.
static bool onlyCounts(Program &program, const Calls &calls, uint8_t unsetByte,
                       double seconds) {
  for (const Call &call : calls)
    for (const Tensor &input : call.inputs)
      if (input.type->hasFloats() && !holdsWholeFloats(input, 1))
        return false;
  Outcome run = program.run(calls, {unsetByte}, seconds);
  for (const std::vector<Tensor> &outputs : run.outputs)
    for (const Tensor &output : outputs)
      if (!output.type->hasFloats() ||
          !holdsWholeFloats(output, 0.5 / getEpsilon(*output.type)))
        return false;
  return run.end.ok();
}

std::vector<Outcome> client::runOnNearbyInputs(Program &program,
                                               const Calls &calls,
                                               uint8_t unsetByte,
                                               double seconds) {
  auto isNarrow = [](const Call &call) {
    return findNarrowStep(*call.entry) > 0;
  };
  if (std::ranges::any_of(calls, isNarrow) &&
      onlyCounts(program, calls, unsetByte, seconds))
    return {};
  constexpr int pairs = 3;
  std::vector<Outcome> outcomes;
  for (int pair = 0; pair < pairs; ++pair) {
    // Of two opposite changes, one goes towards a threshold.
    for (int direction : {1, -1}) {
      std::mt19937_64 engine(pair);
      Calls nearby = calls;
      bool changed = false;
      for (Call &call : nearby)
        for (Tensor &input : call.inputs)
          changed |=
              nudge(input, findNarrowStep(*call.entry), direction, engine);
      if (!changed)
        return {};
      outcomes.push_back(program.run(nearby, {unsetByte}, seconds));
    }
  }
  return outcomes;
}

bool client::isWithinNoise(const Reference &reference, const Tensor &changed,
                           const std::vector<size_t> &outliers,
                           const Variants &ofOriginal) {
  Number noise = 0;
  std::vector<bool> isMoved(changed.countNumbers());
  for (const Tensor *variant : ofOriginal) {
    if (variant->shape != changed.shape)
      return true;
    for (size_t i = 0; i < isMoved.size(); ++i) {
      if (margin * reference.getDistance(*variant, i) >
          reference.getAllowed(i)) {
        isMoved[i] = true;
        noise = std::max(noise, reference.getError(*variant, i));
      }
    }
  }
  size_t moved = std::count(isMoved.begin(), isMoved.end(), true);
  return outliers.size() <= margin * moved &&
         std::ranges::all_of(outliers, [&](size_t i) {
           return reference.getError(changed, i) <= margin * noise;
         });
}

/// The furthest that a variant lies from `tensor` at `index`.
static Number findSpread(const Tensor &tensor, const Variants &variants,
                         size_t index) {
  Number spread = 0;
  for (const Tensor *variant : variants)
    if (variant->shape == tensor.shape)
      spread =
          std::max(spread, Reference::getDistance(tensor, *variant, index));
  return spread;
}

void client::dropOwnNoise(const Reference &reference, const Tensor &changed,
                          std::vector<size_t> &outliers,
                          const Variants &ofOriginal,
                          const Variants &ofChanged) {
  std::erase_if(outliers, [&](size_t i) {
    auto agrees = [&](const Tensor *variant) {
      return variant->shape == changed.shape &&
             reference.getDistance(*variant, i) <= reference.getAllowed(i);
    };
    // In a long sum the errors of a directed mode add up, and dwarf the real
    // one. If they do not, and the original rounds too, precision was lost.
    bool wasExact = findSpread(reference.getTensor(), ofOriginal, i) == 0;
    Number spread = findSpread(changed, ofChanged, i),
           distance = reference.getDistance(changed, i);
    return std::ranges::any_of(ofChanged, agrees) ||
           (wasExact ? distance <= margin * spread
                     : margin * distance <= spread && std::isfinite(distance));
  });
}
