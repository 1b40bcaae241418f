//===- Trial.cpp - The original's answer to one set of inputs -------------===//

#include "client/mlird/values/Trial.h"

#include "client/mlird/tensors/TensorText.h"

#include "absl/strings/str_format.h"

#include <cmath>
#include <csignal>

using namespace mlird;
using namespace mlird::client;

using Kind = Difference::Kind;

/// As a float, 48.56 and NaN. As an integer, large and -1. As a bool, both.
static constexpr uint8_t unsetBytes[] = {0x42, 0xFF};
/// Those two can give the same after a comparison or a mask.
static constexpr uint8_t otherUnsetBytes[] = {0x00, 0x01, 0x7F, 0x80, 0xBD};

/// A run hangs once it has used this many times the original's processor time,
/// and a second at least. It gets a few seconds if the limit allows.
static constexpr double hangFactor = 1000, leastHangSeconds = 1,
                        usualHangSeconds = 2;

/// Floats that rounding keeps within both of these still show that a module is
/// right: a share of their unit, and a multiple of the tolerance.
static constexpr double closeError = 1e-3, closeFactor = 100;

static bool isEqual(const Tensor &one, const Tensor &other) {
  return one.shape == other.shape && one.data == other.data;
}

static bool isEqualRun(const Outcome &one, const Outcome &other) {
  return one.end.code() == other.end.code() &&
         std::ranges::equal(one.outputs, other.outputs,
                            [](const auto &these, const auto &those) {
                              return std::ranges::equal(these, those, isEqual);
                            });
}

static bool passesMemrefs(const Call &call) {
  return std::ranges::any_of(call.entry->inputs, &Port::isInPlace);
}

/// Completes "the module".
static std::string describeEnd(const Outcome &run) {
  const absl::Status &end = run.end;
  if (absl::IsDeadlineExceeded(end))
    return absl::StrFormat("has not returned after %.1f s of processor time",
                           run.seconds);
  if (absl::IsAborted(end) && run.signal)
    return absl::StrCat("ends with signal ", run.signal, " (",
                        strsignal(run.signal), ")");
  if (absl::IsAborted(end))
    return "exits";
  if (absl::IsFailedPrecondition(end))
    return "fails a check: " + messageOf(end);
  if (absl::IsOutOfRange(end))
    return "needs more than --memory-limit allows: " + messageOf(end);
  return "cannot be run: " + messageOf(end);
}

absl::StatusOr<Trial> Trial::begin(Program &original, Calls calls,
                                   double seconds) {
  Outcome runs[2] = {original.run(calls, {unsetBytes[0]}, seconds)};
  bool takesSpread = true;
  if (runs[0].end.ok()) {
    runs[1] = original.run(
        calls, {.unsetByte = unsetBytes[1], .spreadsMemrefs = true}, seconds);
    // A module may count on more than its types say.
    takesSpread = isEqualRun(runs[0], runs[1]);
    if (!takesSpread && std::ranges::any_of(calls, passesMemrefs))
      runs[1] = original.run(calls, {unsetBytes[1]}, seconds);
  }
  for (const Outcome &run : runs)
    if (!run.end.ok())
      return absl::Status(run.end.code(), describeEnd(run));
  for (size_t call = 0; call < calls.size(); ++call)
    for (size_t i = 0; const Port *port : calls[call].entry->listOutputs())
      if (size_t output = i++; !isEqual(runs[0].outputs[call][output],
                                        runs[1].outputs[call][output]))
        return absl::UnknownError(
            "reads unset memory, or for another reason gives '" + port->name +
            "' other values each time");
  runs[0].seconds = std::min(runs[0].seconds, runs[1].seconds);
  runs[0].poison = std::max(runs[0].poison, runs[1].poison);
  return Trial(original, std::move(calls), std::move(runs[0]), takesSpread);
}

bool Trial::givesOnlyNaN() const {
  bool hasNaN = false;
  for (const std::vector<Tensor> &outputs : outcome.outputs) {
    for (const Tensor &output : outputs) {
      for (size_t i = 0, count = output.countNumbers(); i < count; ++i) {
        if (!std::isnan(output.getNumber(i)))
          return false;
        hasNaN = true;
      }
    }
  }
  return hasNaN;
}

static double allowForVariant(const Outcome &run) {
  return 0.2 + 10 * run.seconds;
}

