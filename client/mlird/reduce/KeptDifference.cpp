//===- KeptDifference.cpp - What mlird reduce --check keeps ---------------===//

#include "client/mlird/reduce/KeptDifference.h"

#include "client/mlird/check/Report.h"
#include "client/mlird/trace/Failure.h"
#include "support/Text.h"

using namespace mlird;
using namespace mlird::client;

using absl::FailedPreconditionError;

absl::StatusOr<KeptDifference> KeptDifference::find(const Arguments &arguments,
                                                    const JobSender &sender,
                                                    Task &task) {
  MLIRD_ASSIGN_OR_RETURN(Confinement confinement,
                         Confinement::prepare(arguments.values.memoryLimit));
  KeptDifference kept(arguments, sender, std::move(confinement));
  MLIRD_ASSIGN_OR_RETURN(Snapshots snapshots,
                         Snapshots::take(sender, task, /*recorder=*/nullptr));
  if (snapshots.getReply().result().outcome() != v1::OUTCOME_OK)
    return FailedPreconditionError(
        "the compile fails, so leave out --check to reduce that: " +
        Failure::of(snapshots.getReply(), task.input.name).describe());
  task.record.files = snapshots.getTask().record.files;
  Check check(arguments, sender, kept.confinement, snapshots);
  MLIRD_ASSIGN_OR_RETURN(Verdict verdict, check.decide());
  kept.pass = verdict.blame();
  if (kept.pass.empty())
    return FailedPreconditionError(
        "mlird check blames no pass, so there is no difference to reduce: " +
        summarize(verdict));
  kept.summary = "the values differ at '" + toPrintableLine(kept.pass) + "'";
  kept.kind = verdict.difference->kind;
  kept.patience = 0.01 + 20 * verdict.originalSeconds;
  return kept;
}

absl::StatusOr<bool> KeptDifference::showsIn(Task task) const {
  MLIRD_ASSIGN_OR_RETURN(
      Snapshots snapshots,
      Snapshots::take(*sender, std::move(task), /*recorder=*/nullptr));
  if (snapshots.getReply().result().outcome() != v1::OUTCOME_OK)
    return false;
  // Most edits that lose the fault leave its pass nothing to do.
  auto isToBlame = [&](size_t step) {
    return step > snapshots.getFirst() &&
           pass.ends_with(snapshots.getPassName(step));
  };
  if (snapshots.getLast() > snapshots.getFirst() &&
      std::ranges::none_of(snapshots.listChanges(), isToBlame))
    return false;
  Check check(*arguments, *sender, confinement, snapshots, patience);
  absl::StatusOr<Verdict> verdict = check.decide();
  // The edit took away what the user's inputs were for.
  if (absl::IsAlreadyExists(verdict.status()) ||
      absl::IsInvalidArgument(verdict.status()))
    return false;
  MLIRD_RETURN_IF_ERROR(verdict.status());
  return verdict->blame() == pass && verdict->difference->kind == kind;
}
