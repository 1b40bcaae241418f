//===- Server.h - Puts the server together and runs it ----------*- C++ -*-===//

#ifndef MLIRD_SERVER_SERVER_H
#define MLIRD_SERVER_SERVER_H

#include "server/Options.h"

namespace mlird::server {

/// Serves until SIGTERM, SIGINT or the idle time, then drains. It must be
/// called before any thread is started. An error means that it could not start.
absl::Status runServer(const Options &options);

} // namespace mlird::server

#endif // MLIRD_SERVER_SERVER_H
