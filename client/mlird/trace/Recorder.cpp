//===- Recorder.cpp - Taking in the steps of a trace ----------------------===//

#include "client/mlird/trace/Recorder.h"

#include "client/common/OutputFile.h"
#include "proto/Refusal.h"
#include "proto/TraceSteps.h"
#include "support/Text.h"

#include <fcntl.h>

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

absl::StatusOr<v1::CompileResponse> TraceRecorder::compile(const Client &client,
                                                           CompileJob job) {
  CompileJob sharing = job;
  sharing.settings.mutable_options()->set_share_constants(true);
  absl::StatusOr<v1::CompileResponse> reply =
      client.compile(std::move(sharing));
  if (isRefusal(reply.status(), ErrorCode::ServerTooOld))
    return client.compile(std::move(job));
  return reply;
}

absl::Status TraceRecorder::restart() {
  if (finished)
    return absl::OkStatus();
  page = {};
  partial.reset();
  checkpoint.reset();
  constants.reset();
  constantsFile = {};
  partialConstants = 0;
  return std::exchange(wroteFiles, false) ? folder->clear() : absl::OkStatus();
}

absl::StatusOr<std::filesystem::path>
TraceRecorder::claim(const std::string &name) {
  if (!wroteFiles)
    MLIRD_RETURN_IF_ERROR(folder->clear());
  wroteFiles = true;
  return folder->claim(name);
}

absl::Status TraceRecorder::addConstants(const std::string &bytes) {
  if (bytes.empty())
    return absl::OkStatus();
  partialConstants += bytes.size();
  if (!constants)
    constants = {.name = traceConstantsName};
  if (!folder) {
    constants->content += bytes;
    return absl::OkStatus();
  }
  if (!constantsFile) {
    MLIRD_ASSIGN_OR_RETURN(constants->path, claim(traceConstantsName));
    constantsFile =
        FileDescriptor(open(constants->path.c_str(),
                            O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
  }
  if (!constantsFile || !writeAll(constantsFile.get(), bytes).ok())
    return systemError("cannot write '", constants->path, "'");
  return absl::OkStatus();
}

absl::Status TraceRecorder::addPiece(v1::TraceStep piece) {
  if (finished)
    return absl::OkStatus();
  if (piece.index() != page.steps.size())
    return absl::DataLossError("the server sent a step out of order");
  MLIRD_RETURN_IF_ERROR(
      addConstants(std::exchange(*piece.mutable_constants(), {})));
  if (partial)
    partial->mutable_ir()->append(piece.ir());
  else
    partial = std::move(piece);
  if (partial->ir().size() < partial->ir_size() ||
      partialConstants < partial->constants_size())
    return absl::OkStatus();
  partialConstants = 0;
  return addStep(*std::exchange(partial, std::nullopt));
}

absl::Status TraceRecorder::addStep(v1::TraceStep step) {
  std::filesystem::path file;
  if (folder) {
    MLIRD_ASSIGN_OR_RETURN(file, claim(TraceFolder::nameFile(step)));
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

absl::Status TraceRecorder::finish(const v1::CompileResponse &reply,
                                   ValueMark mark) {
  MutexLock lock(mutex);
  if (std::exchange(finished, true) || !folder)
    return absl::OkStatus();
  keptEarlier = !wroteFiles && folder->hasSteps();
  if (keptEarlier)
    return absl::OkStatus();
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
  page.mark = std::move(mark);
  *page.reply.mutable_result() = result;
  *page.reply.mutable_diagnostics() = reply.diagnostics();
  MLIRD_ASSIGN_OR_RETURN(auto file, claim(TraceFolder::pageName));
  return writeTracePage(page, file);
}

bool TraceRecorder::keptEarlierTrace() {
  MutexLock lock(mutex);
  return keptEarlier;
}

std::optional<Checkpoint> TraceRecorder::takeCheckpoint() {
  MutexLock lock(mutex);
  if (checkpoint)
    checkpoint->constants = std::exchange(constants, std::nullopt);
  return std::exchange(checkpoint, std::nullopt);
}
