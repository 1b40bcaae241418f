//===- Transfer.cpp - One attempt at a streamed compile -------------------===//

#include "client/lib/Transfer.h"

#include "proto/Protocol.h"
#include "proto/Refusal.h"
#include "proto/TraceSteps.h"
#include "support/FileDescriptor.h"
#include "support/Text.h"

#include <fcntl.h>
#include <filesystem>
#include <unistd.h>

using namespace mlird;
using namespace mlird::client;
using Stream =
    grpc::ClientReaderWriter<v1::CompileRequest, v1::CompileResponse>;

namespace {
/// Packs files into messages, so that a small request is a single one.
class Uploader {
public:
  explicit Uploader(Stream &stream) : stream(stream) {}

  /// The error is about a local file. If the server stops listening, it has
  /// answered early, and its answer is still to be read.
  absl::Status upload(const CompileJob &job, const WorkerFile *worker);

  bool hasReachedServer() const { return reachedServer; }

private:
  v1::Wanted awaitWanted();
  absl::Status add(const InputFile &file, bool isMain);
  void addChunk(const InputFile &file, bool isMain, std::string chunk);
  void send(grpc::WriteOptions options = {});

  Stream &stream;
  v1::CompileRequest piece;
  size_t filled = 0;
  bool listening = true, reachedServer = false;
};
} // namespace

void Uploader::send(grpc::WriteOptions options) {
  listening = listening && stream.Write(piece, options);
  reachedServer |= listening;
  piece.Clear();
  filled = 0;
}

void Uploader::addChunk(const InputFile &file, bool isMain, std::string chunk) {
  if (filled >= streamChunkSize)
    send();
  filled += chunk.size() + file.name.size();
  if (isMain) {
    piece.mutable_input()->append(chunk);
    return;
  }
  v1::File &part = *piece.add_files();
  part.set_name(file.name);
  part.set_content(std::move(chunk));
}

absl::Status Uploader::add(const InputFile &file, bool isMain) {
  FileDescriptor source;
  if (!file.path.empty()) {
    MLIRD_ASSIGN_OR_RETURN(source, openFile(file.path, O_RDONLY));
  }
  for (size_t offset = 0; listening; offset += streamChunkSize) {
    absl::StatusOr<std::string> chunk =
        source ? readAll(source.get(), streamChunkSize)
               : file.content.substr(offset, streamChunkSize);
    if (!chunk.ok())
      return systemError("cannot read '", file.path, "'");
    bool isLast = chunk->size() < streamChunkSize;
    addChunk(file, isMain, *std::move(chunk));
    if (isLast)
      break;
  }
  return absl::OkStatus();
}

static uint64_t measure(const InputFile &file) {
  if (file.path.empty())
    return file.content.size();
  std::error_code error;
  uint64_t size = std::filesystem::file_size(file.path, error);
  return error ? 0 : size;
}

uint64_t client::measureFiles(const CompileJob &job) {
  uint64_t total = measure(job.input);
  for (const InputFile &file : job.files)
    total += measure(file);
  return total;
}

v1::Wanted Uploader::awaitWanted() {
  // The messages before it are heartbeats.
  for (v1::CompileResponse answer; stream.Read(&answer);)
    if (answer.wanted() != v1::WANTED_UNSPECIFIED)
      return answer.wanted();
  return v1::WANTED_NOTHING;
}

absl::Status Uploader::upload(const CompileJob &job, const WorkerFile *worker) {
  piece = job.settings;
  piece.clear_input();
  piece.clear_files();
  piece.set_input_name(toValidUtf8(job.input.name));
  piece.set_total_size(measureFiles(job));

  if (job.settings.asks_first()) {
    send();
    v1::Wanted wanted = awaitWanted();
    if (wanted == v1::WANTED_WORKER && worker) {
      MLIRD_RETURN_IF_ERROR(worker->compress([&](std::string bytes) {
        piece.set_worker(std::move(bytes));
        send();
        return listening;
      }));
    } else if (wanted != v1::WANTED_INPUT) {
      stream.WritesDone();
      return absl::OkStatus();
    }
  }
  MLIRD_RETURN_IF_ERROR(add(job.input, /*isMain=*/true));
  for (const InputFile &file : job.files)
    MLIRD_RETURN_IF_ERROR(add(file, /*isMain=*/false));
  send(grpc::WriteOptions().set_last_message());
  return absl::OkStatus();
}

