//===- main.cpp - mlird-server --------------------------------------------===//

#include "server/Server.h"

using namespace mlird;

int main(int argc, char **argv) {
  std::variant<server::Options, int> parsed = server::parseOptions(argc, argv);
  if (const int *exitStatus = std::get_if<int>(&parsed))
    return *exitStatus;
  const auto &options = std::get<server::Options>(parsed);

  server::Log log(options.log);
  absl::Status status = server::runServer(options);
  if (status.ok())
    return EXIT_SUCCESS;
  log.reportFailure(messageOf(status));
  return absl::IsInvalidArgument(status) ? 2 : EXIT_FAILURE;
}
