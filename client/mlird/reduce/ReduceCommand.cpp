//===- ReduceCommand.cpp - mlird reduce -----------------------------------===//

#include "client/mlird/reduce/ReduceCommand.h"

#include "client/common/OutputFile.h"
#include "client/common/Parallelism.h"
#include "client/common/SavedModelFolder.h"
#include "client/common/Terminal.h"
#include "client/mlird/check/GivenInputs.h"
#include "client/mlird/reduce/Progress.h"
#include "client/mlird/reduce/Search.h"
#include "proto/Protocol.h"

#include <csignal>
#include <semaphore.h>
#include <thread>

using namespace mlird;
using namespace mlird::client;
using absl::InvalidArgumentError;

namespace {
/// While it lives, SIGINT and SIGTERM wait for `lastWords`, which runs on a
/// thread of its own, before they end the process.
class InterruptWatch {
public:
  explicit InterruptWatch(std::function<void()> lastWords) {
    sem_init(&wakeUp, /*pshared=*/0, /*value=*/0);
    watcher = std::jthread([lastWords = std::move(lastWords)] {
      while (sem_wait(&wakeUp) != 0) {
      }
      if (!caught)
        return;
      handleWith(SIG_DFL);
      lastWords();
      raise(caught);
    });
    handleWith([](int number) {
      caught = number;
      sem_post(&wakeUp);
    });
  }
  ~InterruptWatch() {
    handleWith(SIG_DFL);
    sem_post(&wakeUp);
  }

private:
  static void handleWith(void (*handler)(int)) {
    for (int number : {SIGINT, SIGTERM})
      std::signal(number, handler);
  }

  // A signal handler can be given no argument.
  static inline sem_t wakeUp;
  static inline std::atomic<int> caught;
  std::jthread watcher;
};
} // namespace

static absl::Status checkFiles(const Arguments &arguments,
                               ReadFiles &readFiles) {
  if (isStream(arguments.output))
    return InvalidArgumentError(
        "-o must name a regular file, which is replaced as the module shrinks");
  if (arguments.script == standardInputName)
    return InvalidArgumentError("--transform must name a file");
  if (countStandardInputs(arguments) >
      (arguments.files[0] == standardInputName))
    return InvalidArgumentError("--input must name a file");
  readFiles.add(arguments.values.callsFile, ReadFiles::Role::Read);
  readFiles.add(locateInput(arguments.files[0]), ReadFiles::Role::MainInput);
  readFiles.add(arguments.script, ReadFiles::Role::Read);
  return readFiles.checkOutput("-o", arguments.output);
}

static size_t chooseParallelism(const Arguments &arguments,
                                const Configuration &configuration,
                                const Client &client) {
  if (arguments.jobs)
    return fitToDescriptors(arguments.jobs);
  // Candidates behind a winner are wasted, so none is sent just to queue.
  absl::StatusOr<v1::GetStatusResponse> status = client.getStatus();
  size_t workers = status.ok() ? status->jobs().workers() : 1;
  return std::clamp<size_t>(
      workers * std::max<size_t>(configuration.connection.servers.size(), 1), 1,
      32);
}

static absl::Status reduce(const Arguments &arguments,
                           const Configuration &configuration,
                           const Client &client, Trials &trials,
                           Progress &progress) {
  MLIRD_ASSIGN_OR_RETURN(Case start, trials.begin());
  auto save = [&](const Case &best) -> absl::Status {
    MLIRD_ASSIGN_OR_RETURN(Reproducer written, trials.toReproducer(best));
    return progress.save(best, written, trials.hasScript());
  };
  MLIRD_RETURN_IF_ERROR(save(start));
  printToStandardError("keeping: " + trials.describeFailure() + "\n");
  return search(std::move(start), trials,
                trials.isTimeout()
                    ? 1
                    : chooseParallelism(arguments, configuration, client),
                {.onTrial = [&] { progress.countTrial(); }, .onSmaller = save});
}

int client::runReduce(const Arguments &arguments,
                      const Configuration &configuration,
                      const Client &client) {
  ReadFiles readFiles(configuration.files);
  Trials trials(arguments, configuration, client, readFiles);
  if (absl::Status status = checkFiles(arguments, readFiles); !status.ok())
    return fail(status, ExitUsage);
  Progress progress(arguments, readFiles);
  InterruptWatch watch([&] { progress.finish().IgnoreError(); });
  absl::Status status =
      reduce(arguments, configuration, client, trials, progress);
  absl::Status printed = progress.finish();
  if (status.ok())
    return printed.ok() ? ExitDone : fail(printed, ExitErrors);
  if (absl::IsAlreadyExists(status))
    return fail(status, ExitUsage);
  return failToCompile(status);
}
