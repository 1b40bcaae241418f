//===- Evidence.h - The folder that a difference leaves ---------*- C++ -*-===//

#ifndef MLIRD_CLIENT_MLIRD_CHECK_EVIDENCE_H
#define MLIRD_CLIENT_MLIRD_CHECK_EVIDENCE_H

#include "client/mlird/check/Snapshots.h"
#include "client/mlird/check/Verdict.h"

namespace mlird::client {

struct Evidence {
  std::string folder;
  /// It repeats the difference, in the working folder.
  std::string command;
};

/// Writes the inputs, the modules and the command to a folder that held
/// nothing. With `showsAlone`, that command runs only the passes to blame.
absl::StatusOr<Evidence> leaveEvidence(const Arguments &arguments,
                                       const Snapshots &snapshots,
                                       const Verdict &verdict, bool showsAlone);

} // namespace mlird::client

#endif // MLIRD_CLIENT_MLIRD_CHECK_EVIDENCE_H
