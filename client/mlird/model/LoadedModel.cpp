//===- LoadedModel.cpp - A compiled model in mlird-runner -----------------===//

#include "client/mlird/model/LoadedModel.h"

#include "support/Spawn.h"
#include "support/Stopwatch.h"

#include <csignal>
#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace mlird;
using namespace mlird::client;

/// For what a confined runner does beside a call: loading, and taking or giving
/// a piece of a message.
static constexpr int patienceSeconds = 60;

static absl::StatusOr<pid_t> spawnRunner(int channel, bool isConfined) {
  Command command = {.arguments = {getSiblingProgram("mlird-runner")},
                     .standardError = STDERR_FILENO,
                     .channel = channel};
  FileDescriptor nowhere;
  if (isConfined) {
    MLIRD_ASSIGN_OR_RETURN(nowhere, openFile("/dev/null", O_WRONLY));
    command.standardError = nowhere.get();
    // The environment may hold a token.
    command.environment.emplace();
  }
  // If it was inherited as ignored, the process would leave no status.
  std::signal(SIGCHLD, SIG_DFL);
  absl::StatusOr<pid_t> process = spawnDetached(command);
  if (!process.ok())
    return absl::FailedPreconditionError(
        messageOf(process.status()) +
        "; install mlird-runner in the same folder as mlird");
  return process;
}

absl::StatusOr<std::unique_ptr<LoadedModel>>
LoadedModel::load(const FileDescriptor &library,
                  const Confinement *confinement) {
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
    return systemError("cannot create a socket");
  FileDescriptor ours(ends[0]), theirs(ends[1]);
  MLIRD_ASSIGN_OR_RETURN(pid_t process,
                         spawnRunner(theirs.get(), confinement != nullptr));
  theirs = {};
  auto model = std::make_unique<LoadedModel>(process, std::move(ours));
  model->channel.sendDescriptor(library.get());
  model->channel.sendWord(confinement != nullptr);
  if (confinement) {
    model->channel.sendBounds(confinement->getBounds());
    model->limitTime(patienceSeconds);
    timeval patience = {.tv_sec = patienceSeconds};
    for (int option : {SO_RCVTIMEO, SO_SNDTIMEO})
      setsockopt(model->socket.get(), SOL_SOCKET, option, &patience,
                 sizeof patience);
  }
  MLIRD_RETURN_IF_ERROR(model->receiveError());
  std::string text = model->channel.receiveText();
  MLIRD_RETURN_IF_ERROR(model->checkProcess());
  MLIRD_ASSIGN_OR_RETURN(model->description, Description::parse(text));
  return model;
}

LoadedModel::~LoadedModel() { end(); }

int LoadedModel::end() {
  // A process that is exiting keeps its status, and any other must not linger.
  int status = 0;
  if (process) {
    kill(process, SIGKILL);
    TEMP_FAILURE_RETRY(waitpid(process, &status, 0));
    process = 0;
    signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
  }
  return status;
}

void LoadedModel::restart(const runner::Conditions &conditions) {
  channel.sendWord(uint64_t(runner::Request::Restart));
  channel.sendConditions(conditions);
}

runner::Poison LoadedModel::askForPoison() {
  channel.sendWord(uint64_t(runner::Request::Poison));
  return runner::Poison(channel.receiveWord());
}

void LoadedModel::readClock() {
  clockid_t clock;
  timespec time;
  if (process && clock_getcpuclockid(process, &clock) == 0 &&
      clock_gettime(clock, &time) == 0)
    usedSeconds = time.tv_sec + 1e-9 * time.tv_nsec;
}

void LoadedModel::limitTime(double seconds) {
  readClock();
  startSeconds = usedSeconds;
  allowedSeconds = seconds;
}

absl::Status LoadedModel::awaitReply() {
  if (!allowedSeconds)
    return absl::OkStatus();
  constexpr int pollMilliseconds = 20;
  for (Stopwatch idle;;) {
    pollfd reply = {socket.get(), POLLIN, 0};
    bool isReady = poll(&reply, 1, pollMilliseconds) > 0;
    double before = usedSeconds;
    readClock();
    if (isReady)
      return absl::OkStatus();
    if (usedSeconds > before)
      idle.lap();
    // A model that waits for something uses no processor time.
    if (getSeconds() > *allowedSeconds ||
        idle.milliseconds() > 1000 * std::max<double>(*allowedSeconds, 10)) {
      end();
      return absl::DeadlineExceededError("the call did not end in time");
    }
  }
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
  return absl::AbortedError("the process that ran the model " +
                            explainEnd(end()));
}

absl::Status LoadedModel::receiveError() {
  MLIRD_RETURN_IF_ERROR(awaitReply());
  // The runner may have said why it did not take the whole request.
  runner::Channel reopened(socket.get());
  runner::Channel &source = channel.isOpen() ? channel : reopened;
  std::string error = source.receiveText();
  if (error.empty())
    return checkProcess();
  switch (runner::Cause(source.receiveWord())) {
  case runner::Cause::FailedCheck:
    return absl::FailedPreconditionError(error);
  case runner::Cause::NoMemory:
    return absl::OutOfRangeError(error);
  default:
    return absl::UnknownError(error);
  }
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
    channel.sendLayout({inputs[i].type->size, entry.inputs[i].isDynamic(),
                        inputs[i].shape, entry.inputs[i].isInPlace});
    channel.sendData(inputs[i].data.data(), inputs[i].data.size());
  }
  channel.sendWord(entry.results.size());
  for (const Port &port : entry.results)
    channel.sendLayout({port.type->size, port.isDynamic(), port.shape});

  MLIRD_RETURN_IF_ERROR(receiveError());
  std::vector<Tensor> results;
  for (const Port *port : entry.listOutputs()) {
    absl::StatusOr<Tensor> result =
        createTensor(*port->type, channel.receiveSizes());
    if (!result.ok())
      return refuseResult(*port, result.status());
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
