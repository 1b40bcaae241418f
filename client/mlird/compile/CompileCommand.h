//===- CompileCommand.h - mlird compile -------------------------*- C++ -*-===//

#ifndef MLIRD_CLIENT_MLIRD_COMPILE_COMPILECOMMAND_H
#define MLIRD_CLIENT_MLIRD_COMPILE_COMPILECOMMAND_H

#include "client/mlird/arguments/Arguments.h"

namespace mlird::client {

/// Returns the exit status.
int runCompile(const Arguments &arguments, const Configuration &configuration,
               const Client &client);

} // namespace mlird::client

#endif // MLIRD_CLIENT_MLIRD_COMPILE_COMPILECOMMAND_H
