//===- Comparison.cpp - Two modules on many sets of inputs ----------------===//

#include "client/mlird/values/Comparison.h"

#include "client/mlird/values/FurtherSets.h"
#include "client/mlird/values/Stability.h"

using namespace mlird;
using namespace mlird::client;

/// The original first gets a short time, since a made-up input may keep a loop
/// going for ever. Only if that is never enough does it get the whole limit.
static constexpr double firstPatience = 0.5;
static constexpr size_t firstTimeouts = 4, mostTimeouts = 8;

/// A slow module gets two sets, and then no more once it has used this.
static constexpr double effortSeconds = 5;

/// What the original may use on one of the further sets.
static constexpr double furtherPatience = 0.2;

namespace {
/// Gathers the evidence for one subject.
class Comparison {
public:
  Comparison(Program &original, Program &changed,
             const std::string &changedName, const ComparisonOptions &options,
             Finding &finding)
      : original(original), changed(changed), changedName(changedName),
        options(options), finding(finding) {}

  void tryCalls(const Calls &calls) {
    take(calls, options.timeLimit, /*isMadeUp=*/false);
  }
  void trySubject(const Subject &subject);
  /// Adds the tally to the finding, and a doubt if the evidence is too little.
  void conclude(const std::string &name);

private:
  Reception take(absl::StatusOr<Calls> calls, double seconds, bool isMadeUp);
  Reception judge(Trial trial, bool isMadeUp);
  Reception skip(const std::string &reason);
  FurtherReception takeFurther(FurtherSet set);
  void noteSizes(const Calls &calls);
  size_t countTaken() const { return tally.same + tally.rounded; }

  Program &original, &changed;
  const std::string &changedName;
  const ComparisonOptions &options;
  Finding &finding;
  Tally tally;
  /// The further sets that agree. They can show a fault, but are too odd to
  /// make up for the usual ones.
  size_t furtherSame = 0;
  std::map<Axis, int64_t> largestSizes;
  size_t timeouts = 0;
  /// Of the original's runs that ended.
  double longestSeconds = 0, totalSeconds = 0;
  /// Of the quickest set that was taken.
  double leastSeconds = std::numeric_limits<double>::infinity();
  std::string doubt, skipReason, rounded;
};
} // namespace

Reception Comparison::skip(const std::string &reason) {
  if (tally.skipped++ == 0)
    skipReason = reason;
  return Reception::Refused;
}

void Comparison::noteSizes(const Calls &calls) {
  for (const Call &call : calls) {
    for (size_t i = 0; const Port &port : call.entry->inputs) {
      const Shape &shape = call.inputs[i++].shape;
      for (size_t axis = 0; axis < shape.size(); ++axis) {
        if (port.shape[axis] != dynamicSize)
          continue;
        int64_t &largest = largestSizes[{&port, axis}];
        largest = std::max(largest, shape[axis]);
      }
    }
  }
}

Reception Comparison::judge(Trial trial, bool isMadeUp) {
  Judgement judgement =
      trial.judge(changed, options.tolerance, options.timeLimit);
  if (!judgement.difference && judgement.doubt.ok()) {
    Judgement expected = trial.judgeExpected(options.tolerance);
    finding.isFromExpected = expected.difference.has_value();
    if (expected.difference || !expected.rounded.empty())
      judgement = std::move(expected);
  }
  if (judgement.difference) {
    finding.difference = std::move(judgement.difference);
    finding.trial = std::move(trial);
    return Reception::Enough;
  }
  if (judgement.isUndefined)
    return skip(changedName + " " + messageOf(judgement.doubt));
  if (!judgement.doubt.ok()) {
    doubt = changedName + " " + messageOf(judgement.doubt);
    // Other sizes may still show a difference.
    return absl::IsInvalidArgument(judgement.doubt) ? Reception::Refused
                                                    : Reception::Enough;
  }
  if (isMadeUp && trial.givesOnlyNaN())
    return skip("the original gives only NaN");
  if (!judgement.rounded.empty())
    rounded = judgement.rounded;
  else if (isMadeUp)
    noteSizes(trial.getCalls());
  leastSeconds = std::min(leastSeconds, trial.getSeconds());
  ++(judgement.rounded.empty() ? tally.same : tally.rounded);
  return Reception::Taken;
}

Reception Comparison::take(absl::StatusOr<Calls> calls, double seconds,
                           bool isMadeUp) {
  if (!calls.ok())
    return skip("an input cannot be made: " + messageOf(calls.status()));
  absl::StatusOr<Trial> trial =
      Trial::begin(original, *std::move(calls), seconds);
  if (trial.ok()) {
    longestSeconds = std::max(longestSeconds, trial->getSeconds());
    totalSeconds += trial->getSeconds();
    return judge(*std::move(trial), isMadeUp);
  }
  std::string reason = "the original " + messageOf(trial.status());
  if (!absl::IsDeadlineExceeded(trial.status()))
    return skip(reason);
  ++timeouts;
  skip(reason);
  if (seconds == options.timeLimit)
    skipReason = reason + " (raise --time-limit if it is only slow)";
  return Reception::TooSlow;
}

