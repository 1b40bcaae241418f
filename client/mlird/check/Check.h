//===- Check.h - Finds the pass that changed the values ---------*- C++ -*-===//

#ifndef MLIRD_CLIENT_MLIRD_CHECK_CHECK_H
#define MLIRD_CLIENT_MLIRD_CHECK_CHECK_H

#include "client/mlird/check/Libraries.h"
#include "client/mlird/check/Snapshots.h"
#include "client/mlird/check/Verdict.h"

namespace mlird::client {

/// One check of a pipeline that worked, for one thread. An error is a job that
/// was not served, or a mistake of the kinds that `planCalls` gives.
class Check {
public:
  /// `patience` is that of ComparisonOptions.
  Check(const Arguments &arguments, const JobSender &sender,
        const Confinement &confinement, const Snapshots &snapshots,
        std::optional<double> patience = {});

  absl::StatusOr<Verdict> decide();

  /// Whether the difference also shows when only the passes that it blames run,
  /// on the text of the step before them.
  absl::StatusOr<bool> showsAlone(const Verdict &verdict);

private:
  // A position is one in `changes`.
  absl::StatusOr<Lowered> lower(size_t position);
  absl::StatusOr<Lowered> lowerCallable(const Task &task);
  std::string nameModule(size_t position) const;
  void addSuspects(size_t from, size_t to);

  absl::Status makePlan(const Program &original);
  void compareWith(Program &original, Program &changed,
                   const std::string &name);
  absl::Status checkCodeGenerator();
  absl::Status checkPasses();
  absl::Status bisect(size_t good, size_t bad);

  const Arguments &arguments;
  const Snapshots &snapshots;
  const std::vector<size_t> changes;
  const ComparisonOptions options;
  Libraries libraries;
  /// What the plan calls, once there is one.
  std::vector<const EntryPoint *> called;
  Plan plan;
  std::string planDoubt;
  Finding finding;
  Verdict verdict;
};

} // namespace mlird::client

#endif // MLIRD_CLIENT_MLIRD_CHECK_CHECK_H
