//===- Startup.h - Starting a client's process ------------------*- C++ -*-===//

#ifndef MLIRD_CLIENT_COMMON_STARTUP_H
#define MLIRD_CLIENT_COMMON_STARTUP_H

namespace mlird::client {

/// Changes settings of the whole process, for a program that ends after a few
/// milliseconds. It must be called before gRPC starts.
void tuneForShortRun();

} // namespace mlird::client

#endif // MLIRD_CLIENT_COMMON_STARTUP_H
