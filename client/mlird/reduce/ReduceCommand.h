//===- ReduceCommand.h - mlird reduce ---------------------------*- C++ -*-===//

#ifndef MLIRD_CLIENT_MLIRD_REDUCE_REDUCECOMMAND_H
#define MLIRD_CLIENT_MLIRD_REDUCE_REDUCECOMMAND_H

#include "client/mlird/arguments/Arguments.h"

namespace mlird::client {

/// Returns the exit status.
int runReduce(const Arguments &arguments, const Configuration &configuration,
              const Client &client);

} // namespace mlird::client

#endif // MLIRD_CLIENT_MLIRD_REDUCE_REDUCECOMMAND_H
