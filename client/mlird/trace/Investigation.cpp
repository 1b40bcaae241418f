//===- Investigation.cpp - --trace and --reproducer -----------------------===//

#include "client/mlird/trace/Investigation.h"

#include "client/common/LocalFiles.h"
#include "client/common/OutputNames.h"
#include "client/common/Terminal.h"
#include "client/mlird/trace/Reproducer.h"
#include "support/Text.h"

#include <csignal>
#include <set>

using namespace mlird;
using namespace mlird::client;
using absl::InvalidArgumentError;
namespace fs = std::filesystem;

/// The signal that came, or -1 when none is awaited any more. A handler can be
/// given no argument.
static std::atomic<int> interruption = 0;

static void noteInterruption(int number) {
  interruption = number;
  interruption.notify_one();
}

static void handleInterrupts(void (*handler)(int)) {
  for (int number : {SIGINT, SIGTERM})
    if (std::signal(number, handler) == SIG_IGN)
      std::signal(number, SIG_IGN);
}

void Investigation::awaitInterrupt() {
  interruption.wait(0);
  handleInterrupts(SIG_DFL);
  int number = interruption;
  if (number < 0)
    return;
  v1::CompileResponse reply;
  addFailure(reply, v1::OUTCOME_LIMIT, "the compile was interrupted");
  for (TraceRecorder *recorder : begun)
    if (recorder)
      recorder->finish(reply).IgnoreError();
  std::raise(number);
}

Investigation::Investigation(const Arguments &arguments,
                             const ReadFiles &readFiles)
    : arguments(arguments), readFiles(readFiles), begun(arguments.files.size()),
      transferMs(arguments.files.size()) {
  if (arguments.traceFolder.empty())
    return;
  handleInterrupts(noteInterruption);
  interruptWatcher = std::thread([this] { awaitInterrupt(); });
}

Investigation::~Investigation() {
  if (!interruptWatcher.joinable())
    return;
  int none = 0;
  interruption.compare_exchange_strong(none, -1);
  interruption.notify_one();
  interruptWatcher.join();
}

static absl::StatusOr<std::vector<std::string>>
nameTraceFolders(const Arguments &arguments) {
  if (arguments.traceFolder.empty())
    return std::vector<std::string>();
  if (arguments.files.size() == 1)
    return std::vector{arguments.traceFolder};
  MLIRD_ASSIGN_OR_RETURN(
      auto folders, nameOutputs(arguments.files, arguments.traceFolder, ""));
  if (std::set(folders.begin(), folders.end()).size() < folders.size())
    return InvalidArgumentError("--trace takes each file only once");
  return folders;
}

static absl::Status checkOutputsDiffer(const Arguments &arguments) {
  if (!arguments.reproducer.empty() && !arguments.output.empty() &&
      resolvePath(arguments.reproducer) == resolvePath(arguments.output))
    return InvalidArgumentError("--reproducer and -o name the same file");
  if (!arguments.reproducer.empty() && !arguments.depfile.empty() &&
      resolvePath(arguments.reproducer) == resolvePath(arguments.depfile))
    return InvalidArgumentError(
        "--reproducer and --depfile name the same file");
  for (const std::string &output :
       {arguments.output, arguments.reproducer, arguments.depfile})
    if (!output.empty() && !arguments.traceFolder.empty() &&
        TraceFolder::mayUse(resolvePath(output).filename()) &&
        resolvePath(output).parent_path() / "" ==
            resolvePath(arguments.traceFolder) / "")
      return InvalidArgumentError("the trace may need the name '" + output +
                                  "'; choose another");
  return absl::OkStatus();
}

absl::StatusOr<std::unique_ptr<Investigation>>
Investigation::plan(const Arguments &arguments, const ReadFiles &readFiles) {
  if (!arguments.reproducer.empty() && arguments.files.size() > 1)
    return InvalidArgumentError("--reproducer takes one input at a time");
  MLIRD_RETURN_IF_ERROR(checkOutputsDiffer(arguments));
  MLIRD_RETURN_IF_ERROR(
      readFiles.checkOutput("--reproducer", arguments.reproducer));

  MLIRD_ASSIGN_OR_RETURN(auto folders, nameTraceFolders(arguments));
  auto investigation = std::make_unique<Investigation>(arguments, readFiles);
  for (const std::string &path : folders) {
    TraceFolder folder(path, readFiles);
    MLIRD_RETURN_IF_ERROR(folder.checkClear());
    investigation->recorders.emplace_back(std::move(folder));
  }
  return investigation;
}

