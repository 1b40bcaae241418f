//===- RunCommand.h - mlird run ---------------------------------*- C++ -*-===//

#ifndef MLIRD_CLIENT_MLIRD_RUN_RUNCOMMAND_H
#define MLIRD_CLIENT_MLIRD_RUN_RUNCOMMAND_H

#include "client/mlird/arguments/Arguments.h"

namespace mlird::client {

/// Returns the exit status.
int runModel(const Arguments &arguments, const Configuration &configuration,
             const Client &client);

} // namespace mlird::client

#endif // MLIRD_CLIENT_MLIRD_RUN_RUNCOMMAND_H
