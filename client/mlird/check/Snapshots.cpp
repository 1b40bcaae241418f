//===- Snapshots.cpp - The module after each pass -------------------------===//

#include "client/mlird/check/Snapshots.h"

#include "proto/TraceSteps.h"
#include "support/Bytes.h"
#include "support/ErrorCode.h"

#include "absl/strings/match.h"

using namespace mlird;
using namespace mlird::client;

static constexpr std::string_view outerModule = "builtin.module(";

absl::Status Snapshots::trace(const JobSender &sender,
                              TraceRecorder *recorder) {
  CompileJob job = {.input = task.input, .files = task.record.files};
  job.timeout = sender.getTimeout();
  job.settings.set_pipeline(task.record.pipeline);
  v1::CompileOptions &options = *job.settings.mutable_options() =
      task.record.options;
  options.clear_emit();
  options.clear_lower_with();
  options.set_trace(true);
  options.set_share_constants(true);
  if (recorder)
    MLIRD_RETURN_IF_ERROR(recorder->attach(job));
  job.onReplyStart = [this, tell = job.onReplyStart] {
    steps.Clear();
    constants = {};
    return tell ? tell() : absl::OkStatus();
  };
  job.onStep = [this, tell = job.onStep](v1::TraceStep piece) {
    if (tell)
      MLIRD_RETURN_IF_ERROR(tell(piece));
    if (!piece.constants().empty() && !constants) {
      MLIRD_ASSIGN_OR_RETURN(constants, createMemoryFile(traceConstantsName));
    }
    MLIRD_RETURN_IF_ERROR(writeAll(
        constants.get(), std::exchange(*piece.mutable_constants(), {})));
    joinStep(steps, std::move(piece));
    return absl::OkStatus();
  };
  // The last step has the result already.
  MLIRD_ASSIGN_OR_RETURN(FileDescriptor unwanted, createMemoryFile("result"));
  job.outputDescriptor = unwanted.get();
  MLIRD_ASSIGN_OR_RETURN(reply,
                         sender.send(std::move(job), &task.record.files));
  if (reply.result().outcome() == v1::OUTCOME_OK &&
      size_t(steps.size()) <= getFirst())
    return absl::DataLossError("the server sent no steps");
  return absl::OkStatus();
}

/// Gives the reply to `passes` on an empty module, if their text is at fault.
static absl::StatusOr<std::optional<v1::CompileResponse>>
findMistake(const JobSender &sender, const std::string &passes) {
  CompileJob job = {.input = {.name = "empty.mlir", .content = "module {}"}};
  job.timeout = sender.getTimeout();
  job.settings.set_pipeline(passes);
  MLIRD_ASSIGN_OR_RETURN(v1::CompileResponse reply,
                         sender.send(std::move(job)));
  for (const v1::Diagnostic &error : reply.diagnostics())
    for (ErrorCode code : {ErrorCode::UnknownPass, ErrorCode::UnknownPassOption,
                           ErrorCode::InvalidPipeline})
      if (error.code() == getName(code))
        return reply;
  return std::nullopt;
}

absl::StatusOr<Snapshots> Snapshots::take(const JobSender &sender, Task task,
                                          TraceRecorder *recorder) {
  Snapshots taken;
  taken.task = std::move(task);
  Record &record = taken.task.record;
  MLIRD_RETURN_IF_ERROR(taken.trace(sender, recorder));
  if (!record.options.lower_with().empty() &&
      taken.reply.result().outcome() == v1::OUTCOME_OK) {
    MLIRD_ASSIGN_OR_RETURN(auto mistake,
                           findMistake(sender, record.options.lower_with()));
    if (mistake) {
      taken.reply = *std::move(mistake);
      return taken;
    }
  }
  if (!record.pipeline.empty() || taken.steps.empty() ||
      !taken.getStep(0).has_replay())
    return taken;

  // With a pipeline of its own, no job takes the recorded output format.
  v1::Replay replay = taken.getStep(0).replay();
  record.inherit(replay);
  if (record.pipeline.empty())
    record.pipeline = "builtin.module()";
  if (replay.options().emit() != v1::OUTPUT_FORMAT_MLIR)
    MLIRD_RETURN_IF_ERROR(taken.trace(sender, recorder));
  return taken;
}

size_t Snapshots::getFirst() const {
  const v1::CompileOptions &options = task.record.options;
  return options.input_shapes().empty() && options.input_values().empty() ? 0
                                                                          : 1;
}

std::vector<size_t> Snapshots::listChanges() const {
  std::vector<size_t> changes = {getFirst()};
  for (size_t step = getFirst() + 1; step <= getLast(); ++step)
    if (!getStep(step).unchanged())
      changes.push_back(step);
  return changes;
}

std::string Snapshots::getPipeline(size_t from, size_t to) const {
  // "builtin.module(a,b,c)" and "builtin.module(c)" give "a,b".
  const std::string &all = getStep(from).remaining_pipeline(),
                    &rest = getStep(to).remaining_pipeline();
  if (all.size() <= std::max(rest.size(), outerModule.size()))
    return "builtin.module()";
  std::string passes = all.substr(outerModule.size(), all.size() - rest.size());
  if (passes.ends_with(','))
    passes.pop_back();
  // It would be taken for the outer one.
  return passes.starts_with(outerModule) ? "builtin.module(" + passes + ")"
                                         : passes;
}

const std::string &Snapshots::getText(size_t step) const {
  while (step > 0 && getStep(step).unchanged())
    --step;
  return getStep(step).ir();
}

std::optional<InputFile> Snapshots::getConstants() const {
  if (!constants)
    return std::nullopt;
  return InputFile{.name = traceConstantsName,
                   .path = absl::StrCat("/proc/self/fd/", constants.get())};
}

/// A script would run before a pipeline that has no place for it.
static void setPipeline(Record &record, std::string pipeline) {
  record.pipeline = std::move(pipeline);
  if (!absl::StrContains(record.pipeline, "transform-interpreter"))
    record.options.clear_transform_script();
}

Task Snapshots::makePrefix(size_t to) const {
  Task prefix = task;
  // The user's own words are the truest form of the whole pipeline.
  if (to == getFirst() || to < listChanges().back())
    setPipeline(prefix.record, getPipeline(getFirst(), to));
  return prefix;
}

Task Snapshots::makeStretch(size_t from, size_t to) const {
  Task stretch = {.input = {.name = TraceFolder::nameFile(getStep(from)),
                            .content = getText(from)},
                  .record = task.record};
  setPipeline(stretch.record, getPipeline(from, to));
  stretch.record.options.clear_input_shapes();
  stretch.record.options.clear_input_values();
  if (std::optional<InputFile> file = getConstants()) {
    std::erase_if(stretch.record.files, [&](const InputFile &other) {
      return other.name == file->name;
    });
    stretch.record.files.push_back(*file);
  }
  return stretch;
}
