//===- Transfer.cpp - One attempt at a streamed compile -------------------===//

#include "client/lib/Transfer.h"

#include "proto/Protocol.h"
#include "proto/Refusal.h"
#include "proto/TraceSteps.h"
#include "support/FileDescriptor.h"

#include "absl/strings/match.h"

#include <unistd.h>

using namespace mlird;
using namespace mlird::client;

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
  // Released servers have only these words for it. Another server may be newer.
  const std::string message = status.error_message();
  if (status.error_code() == grpc::INVALID_ARGUMENT &&
      (absl::StrContains(message, "an option that this server does not know") ||
       absl::StrContains(message, "worker is too old to know")))
    return makeRefusal(ErrorCode::ServerTooOld, message);
  return {absl::StatusCode(status.error_code()), status.error_message()};
}

absl::StatusOr<v1::CompileResponse>
client::transfer(v1::Compiler::Stub &stub, grpc::ClientContext &context,
                 const CompileJob &job, const UploadPlan &plan) {
  // The headers go in one write with the first piece.
  context.set_initial_metadata_corked(true);
  std::unique_ptr<CompileStream> stream = plan.largeFiles
                                              ? stub.NegotiatedCompile(&context)
                                              : stub.CompileStream(&context);
  auto giveUp = [&](const absl::Status &localFault) {
    context.TryCancel();
    return absl::FailedPreconditionError(localFault.message());
  };
  // An earlier attempt may have written to it.
  if (job.outputDescriptor && (lseek(*job.outputDescriptor, 0, SEEK_SET) != 0 ||
                               ftruncate(*job.outputDescriptor, 0) != 0))
    return giveUp(systemError("cannot write the output"));
  Uploader uploader(*stream, plan);
  if (absl::Status status = uploader.upload(job); !status.ok())
    return giveUp(status);

  v1::CompileResponse whole, piece;
  for (bool isFirst = true; stream->Read(&piece); isFirst = false) {
    if (absl::Status status = decompress(piece); !status.ok()) {
      context.TryCancel();
      return absl::UnavailableError("its reply is damaged: " +
                                    messageOf(status));
    }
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
  // A proxy can lose the status with which an older server ends this call.
  if (plan.largeFiles && uploader.hasReachedServer() &&
      !uploader.hasHeardServer() && !absl::IsDeadlineExceeded(status) &&
      !context.GetServerTrailingMetadata().contains(requestIdTrailer))
    return absl::UnimplementedError(status.message());
  if (status.ok())
    return absl::UnavailableError("its reply has no result");
  return status;
}