const std::vector<Outcome> &Trial::getVariants() {
  if (!variants) {
    double seconds = allowForVariant(outcome);
    variants = runInOtherModes(*original, calls, {unsetBytes[0]}, seconds);
    for (Outcome &nearby :
         runOnNearbyInputs(*original, calls, unsetBytes[0], seconds))
      variants->push_back(std::move(nearby));
  }
  return *variants;
}

static Variants pick(const std::vector<Outcome> &runs, size_t call,
                     size_t output) {
  Variants picked;
  for (const Outcome &run : runs)
    if (call < run.outputs.size())
      picked.push_back(&run.outputs[call][output]);
  return picked;
}

static void describeValue(const Reference &reference, const Tensor &changed,
                          const std::vector<size_t> &outliers,
                          Difference &difference) {
  size_t parts = changed.type->size / changed.type->getPartSize();
  auto getError = [&](size_t i) { return reference.getError(changed, i); };
  size_t element = std::ranges::max(outliers, {}, getError) / parts;
  difference.before = formatElement(reference.getTensor(), element);
  difference.after = formatElement(changed, element);
  difference.index = changed.shape;
  for (size_t axis = changed.shape.size(); axis-- > 0;
       element /= changed.shape[axis])
    difference.index[axis] = element % changed.shape[axis];
  difference.total = changed.countElements();
  for (size_t i = 0; i < outliers.size(); ++i)
    difference.count +=
        i == 0 || outliers[i] / parts != outliers[i - 1] / parts;
}

void Trial::judgeOutput(size_t call, size_t output, const Tensor &changed,
                        const Tolerance &tolerance, const GetVariants &getOwn,
                        Judgement &judgement) {
  const Tensor &tensor = outcome.outputs[call][output];
  if (judgement.difference || isEqual(tensor, changed))
    return;
  const EntryPoint &entry = *calls[call].entry;
  Difference difference = {.call = call, .port = entry.listOutputs()[output]};
  std::string name = "'" + difference.port->name + "' of '" + entry.name + "'";

  if (tensor.shape != changed.shape) {
    auto hasShape = [&](const Tensor *variant) {
      return variant->shape == tensor.shape;
    };
    if (!std::ranges::all_of(pick(getVariants(), call, output), hasShape) ||
        std::ranges::any_of(pick(getOwn(), call, output), hasShape)) {
      judgement.rounded = name;
      return;
    }
    difference.kind = Kind::Shape;
    difference.before = formatShape(tensor.shape);
    difference.after = formatShape(changed.shape);
    judgement.difference = difference;
    return;
  }

  Reference reference(tensor, tolerance);
  const std::vector<size_t> outliers = reference.findOutliers(changed);
  if (outliers.empty())
    return;
  Variants ofOriginal = pick(getVariants(), call, output);
  if (std::vector<size_t> left = outliers;
      !isWithinNoise(reference, changed, left, ofOriginal)) {
    dropOwnNoise(reference, changed, left, ofOriginal,
                 pick(getOwn(), call, output));
    if (!isWithinNoise(reference, changed, left, ofOriginal)) {
      difference.kind = Kind::Value;
      describeValue(reference, changed, outliers, difference);
      judgement.difference = difference;
      return;
    }
  }
  auto isClose = [&](size_t i) {
    return reference.getError(changed, i) <= closeError &&
           reference.getDistance(changed, i) <=
               closeFactor * reference.getAllowed(i);
  };
  if (tolerance.relative || !std::ranges::all_of(outliers, isClose))
    judgement.rounded = name;
}

void Trial::judgeEnd(const Outcome &run, Program::Form form,
                     Judgement &judgement) {
  size_t call = run.outputs.size();
  std::string what = describeEnd(run);
  double hangSeconds = std::max(leastHangSeconds, hangFactor * outcome.seconds);
  // SIGKILL is the answer of a machine that has run out of memory.
  bool isMachine =
      run.signal == SIGKILL || (run.signal == SIGILL && form.isForChosenCpu);
  Kind kind;
  if (absl::IsFailedPrecondition(run.end)) {
    kind = Kind::FailedCheck;
  } else if (absl::IsAborted(run.end) && !isMachine) {
    kind = Kind::Crash;
  } else if (absl::IsDeadlineExceeded(run.end) && run.seconds >= hangSeconds) {
    kind = Kind::Hang;
  } else {
    if (absl::IsDeadlineExceeded(run.end))
      absl::StrAppendFormat(
          &what, ", and may only be slow; to tell, give --time-limit %.0f",
          std::ceil(hangSeconds));
    judgement.doubt = absl::Status(run.end.code(), what);
    return;
  }
  auto endsAlike = [&](const Outcome &variant) {
    return variant.outputs.size() == call &&
           variant.end.code() == run.end.code();
  };
  if (kind != Kind::Crash && std::ranges::any_of(getVariants(), endsAlike))
    judgement.rounded = "whether '" + calls[call].entry->name + "' returns";
  else
    judgement.difference = {.kind = kind, .call = call, .after = what};
}

