//===- main.cpp - mlird-launcher ------------------------------------------===//

// Only mlird-server starts this program, in a session of its own:
//
//   mlird-launcher                               runs an uploaded worker
//   mlird-launcher --check                       says why it could not
//   mlird-launcher --symbolize FILE ADDRESS...   names a crash's functions

#include "launcher/Symbolizer.h"
#include "launcher/Warden.h"
#include "support/Spawn.h"

#include <csignal>
#include <unistd.h>

using namespace mlird;
using namespace mlird::launcher;

static absl::Status guard(Channel &server) {
  wire::Launch launch;
  MLIRD_RETURN_IF_ERROR(server.receive(launch));
  MLIRD_ASSIGN_OR_RETURN(ConfinedWorker worker, startConfined(launch));
  return Warden(server, std::move(worker), launch.max_threads()).run();
}

static absl::Status run(std::span<char *> arguments) {
  std::string_view mode = arguments.empty() ? "" : arguments.front();
  if (mode == "--check")
    return checkKernel();
  if (mode == "--symbolize" && arguments.size() >= 2)
    return printFunctions(arguments[1], arguments.subspan(2));
  if (!arguments.empty() || getsid(0) != getpid())
    return absl::InvalidArgumentError(
        "This program is started by mlird-server --accept-workers.");

  Channel server{FileDescriptor(workerChannelDescriptor)};
  if (absl::Status status = guard(server); !status.ok()) {
    wire::Hello last;
    last.set_fault(messageOf(status));
    last.set_worker_is_to_blame(absl::IsInvalidArgument(status));
    server.send(last).IgnoreError();
  }
  // No process of the worker can leave the group.
  kill(0, SIGKILL);
  return absl::OkStatus();
}

int main(int argc, char **argv) {
  absl::Status status = run({argv + 1, argv + argc});
  if (!status.ok())
    writeAll(STDERR_FILENO, messageOf(status) + "\n").IgnoreError();
  // A confined process may be unable to run the handlers of a sanitizer.
  _exit(status.ok() ? EXIT_SUCCESS : EXIT_FAILURE);
}
