//===- Driver.h - What mlird-opt and mlird-translate do ---------*- C++ -*-===//

#ifndef MLIRD_CLIENT_MLIRD_OPT_DRIVER_H
#define MLIRD_CLIENT_MLIRD_OPT_DRIVER_H

#include "mlird/v1/compile.pb.h"

namespace mlird::client {

/// Runs the command line of upstream's `tool` on a server, and writes what that
/// would have written. Exits, or returns the exit status.
int runTool(v1::Tool tool, int argc, char **argv);

} // namespace mlird::client

#endif // MLIRD_CLIENT_MLIRD_OPT_DRIVER_H
