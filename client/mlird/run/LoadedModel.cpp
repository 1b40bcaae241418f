//===- LoadedModel.cpp - A compiled model in mlird-runner -----------------===//

#include "client/mlird/run/LoadedModel.h"

#include "support/Spawn.h"

#include <csignal>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace mlird;
using namespace mlird::client;

absl::StatusOr<std::unique_ptr<LoadedModel>>
LoadedModel::load(const FileDescriptor &library) {
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
    return systemError("cannot create a socket");
  FileDescriptor ours(ends[0]), theirs(ends[1]);
  // If it was inherited as ignored, the process would leave no status.
  std::signal(SIGCHLD, SIG_DFL);
  absl::StatusOr<pid_t> process =
      spawnDetached({.arguments = {getSiblingProgram("mlird-runner")},
                     .standardError = STDERR_FILENO,
                     .channel = theirs.get()});
  if (!process.ok())
    return absl::FailedPreconditionError(
        messageOf(process.status()) +
        "; install mlird-runner in the same folder as mlird");
  theirs = {};
  auto model = std::make_unique<LoadedModel>(*process, std::move(ours));
  model->channel.sendDescriptor(library.get());
  MLIRD_RETURN_IF_ERROR(model->receiveError());
  std::string text = model->channel.receiveText();
  MLIRD_RETURN_IF_ERROR(model->checkProcess());
  MLIRD_ASSIGN_OR_RETURN(model->description, Description::parse(text));
  return model;
}

LoadedModel::~LoadedModel() {
  if (!process)
    return;
  kill(process, SIGKILL);
  TEMP_FAILURE_RETRY(waitpid(process, nullptr, 0));
}

static std::string explainEnd(int status) {
  if (!WIFSIGNALED(status))
    return absl::StrCat("exited with status ", WEXITSTATUS(status),
                        " before it had answered");
  int number = WTERMSIG(status);
  std::string cause =
      absl::StrCat("signal ", number, " (", strsignal(number), ")");
  if (number == SIGKILL)
    return "was killed by " + cause +
           "; if nobody sent that, the machine ran out of memory, so try "
           "smaller inputs";
  constexpr int faults[] = {SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGTRAP};
  if (!std::ranges::count(faults, number))
    return "was killed by " + cause;
  return "crashed with " + cause +
         "; to debug it, compile with --emit obj and call it from a program of "
         "your own";
}

absl::Status LoadedModel::checkProcess() {
  if (channel.isOpen())
    return absl::OkStatus();
  // A process that is exiting keeps its status, and any other must not linger.
  int status = 0;
  if (process) {
    kill(process, SIGKILL);
    TEMP_FAILURE_RETRY(waitpid(process, &status, 0));
    process = 0;
  }
  return absl::AbortedError("the process that ran the model " +
                            explainEnd(status));
}

absl::Status LoadedModel::receiveError() {
  // The runner may have said why it did not take the whole request.
  std::string error = channel.isOpen()
                          ? channel.receiveText()
                          : runner::Channel(socket.get()).receiveText();
  return error.empty() ? checkProcess() : absl::FailedPreconditionError(error);
}

static absl::Status refuseResult(const Port &port, const absl::Status &cause) {
  return absl::ResourceExhaustedError("cannot hold the result '" + port.name +
                                      "': " + messageOf(cause));
}

absl::StatusOr<std::vector<Tensor>>
LoadedModel::call(const EntryPoint &entry, const std::vector<Tensor> &inputs,
                  unsigned threads) {
  for (const Port &port : entry.results)
    if (absl::Status fits = countBytes(*port.type, port.shape).status();
        !port.isDynamic() && !fits.ok())
      return refuseResult(port, fits);

  channel.sendWord(uint64_t(runner::Request::Call));
  channel.sendText(description.prefix);
  channel.sendText(entry.symbol);
  channel.sendWord(threads);
  channel.sendWord(inputs.size());
  for (size_t i = 0; i < inputs.size(); ++i) {
    channel.sendLayout(
        {inputs[i].type->size, entry.inputs[i].isDynamic(), inputs[i].shape});
    channel.sendData(inputs[i].data.data(), inputs[i].data.size());
  }
  channel.sendWord(entry.results.size());
  for (const Port &port : entry.results)
    channel.sendLayout({port.type->size, port.isDynamic(), port.shape});

  MLIRD_RETURN_IF_ERROR(receiveError());
  std::vector<Tensor> results;
  for (const Port &port : entry.results) {
    absl::StatusOr<Tensor> result =
        createTensor(*port.type, channel.receiveSizes());
    if (!result.ok())
      return refuseResult(port, result.status());
    channel.receiveData(result->data.data(), result->data.size());
    results.push_back(*std::move(result));
  }
  MLIRD_RETURN_IF_ERROR(checkProcess());
  return results;
}

absl::StatusOr<runner::Measurement> LoadedModel::measure() {
  channel.sendWord(uint64_t(runner::Request::Repeat));
  channel.sendWord(description.hasState);
  MLIRD_RETURN_IF_ERROR(receiveError());
  runner::Measurement measurement = channel.receiveMeasurement();
  MLIRD_RETURN_IF_ERROR(checkProcess());
  return measurement;
}
