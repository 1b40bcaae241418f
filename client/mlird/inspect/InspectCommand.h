//===- InspectCommand.h - mlird inspect -------------------------*- C++ -*-===//

#ifndef MLIRD_CLIENT_MLIRD_INSPECT_INSPECTCOMMAND_H
#define MLIRD_CLIENT_MLIRD_INSPECT_INSPECTCOMMAND_H

#include "client/mlird/arguments/Arguments.h"

namespace mlird::client {

/// Gives the exit status.
int runInspect(const Arguments &arguments, const Configuration &configuration,
               const Client &client);

} // namespace mlird::client

#endif // MLIRD_CLIENT_MLIRD_INSPECT_INSPECTCOMMAND_H
