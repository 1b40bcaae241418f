//===- OptArguments.h - mlird-opt's share of its arguments ------*- C++ -*-===//

#ifndef MLIRD_CLIENT_MLIRD_OPT_OPTARGUMENTS_H
#define MLIRD_CLIENT_MLIRD_OPT_OPTARGUMENTS_H

#include "client/lib/Settings.h"

namespace mlird::client {

/// The command line of mlir-opt or mlir-translate is read in the job. The
/// client takes from it only what is about the client's own machine.
struct OptArguments {
  /// Everything else, with response files expanded.
  std::vector<std::string> forwarded;
  std::vector<std::string> responseFiles;
  /// The value of -o.
  std::string output = "-";
  SettingValues settings;
  bool wantsVersion = false;

  static absl::StatusOr<OptArguments> parse(std::vector<std::string> arguments);
};

} // namespace mlird::client

#endif // MLIRD_CLIENT_MLIRD_OPT_OPTARGUMENTS_H