FurtherReception Comparison::takeFurther(FurtherSet set) {
  double patience = std::min(furtherPatience, options.timeLimit);
  absl::StatusOr<Trial> trial =
      Trial::begin(original, std::move(set.calls), patience);
  if (!trial.ok())
    return {absl::IsDeadlineExceeded(trial.status()) ? Reception::TooSlow
                                                     : Reception::Refused};
  Judgement judgement =
      trial->judge(changed, options.tolerance, options.timeLimit);
  if (judgement.difference) {
    if (set.hasOddFloats &&
        !isStable(original, changed, trial->getCalls(), patience))
      return {Reception::Refused};
    finding.difference = std::move(judgement.difference);
    finding.trial = *std::move(trial);
    return {Reception::Enough};
  }
  // It may hang. Any other doubt only leaves this set out.
  if (absl::IsDeadlineExceeded(judgement.doubt)) {
    doubt = changedName + " " + messageOf(judgement.doubt);
    return {Reception::Enough};
  }
  if (!judgement.doubt.ok())
    return {Reception::Refused};
  if (judgement.rounded.empty() && !trial->givesOnlyNaN()) {
    ++furtherSame;
    noteSizes(trial->getCalls());
  }
  return {Reception::Taken, trial->getSeconds()};
}

void Comparison::trySubject(const Subject &subject) {
  bool isMadeUp = InputDrawer(subject, 0).countElements(1) > 0;
  auto draw = [&](double patience, size_t allowedTimeouts) {
    timeouts = 0;
    return drawInputSets(
        subject, options.drawing, [&](absl::StatusOr<Calls> calls) {
          double seconds = countTaken()
                               ? std::min(patience, 0.1) + 100 * longestSeconds
                               : patience;
          Reception reception = take(
              std::move(calls), std::min(seconds, options.timeLimit), isMadeUp);
          bool isSpent = countTaken() ? timeouts >= mostTimeouts ||
                                            (countTaken() >= 2 &&
                                             totalSeconds > effortSeconds)
                                      : timeouts >= allowedTimeouts ||
                                            totalSeconds > options.timeLimit;
          return isSpent ? Reception::Enough : reception;
        });
  };
  std::optional<Recipe> base =
      draw(options.patience.value_or(firstPatience), firstTimeouts);
  if (base && !finding.difference && doubt.empty())
    drawFurtherSets(
        subject, *base, leastSeconds, options.drawing,
        [&](FurtherSet set) { return takeFurther(std::move(set)); });
  if (countTaken() || !timeouts || finding.difference || !doubt.empty() ||
      options.patience || options.timeLimit <= firstPatience)
    return;
  tally = {};
  draw(options.timeLimit, 1);
}

void Comparison::conclude(const std::string &name) {
  for (const auto &[axis, size] : largestSizes)
    finding.tally.largestSizes.insert(size);
  finding.tally.same += tally.same + furtherSame;
  finding.tally.rounded += tally.rounded;
  finding.tally.skipped += tally.skipped;
  if (!finding.doubt.empty() || finding.difference)
    return;
  if (!doubt.empty())
    finding.doubt = doubt;
  else if (!countTaken())
    finding.doubt = absl::StrCat(
        "no inputs of ", name, " prove anything, since ", skipReason,
        "; give inputs that suit it with --input or --calls");
  else if (2 * tally.same < tally.rounded)
    finding.doubt = absl::StrCat("rounding alone changes ", rounded,
                                 " as much as it differs, on ", tally.rounded,
                                 " of ", countTaken(),
                                 " sets of inputs; give inputs that are less "
                                 "sensitive, or a wider tolerance with --rtol");
}

Finding client::compare(Program &original, Program &changed,
                        const std::string &changedName, const Plan &plan,
                        const ComparisonOptions &options) {
  Finding finding;
  auto begin = [&] {
    return Comparison(original, changed, changedName, options, finding);
  };
  if (plan.calls) {
    Comparison comparison = begin();
    comparison.tryCalls(*plan.calls);
    comparison.conclude("these calls");
    return finding;
  }

  // A pass may also have made state of what was none.
  bool repeats =
      original.getDescription().hasState || changed.getDescription().hasState;
  std::vector<Subject> subjects;
  for (const EntryPoint *entry : plan.entries)
    subjects.push_back({{entry}, plan.given, repeats});
  // One entry point may read what another wrote.
  if (repeats && plan.entries.size() > 1)
    subjects.push_back({plan.entries, {}, repeats});
  for (const Subject &subject : subjects) {
    Comparison comparison = begin();
    comparison.trySubject(subject);
    comparison.conclude(subject.entries.size() > 1
                            ? "the entry points in turn"
                            : "'" + subject.entries.front()->name + "'");
    if (finding.difference)
      break;
  }
  return finding;
}
