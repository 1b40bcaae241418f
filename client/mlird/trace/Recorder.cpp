//===- Recorder.cpp - Taking in the steps of a trace ----------------------===//

#include "client/mlird/trace/Recorder.h"

#include "client/common/OutputFile.h"
#include "proto/TraceSteps.h"
#include "support/Text.h"

using namespace mlird;
using namespace mlird::client;

std::optional<std::string> client::readText(const InputFile &file) {
  absl::StatusOr<std::string> text =
      file.path.empty() ? file.content : readFile(file.path);
  if (!text.ok() || text->find('\0') != text->npos ||
      toValidUtf8(*text).size() != text->size())
    return std::nullopt;
  return std::string(withoutByteOrderMark(*text));
}

absl::Status TraceRecorder::attach(CompileJob &job) {
  job.settings.mutable_options()->set_trace(true);
  job.onReplyStart = [this] {
    MutexLock lock(mutex);
    return restart();
  };
  job.onStep = [this](v1::TraceStep piece) {
    MutexLock lock(mutex);
    return addPiece(std::move(piece));
  };
  MutexLock lock(mutex);
  if (!folder)
    return absl::OkStatus();
  input = job.input;
  return folder->create();
}

absl::Status TraceRecorder::restart() {
  if (finished)
    return absl::OkStatus();
  bool wroteSteps = folder && !page.steps.empty();
  page = {};
  partial.reset();
  checkpoint.reset();
  return wroteSteps ? folder->clear() : absl::OkStatus();
}

absl::Status TraceRecorder::addPiece(v1::TraceStep piece) {
  if (finished)
    return absl::OkStatus();
  if (piece.index() != page.steps.size())
    return absl::DataLossError("the server sent a step out of order");
  if (partial)
    partial->mutable_ir()->append(piece.ir());
  else
    partial = std::move(piece);
  if (partial->ir().size() < partial->ir_size())
    return absl::OkStatus();
  return addStep(*std::exchange(partial, std::nullopt));
}

absl::Status TraceRecorder::addStep(v1::TraceStep step) {
  std::filesystem::path file;
  if (folder) {
    if (page.steps.empty())
      MLIRD_RETURN_IF_ERROR(folder->clear());
    MLIRD_ASSIGN_OR_RETURN(file, folder->claim(TraceFolder::nameFile(step)));
    MLIRD_RETURN_IF_ERROR(writeOutput(file, step.ir()));
  }
  std::string ir = std::exchange(*step.mutable_ir(), {});
  page.files.push_back(ir.empty() ? "" : file);
  if (step.index() == 0)
    checkpoint = {.replay = step.replay()};
  if (!step.pass().failed() && !step.invalid()) {
    if (!ir.empty())
      checkpoint->ir = std::move(ir);
    checkpoint->pipeline = step.remaining_pipeline();
  }
  page.steps.push_back(std::move(step));
  sinceLast.lap();
  return absl::OkStatus();
}

absl::Status TraceRecorder::finish(const v1::CompileResponse &reply) {
  MutexLock lock(mutex);
  if (std::exchange(finished, true) || !folder)
    return absl::OkStatus();
  if (page.steps.empty()) {
    keptEarlier = folder->hasSteps();
    if (keptEarlier)
      return absl::OkStatus();
    MLIRD_RETURN_IF_ERROR(folder->clear());
  }
  // The server names the failing pass, unless it was the client that gave up.
  const v1::CompileResult &result = reply.result();
  if (result.request_id().empty() && result.outcome() == v1::OUTCOME_LIMIT &&
      !page.steps.empty() && !partial)
    if (auto step =
            inferFailedStep(page.steps.back(), sinceLast.milliseconds()))
      MLIRD_RETURN_IF_ERROR(addStep(*std::move(step)));

  std::string source =
      reply.diagnostics().empty() ? "" : readText(input).value_or("");
  page.title = page.sourceName = toValidUtf8(input.name);
  page.source = source;
  *page.reply.mutable_result() = result;
  *page.reply.mutable_diagnostics() = reply.diagnostics();
  MLIRD_ASSIGN_OR_RETURN(auto file, folder->claim(TraceFolder::pageName));
  return writeTracePage(page, file);
}

bool TraceRecorder::keptEarlierTrace() {
  MutexLock lock(mutex);
  return keptEarlier;
}

std::optional<Checkpoint> TraceRecorder::takeCheckpoint() {
  MutexLock lock(mutex);
  return std::exchange(checkpoint, std::nullopt);
}
