//===- Check.cpp - Finds the pass that changed the values -----------------===//

#include "client/mlird/check/Check.h"

#include "client/mlird/check/GivenInputs.h"

using namespace mlird;
using namespace mlird::client;

Check::Check(const Arguments &arguments, const JobSender &sender,
             const Confinement &confinement, const Snapshots &snapshots,
             std::optional<double> patience)
    : arguments(arguments), snapshots(snapshots),
      changes(snapshots.listChanges()),
      options{.tolerance = {arguments.values.relativeTolerance,
                            arguments.values.absoluteTolerance},
              // A pass that may lose precision loses range as well.
              .drawing = {arguments.values.seed,
                          arguments.values.drawsNonFinite,
                          arguments.values.relativeTolerance.value_or(0) == 0},
              .timeLimit = arguments.values.timeLimit,
              .patience = patience},
      libraries(sender, confinement, arguments.threads) {}

std::string Check::nameModule(size_t position) const {
  return position == 0 ? "the original"
                       : "the module after '" +
                             snapshots.getPassName(changes[position]) + "'";
}

void Check::addSuspects(size_t from, size_t to) {
  for (size_t position = from + 1; position <= to; ++position) {
    size_t step = changes[position];
    verdict.suspects.push_back(
        {step, step - snapshots.getFirst(), snapshots.getPassName(step)});
  }
}

absl::StatusOr<Lowered> Check::lowerCallable(const Task &task) {
  MLIRD_ASSIGN_OR_RETURN(Lowered lowered, libraries.get({task}));
  for (size_t i = 0; lowered.program && i < called.size(); ++i)
    if (absl::Status status = lowered.program->match(*called[i]).status();
        !status.ok())
      return Lowered{.obstacle = "cannot be called: " + messageOf(status)};
  return lowered;
}

absl::StatusOr<Lowered> Check::lower(size_t position) {
  size_t step = changes[position];
  if (position > 0 && position + 1 < changes.size()) {
    MLIRD_ASSIGN_OR_RETURN(Lowered lowered,
                           lowerCallable(snapshots.makeStretch(step, step)));
    if (lowered.program)
      return lowered;
  }
  // A job that sees the input can follow an entry point through passes that
  // change how it is called, which the text of a step no longer tells.
  return lowerCallable(snapshots.makePrefix(step));
}

absl::Status Check::makePlan(const Program &original) {
  MLIRD_ASSIGN_OR_RETURN(
      plan, planCalls(arguments, original.getDescription(), planDoubt));
  called = plan.entries;
  if (plan.calls)
    for (const Call &call : *plan.calls)
      called.push_back(call.entry);
  auto givesNothing = [](const EntryPoint *entry) {
    return entry->listOutputs().empty();
  };
  if (planDoubt.empty() && std::ranges::all_of(called, givesNothing))
    planDoubt = "no call gives a value to compare; also call an entry point "
                "that returns one, or return what the module prints";
  return absl::OkStatus();
}

void Check::compareWith(Program &original, Program &changed,
                        const std::string &name) {
  finding = compare(original, changed, name, plan, options);
  verdict.tally = finding.tally;
  if (!finding.difference) {
    verdict.reason = finding.doubt.empty() ? planDoubt : finding.doubt;
    if (verdict.reason.empty())
      verdict.kind = Verdict::Kind::Same;
    return;
  }
  verdict.kind = Verdict::Kind::Differs;
  verdict.difference = finding.difference;
  verdict.calls = finding.trial->getCalls();
  verdict.originalSeconds = finding.trial->getSeconds();
  if (finding.isFromExpected)
    verdict.other = Verdict::Other::ExpectedValues;
  else
    for (Call &call : verdict.calls)
      call.expected.clear();
}

absl::Status Check::checkCodeGenerator() {
  verdict.other = Verdict::Other::OptimizedCode;
  Task task = snapshots.makePrefix(snapshots.getFirst());
  MLIRD_ASSIGN_OR_RETURN(auto both,
                         libraries.get({task}, {task, /*isPlain=*/false}));
  auto &[plain, optimized] = both;
  if (!plain.program) {
    verdict.reason = "the plain code " + plain.obstacle;
    return absl::OkStatus();
  }
  MLIRD_RETURN_IF_ERROR(makePlan(*plain.program));
  if (optimized.program)
    compareWith(*plain.program, *optimized.program, "the optimized code");
  else
    verdict.reason = "the optimized code " + optimized.obstacle;
  return absl::OkStatus();
}

