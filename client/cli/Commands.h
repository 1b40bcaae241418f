//===- Commands.h - mlird's commands ----------------------------*- C++ -*-===//

#ifndef MLIRD_CLIENT_CLI_COMMANDS_H
#define MLIRD_CLIENT_CLI_COMMANDS_H

#include "client/cli/Arguments.h"

namespace mlird::client {

// Each gives the exit status.
int runCompile(const Arguments &arguments, const Configuration &configuration,
               const Client &client);
int runReduce(const Arguments &arguments, const Configuration &configuration,
              const Client &client);
int runStatus(const Arguments &arguments, const Client &client);
int runPasses(const Arguments &arguments, const Client &client);
int runStop(const Client &client);
int runTrust(const Arguments &arguments);

} // namespace mlird::client

#endif // MLIRD_CLIENT_CLI_COMMANDS_H
