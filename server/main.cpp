//===- main.cpp - mlird-server --------------------------------------------===//

#include "server/Server.h"

#include <spdlog/sinks/stdout_color_sinks.h>
#include <spdlog/spdlog.h>

using namespace mlird;

int main(int argc, char **argv) {
  std::variant<server::Options, int> parsed = server::parseOptions(argc, argv);
  if (const int *exitStatus = std::get_if<int>(&parsed))
    return *exitStatus;
  const auto &options = std::get<server::Options>(parsed);

  spdlog::set_default_logger(spdlog::stderr_color_mt("mlird-server"));
  spdlog::set_pattern("%Y-%m-%dT%H:%M:%S.%eZ %^%l%$ %v",
                      spdlog::pattern_time_type::utc);
  spdlog::set_level(spdlog::level::from_str(options.logLevel));

  absl::Status status = server::runServer(options);
  if (status.ok())
    return EXIT_SUCCESS;
  fmt::print(stderr, "mlird-server: error: {}\n", messageOf(status));
  return absl::IsInvalidArgument(status) ? 2 : EXIT_FAILURE;
}