static void addError(v1::CompileResponse &reply, const absl::Status &status) {
  v1::Outcome outcome = reply.result().outcome();
  if (!status.ok())
    addFailure(reply, outcome == v1::OUTCOME_OK ? v1::OUTCOME_ERROR : outcome,
               messageOf(status));
}

/// The first run was an ordinary one, so that a success costs nothing more and
/// can come from the cache. The second is traced.
static std::optional<Checkpoint> findCheckpoint(const Client &client,
                                                CompileJob job) {
  TraceRecorder recorder(std::nullopt);
  job.outputDescriptor.reset();
  if (!recorder.attach(job).ok())
    return std::nullopt;
  // Where it did not fail again, its last step says nothing of the failure.
  if (toReply(TraceRecorder::compile(client, std::move(job)))
          .result()
          .outcome() == v1::OUTCOME_OK)
    return std::nullopt;
  return recorder.takeCheckpoint();
}

static void addNote(v1::CompileResponse &reply, const std::string &message) {
  auto &diagnostics = *reply.mutable_diagnostics();
  auto error = std::find_if(
      diagnostics.rbegin(), diagnostics.rend(),
      [](const auto &entry) { return entry.severity() == v1::SEVERITY_ERROR; });
  v1::Diagnostic &note =
      error == diagnostics.rend() ? *diagnostics.Add() : *error->add_notes();
  note.set_severity(v1::SEVERITY_NOTE);
  note.set_message(toPrintableLine(message));
}

v1::CompileResponse Investigation::compile(size_t index, const Client &client,
                                           CompileJob job) {
  TraceRecorder *recorder = recorders.empty() ? nullptr : &recorders[index];
  if (absl::Status status = recorder ? recorder->attach(job) : absl::OkStatus();
      !status.ok())
    return toReply(status);
  begun[index] = recorder;
  std::optional<CompileJob> copy;
  if (!arguments.reproducer.empty()) {
    copy = job;
    // The reproducer needs to know of the files that the job asks for, too.
    job.findFiles = [&](const std::string &name) {
      std::vector<InputFile> found = copy->findFiles(name);
      for (const InputFile &file : found)
        if (!std::ranges::count(copy->files, file.name, &InputFile::name))
          copy->files.push_back(file);
      return found;
    };
  }

  Stopwatch stopwatch;
  absl::StatusOr<v1::CompileResponse> answer =
      recorder ? TraceRecorder::compile(client, std::move(job))
               : client.compile(std::move(job));
  bool compileFailed = answer.ok()
                           ? answer->result().outcome() != v1::OUTCOME_OK
                           : absl::IsDeadlineExceeded(answer.status());
  v1::CompileResponse reply = toReply(std::move(answer));
  if (const v1::Timings &server = reply.result().timings(); server.total_ms())
    transferMs[index] =
        server.upload_ms() +
        std::max(stopwatch.milliseconds() - server.total_ms(), 0.0);

  std::optional<Checkpoint> checkpoint;
  if (recorder) {
    addError(reply, recorder->finish(reply));
    checkpoint = recorder->takeCheckpoint();
    if (recorder->keptEarlierTrace())
      addNote(reply, "no pass ran, so '" + arguments.traceFolder +
                         "' still holds the earlier trace");
  }
  if (!copy || !compileFailed)
    return reply;
  if (!recorder)
    checkpoint = findCheckpoint(client, *copy);
  // The job may have asked for more files since the plan was checked.
  absl::Status allowed =
      readFiles.checkOutput("--reproducer", arguments.reproducer);
  absl::StatusOr<std::string> advice =
      allowed.ok()
          ? writeReproducer(client, *copy, reply, std::move(checkpoint),
                            arguments.reproducer)
          : allowed;
  if (advice.ok())
    addNote(reply, *advice);
  addError(reply, advice.status());
  return reply;
}
