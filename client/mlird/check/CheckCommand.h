//===- CheckCommand.h - mlird check -----------------------------*- C++ -*-===//

#ifndef MLIRD_CLIENT_MLIRD_CHECK_CHECKCOMMAND_H
#define MLIRD_CLIENT_MLIRD_CHECK_CHECKCOMMAND_H

#include "client/mlird/arguments/Arguments.h"

namespace mlird::client {

/// Returns the exit status.
int runCheck(const Arguments &arguments, const Configuration &configuration,
             const Client &client);

} // namespace mlird::client

#endif // MLIRD_CLIENT_MLIRD_CHECK_CHECKCOMMAND_H
