//===- KeptDifference.h - What mlird reduce --check keeps -------*- C++ -*-===//

#ifndef MLIRD_CLIENT_MLIRD_REDUCE_KEPTDIFFERENCE_H
#define MLIRD_CLIENT_MLIRD_REDUCE_KEPTDIFFERENCE_H

#include "client/mlird/check/Check.h"

namespace mlird::client {

/// That the values differ, at one pass and in one way. Threads may share it.
class KeptDifference {
public:
  /// Checks `task`, which learns of the files that its job asked for.
  static absl::StatusOr<KeptDifference>
  find(const Arguments &arguments, const JobSender &sender, Task &task);

  absl::StatusOr<bool> showsIn(Task task) const;

  const std::string &describe() const { return summary; }

private:
  KeptDifference(const Arguments &arguments, const JobSender &sender,
                 Confinement confinement)
      : arguments(&arguments), sender(&sender),
        confinement(std::move(confinement)) {}

  const Arguments *arguments;
  const JobSender *sender;
  Confinement confinement;
  std::string pass, summary;
  Difference::Kind kind = {};
  /// An edit easily makes a loop endless, so a candidate gets little time.
  double patience = 0;
};

} // namespace mlird::client

#endif // MLIRD_CLIENT_MLIRD_REDUCE_KEPTDIFFERENCE_H