static void join(v1::CompileResponse &whole, v1::CompileResponse &piece) {
  // The size is only the server's word.
  constexpr uint64_t largestReservation = 4ull << 30;
  if (piece.output_size() > whole.output_size()) {
    whole.set_output_size(piece.output_size());
    whole.mutable_output()->reserve(
        std::min(piece.output_size(), largestReservation));
  }
  whole.mutable_output()->append(piece.output());
  whole.mutable_standard_output()->append(piece.standard_output());
  whole.mutable_standard_error()->append(piece.standard_error());
  for (v1::Diagnostic &diagnostic : *piece.mutable_diagnostics())
    *whole.add_diagnostics() = std::move(diagnostic);
  for (const v1::File &part : piece.files()) {
    if (whole.files().empty() || whole.files().rbegin()->name() != part.name())
      whole.add_files()->set_name(part.name());
    whole.mutable_files()->rbegin()->mutable_content()->append(part.content());
  }
  if (piece.has_result())
    *whole.mutable_result() = std::move(*piece.mutable_result());
}

static absl::Status takeSteps(const CompileJob &job, bool isFirst,
                              v1::CompileResponse &whole,
                              v1::CompileResponse &piece) {
  if (isFirst && job.onReplyStart)
    MLIRD_RETURN_IF_ERROR(job.onReplyStart());
  for (v1::TraceStep &step : *piece.mutable_steps()) {
    if (job.onStep)
      MLIRD_RETURN_IF_ERROR(job.onStep(std::move(step)));
    else
      joinStep(*whole.mutable_steps(), std::move(step));
  }
  return absl::OkStatus();
}

absl::Status client::toStatus(const grpc::Status &status,
                              const grpc::ClientContext &context) {
  if (status.error_code() == grpc::NOT_FOUND) {
    const auto &trailers = context.GetServerTrailingMetadata();
    if (auto code = trailers.find(errorCodeTrailer); code != trailers.end())
      return makeRefusal(std::string(code->second.data(), code->second.size()),
                         status.error_message());
  }
  return {absl::StatusCode(status.error_code()), status.error_message()};
}

absl::StatusOr<v1::CompileResponse>
client::transfer(v1::Compiler::Stub &stub, grpc::ClientContext &context,
                 const CompileJob &job, const WorkerFile *worker) {
  // The headers go in one write with the first piece.
  context.set_initial_metadata_corked(true);
  std::unique_ptr<Stream> stream = stub.CompileStream(&context);
  auto giveUp = [&](const absl::Status &localFault) {
    context.TryCancel();
    return absl::FailedPreconditionError(localFault.message());
  };
  // An earlier attempt may have written to it.
  if (job.outputDescriptor && (lseek(*job.outputDescriptor, 0, SEEK_SET) != 0 ||
                               ftruncate(*job.outputDescriptor, 0) != 0))
    return giveUp(systemError("cannot write the output"));
  Uploader uploader(*stream);
  if (absl::Status status = uploader.upload(job, worker); !status.ok())
    return giveUp(status);

  v1::CompileResponse whole, piece;
  for (bool isFirst = true; stream->Read(&piece); isFirst = false) {
    if (absl::Status status = takeSteps(job, isFirst, whole, piece);
        !status.ok())
      return giveUp(status);
    if (job.outputDescriptor) {
      if (!writeAll(*job.outputDescriptor, piece.output()).ok())
        return giveUp(systemError("cannot write the output"));
      piece.clear_output();
      piece.clear_output_size();
    }
    join(whole, piece);
  }
  absl::Status status = toStatus(stream->Finish(), context);
  // The result comes last, so with it the reply is whole, whatever follows.
  if (whole.has_result())
    return whole;
  if (absl::IsDeadlineExceeded(status) && !uploader.hasReachedServer())
    return absl::UnavailableError("it did not answer in time");
  if (status.ok())
    return absl::UnavailableError("its reply has no result");
  return status;
}