/// Each step is compared with the original, on the inputs that showed the
/// difference. One that cannot be is left out, and the next nearest is tried.
absl::Status Check::bisect(size_t good, size_t bad) {
  std::map<size_t, std::string> obstacles;
  while (true) {
    std::vector<size_t> open;
    for (size_t position = good + 1; position < bad; ++position)
      if (!obstacles.contains(position))
        open.push_back(position);
    if (open.empty())
      break;
    size_t middle = open[open.size() / 2];
    MLIRD_ASSIGN_OR_RETURN(Lowered lowered, lower(middle));
    if (!lowered.program) {
      obstacles[middle] = lowered.obstacle;
      continue;
    }
    Judgement judgement = finding.trial->judge(
        *lowered.program, options.tolerance, options.timeLimit);
    if (judgement.difference) {
      verdict.difference = std::move(judgement.difference);
      bad = middle;
    } else if (judgement.doubt.ok()) {
      good = middle;
    } else {
      obstacles[middle] = messageOf(judgement.doubt);
    }
  }
  addSuspects(good, bad);
  verdict.before = changes[good + 1] - 1;
  verdict.after = changes[bad];
  if (good + 1 < bad)
    verdict.reason = nameModule(good + 1) + " " + obstacles[good + 1];
  return absl::OkStatus();
}

absl::Status Check::checkPasses() {
  const size_t end = changes.size() - 1;
  MLIRD_RETURN_IF_ERROR(libraries
                            .get({snapshots.makePrefix(changes.front())},
                                 {snapshots.makePrefix(changes.back())})
                            .status());

  // What lies between the outermost steps that can be run is still compared.
  std::string obstacle;
  size_t first = 0, last = end;
  Lowered original, changed;
  for (; first < std::max<size_t>(end, 1); ++first) {
    MLIRD_ASSIGN_OR_RETURN(original, lower(first));
    if (original.program)
      break;
    if (first == 0)
      obstacle = nameModule(first) + " " + original.obstacle;
  }
  if (!original.program) {
    verdict.reason = obstacle;
    addSuspects(0, end);
    return absl::OkStatus();
  }
  MLIRD_RETURN_IF_ERROR(makePlan(*original.program));
  for (changed = original; last > first; --last) {
    MLIRD_ASSIGN_OR_RETURN(Lowered lowered, lower(last));
    if (lowered.program) {
      changed = lowered;
      break;
    }
    if (first == 0)
      obstacle = nameModule(last) + " " + lowered.obstacle;
  }

  compareWith(*original.program, *changed.program, nameModule(last));
  if (finding.difference && last > first && !finding.isFromExpected)
    return bisect(first, last);
  if (!finding.difference && finding.doubt.empty() && !obstacle.empty()) {
    verdict.kind = Verdict::Kind::NotChecked;
    verdict.reason = obstacle;
    addSuspects(0, first);
    addSuspects(last, end);
  } else if (finding.difference && !finding.isFromExpected) {
    verdict = {
        .reason =
            "the original gives other values each time; give it a fixed seed"};
  }
  return absl::OkStatus();
}

absl::StatusOr<Verdict> Check::decide() {
  verdict.before = verdict.after = snapshots.getFirst();
  verdict.passCount = snapshots.getLast() - snapshots.getFirst();
  if (verdict.passCount &&
      (!arguments.values.targetCpu.empty() || arguments.threads > 1))
    return absl::AlreadyExistsError(
        "--target-cpu and --threads are for the optimized code, which is only "
        "checked with no pipeline; leave them out");
  MLIRD_RETURN_IF_ERROR(verdict.passCount ? checkPasses()
                                          : checkCodeGenerator());
  return verdict;
}

absl::StatusOr<bool> Check::showsAlone(const Verdict &verdict) {
  MLIRD_ASSIGN_OR_RETURN(
      auto both,
      libraries.get({snapshots.makeStretch(verdict.before, verdict.before)},
                    {snapshots.makeStretch(verdict.before, verdict.after)}));
  auto &[before, after] = both;
  if (!before.program || !after.program)
    return false;
  absl::StatusOr<Trial> trial =
      Trial::begin(*before.program, verdict.calls, options.timeLimit);
  return trial.ok() &&
         trial->judge(*after.program, options.tolerance, options.timeLimit)
             .difference;
}
