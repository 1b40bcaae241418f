//===- main.cpp - mlird-runner --------------------------------------------===//

// Loads a compiled model and calls it for mlird, which is linked statically and
// so cannot, and which should outlive a crash of the model to report it.

#include "runner/Benchmark.h"
#include "runner/Confine.h"

#include <csignal>
#include <cstdio>
#include <sys/prctl.h>
#include <unistd.h>

using namespace mlird::runner;

static constexpr int channelDescriptor = 3;

/// Begins a reply, and gives whether more of it is to follow.
static bool reply(Channel &channel, const std::string &error,
                  Cause cause = Cause::Other) {
  // mlird may end this process as soon as it has the reply.
  std::fflush(stdout);
  channel.sendText(error);
  if (!error.empty())
    channel.sendWord(uint64_t(cause));
  return error.empty();
}

static void serve(Channel &channel, Model &model) {
  std::optional<Call> call;
  while (true) {
    auto request = static_cast<Request>(channel.receiveWord());
    if (request == Request::Call) {
      std::string error = call.emplace(model).receive(channel);
      if (!error.empty()) {
        reply(channel, error);
        return;
      }
      if (!call->run())
        reply(channel, model.getError(), model.getCause());
      else if (reply(channel, ""))
        call->sendResults(channel);
    } else if (request == Request::Restart) {
      call.reset();
      model.restart(channel.receiveConditions());
    } else if (request == Request::Poison) {
      channel.sendWord(uint64_t(model.getPoison()));
    } else if (request == Request::Repeat && call) {
      std::optional<Measurement> measurement =
          measure(model, *call, /*resets=*/channel.receiveWord());
      if (reply(channel, measurement ? "" : model.getError()))
        channel.sendMeasurement(*measurement);
    } else {
      return;
    }
  }
}

/// A library may run code of its own while it is loaded.
static std::string loadWithin(const Bounds &bounds, Model &model, int library) {
  std::string error = confineForLoading(bounds);
  if (error.empty())
    error = model.load(library);
  return error.empty() ? confineForRunning(bounds) : error;
}

int main(int argc, char **argv) {
  if (argc == 2 && std::string_view(argv[1]) == "--version")
    return std::puts("mlird-runner " MLIRD_VERSION) < 0;
  // However mlird ends, a call that never returns ends with it. If it has ended
  // already, no call can follow, since it sends none before the first reply.
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  Channel channel(channelDescriptor);
  int library = argc == 1 ? channel.receiveDescriptor() : -1;
  if (library < 0) {
    std::fputs("mlird-runner: error: only mlird starts this program; use "
               "mlird run FILE\n",
               stderr);
    return 2;
  }
  // What a module prints is shown, but not among the results.
  dup2(STDERR_FILENO, STDOUT_FILENO);
  Model model;
  bool isConfined = channel.receiveWord();
  std::string error = !channel.isOpen() ? "the request is incomplete"
                      : isConfined
                          ? loadWithin(channel.receiveBounds(), model, library)
                          : model.load(library);
  if (!reply(channel, error))
    return 1;
  channel.sendText(model.getDescription());
  serve(channel, model);
}