static bool dependsOnUnsetByte(Program &program, const Calls &calls,
                               runner::Conditions conditions,
                               const Outcome &run) {
  return std::ranges::any_of(otherUnsetBytes, [&](uint8_t byte) {
    conditions.unsetByte = byte;
    return !isEqualRun(run,
                       program.run(calls, conditions, allowForVariant(run)));
  });
}

/// Says what the original does that may leave a pass free to give `run`.
std::string Trial::findUndefined(Program &changed,
                                 runner::Conditions conditions,
                                 const Outcome &run) {
  if (outcome.poison == runner::Poison::Used)
    return "uses poison";
  if (!readsUnsetMemory)
    readsUnsetMemory = dependsOnUnsetByte(*original, calls, {}, outcome);
  if (*readsUnsetMemory)
    return "reads unset memory or poison";
  if (outcome.poison == runner::Poison::None)
    return "";
  // The original seems to discard its poison later. A module that lets it
  // through has lost the guard, but any other may have made use of it.
  bool letsThrough = changed.getForm().isPlain &&
                     !absl::IsDeadlineExceeded(run.end) &&
                     dependsOnUnsetByte(changed, calls, conditions, run);
  return letsThrough ? "" : "makes poison";
}

Judgement Trial::judgeRun(Program &changed, runner::Conditions conditions,
                          const Tolerance &tolerance, double timeLimit) {
  double seconds = std::max(usualHangSeconds, hangFactor * outcome.seconds);
  Outcome run = changed.run(calls, conditions, std::min(seconds, timeLimit));
  std::optional<std::vector<Outcome>> own;
  auto getOwn = [&]() -> const std::vector<Outcome> & {
    if (!own)
      own = runInOtherModes(changed, calls, conditions, allowForVariant(run));
    return *own;
  };
  Judgement judgement;
  for (size_t call = 0; call < run.outputs.size(); ++call)
    for (size_t output = 0; output < run.outputs[call].size(); ++output)
      judgeOutput(call, output, run.outputs[call][output], tolerance, getOwn,
                  judgement);
  if (!judgement.difference && !run.end.ok())
    judgeEnd(run, changed.getForm(), judgement);

  std::optional<Difference> &difference = judgement.difference;
  if (!difference)
    return judgement;
  if (std::string what = findUndefined(changed, conditions, run); !what.empty())
    return {.doubt = absl::UnknownError("differs where the original " + what),
            .isUndefined = true};
  if (difference->port && changed.getForm().isPlain) {
    conditions.unsetByte ^= unsetBytes[0] ^ unsetBytes[1];
    Outcome again = changed.run(calls, conditions, allowForVariant(run));
    size_t call = difference->call;
    difference->readsUnsetMemory =
        call < again.outputs.size() &&
        !std::ranges::equal(run.outputs[call], again.outputs[call], isEqual);
  }
  return judgement;
}

Judgement Trial::judge(Program &changed, const Tolerance &tolerance,
                       double timeLimit) {
  Judgement first = judgeRun(changed, {unsetBytes[0]}, tolerance, timeLimit);
  if (first.difference || !first.doubt.ok() || !changed.getForm().isPlain)
    return first;
  Judgement second = judgeRun(
      changed, {.unsetByte = unsetBytes[1], .spreadsMemrefs = takesSpread},
      tolerance, timeLimit);
  if (second.rounded.empty())
    second.rounded = first.rounded;
  return second;
}

Judgement Trial::judgeExpected(Tolerance tolerance) {
  // A framework has approximations of its own.
  tolerance.slack = 10;
  const std::vector<Outcome> none;
  auto getNone = [&]() -> const std::vector<Outcome> & { return none; };
  Judgement judgement;
  for (size_t call = 0; call < calls.size(); ++call)
    for (size_t output = 0; output < calls[call].expected.size(); ++output)
      if (const std::optional<Tensor> &expected = calls[call].expected[output])
        judgeOutput(call, output, *expected, tolerance, getNone, judgement);
  return judgement;
}
