//===- Commands.h - mlird's small commands ----------------------*- C++ -*-===//

#ifndef MLIRD_CLIENT_MLIRD_COMMANDS_H
#define MLIRD_CLIENT_MLIRD_COMMANDS_H

#include "client/mlird/arguments/Arguments.h"

namespace mlird::client {

// Each gives the exit status.
int runStatus(const Arguments &arguments, const Client &client);
int runPasses(const Arguments &arguments, const Client &client);
int runStop(const Client &client);
int runTrust(const Arguments &arguments);

} // namespace mlird::client

#endif // MLIRD_CLIENT_MLIRD_COMMANDS_H
