//===- main.cpp - mlird-server --------------------------------------------===//

#include "server/Server.h"

#include <spdlog/spdlog.h>

using namespace mlird;

int main(int argc, char **argv) {
  std::variant<server::Options, int> parsed = server::parseOptions(argc, argv);
  if (const int *exitStatus = std::get_if<int>(&parsed))
    return *exitStatus;
  const auto &options = std::get<server::Options>(parsed);

  server::startLog(options.log);
  absl::Status status = server::runServer(options);
  if (status.ok())
    return EXIT_SUCCESS;
  if (options.log.isJson()) {
    spdlog::set_level(spdlog::level::err);
    spdlog::error("{}", messageOf(status));
  } else {
    fmt::print(stderr, "mlird-server: error: {}\n", messageOf(status));
  }
  return absl::IsInvalidArgument(status) ? 2 : EXIT_FAILURE;
}
