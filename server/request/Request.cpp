//===- Request.cpp - A request, from pieces to a sealed whole -------------===//

#include "server/request/Request.h"

#include "server/request/Limits.h"
#include "support/Bytes.h"

#include <climits>
#include <fcntl.h>
#include <sys/sendfile.h>
#include <unistd.h>

using namespace mlird;
using namespace mlird::server;
using absl::InvalidArgumentError;

/// To ignore an option of a newer client would be to give a wrong answer.
static bool hasUnknownFields(const google::protobuf::Message &message) {
  return !message.GetReflection()->GetUnknownFields(message).empty();
}

absl::StatusOr<RequestBuilder>
RequestBuilder::start(const v1::CompileRequest &first) {
  if (hasUnknownFields(first.options()) || hasUnknownFields(first.opt()) ||
      !v1::Tool_IsValid(first.opt().tool()) ||
      hasUnknownFields(first.toolchain()) ||
      !v1::OutputFormat_IsValid(first.options().emit()))
    return InvalidArgumentError(
        "the request has an option that this server does not know");
  if (first.has_opt() &&
      (!first.pipeline().empty() || first.options().ByteSizeLong() != 0))
    return InvalidArgumentError("`opt` excludes `pipeline` and `options`");

  RequestBuilder builder;
  v1::CompileRequest &settings = *builder.request.job.mutable_settings();
  settings.set_input_name(first.input_name());
  settings.set_pipeline(first.pipeline());
  *settings.mutable_options() = first.options();
  if (first.has_opt())
    *settings.mutable_opt() = first.opt();
  if (!first.no_cache() && !first.options().trace() &&
      !first.options().time_passes())
    builder.digest.emplace();
  MLIRD_ASSIGN_OR_RETURN(builder.request.contents, createMemoryFile("request"));
  return builder;
}

uint64_t RequestBuilder::measure(const v1::CompileRequest &piece) {
  uint64_t size = piece.input().size();
  for (const v1::File &file : piece.files())
    size += file.content().size();
  return size;
}

absl::Status RequestBuilder::append(wire::Span &span,
                                    const std::string &bytes) {
  span.set_size(span.size() + bytes.size());
  request.size += bytes.size();
  end += bytes.size();
  if (digest)
    digest->add(bytes);
  return writeAll(request.contents.get(), bytes);
}

absl::Status RequestBuilder::addName(const std::string &name) {
  if (name.empty() || name.size() > PATH_MAX || name.find('\0') != name.npos)
    return InvalidArgumentError(
        "a file's name is empty, too long or has a zero byte");
  if (!names.insert(name).second)
    return InvalidArgumentError("two files have the same name");
  if (names.size() > maxFilesInRequest)
    return InvalidArgumentError(
        absl::StrCat("a request holds at most ", maxFilesInRequest,
                     " files; name a smaller folder, or save a model's weights "
                     "in one file"));
  return absl::OkStatus();
}

/// The gap is at least one byte, and reads as zeros.
static uint64_t findNextPage(uint64_t end) {
  uint64_t page = getpagesize();
  return (end / page + 1) * page;
}

absl::Status RequestBuilder::beginFile(const std::string &name) {
  MLIRD_RETURN_IF_ERROR(addName(name));
  end = findNextPage(end);
  lseek(request.contents.get(), end, SEEK_SET);
  wire::Span &span = *request.job.add_files();
  span.set_name(name);
  span.set_offset(end);
  return absl::OkStatus();
}

absl::Status RequestBuilder::add(const v1::CompileRequest &piece) {
  wire::JobRequest &job = request.job;
  if (!piece.upload().empty() || !piece.compressed().empty())
    return InvalidArgumentError("`upload` is for a file that is wanted, and "
                                "`compressed` for NegotiatedCompile");
  if (!piece.input().empty()) {
    if (job.settings().has_opt())
      return InvalidArgumentError("`opt` excludes `input`");
    if (!job.files().empty())
      return InvalidArgumentError("all of `input` must come before `files`");
    MLIRD_RETURN_IF_ERROR(append(*job.mutable_input(), piece.input()));
  }
  for (const v1::File &file : piece.files()) {
    if (job.files().empty() || job.files().rbegin()->name() != file.name())
      MLIRD_RETURN_IF_ERROR(beginFile(file.name()));
    MLIRD_RETURN_IF_ERROR(
        append(*job.mutable_files()->rbegin(), file.content()));
  }
  return absl::OkStatus();
}

absl::Status RequestBuilder::addStored(const std::string &name,
                                       StoredFile file) {
  wire::JobRequest &job = request.job;
  if (!name.empty())
    MLIRD_RETURN_IF_ERROR(addName(name));
  else if (job.has_input() || job.settings().has_opt())
    return InvalidArgumentError("a stored file without a name excludes "
                                "`input`, `opt` and another such");
  wire::Span &span = name.empty() ? *job.mutable_input() : *job.add_files();
  span.set_name(name);
  span.set_size(file.size);
  span.set_is_separate(true);
  request.size += file.size;
  if (digest)
    digest->add(file.digest);
  std::vector<StoredFile> &files = request.separateFiles;
  files.insert(name.empty() ? files.begin() : files.end(), std::move(file));
  return absl::OkStatus();
}

absl::StatusOr<FileDescriptor>
Request::joinFiles(wire::JobRequest &message) const {
  MLIRD_ASSIGN_OR_RETURN(FileDescriptor joined, createMemoryFile("request"));
  MLIRD_ASSIGN_OR_RETURN(uint64_t end, fileSize(contents.get()));
  auto copy = [&](int source, off_t size) {
    for (off_t offset = 0; offset < size;)
      if (sendfile(joined.get(), source, &offset, size - offset) <= 0)
        return absl::UnavailableError("cannot copy a stored file");
    return absl::OkStatus();
  };
  MLIRD_RETURN_IF_ERROR(copy(contents.get(), end));
  std::vector<wire::Span *> spans = {message.mutable_input()};
  for (wire::Span &span : *message.mutable_files())
    spans.push_back(&span);
  for (auto next = separateFiles.begin(); wire::Span *span : spans) {
    if (!span->is_separate())
      continue;
    MLIRD_ASSIGN_OR_RETURN(FileDescriptor file,
                           openFile(next++->path, O_RDONLY));
    span->set_is_separate(false);
    span->set_offset(lseek(joined.get(), findNextPage(end), SEEK_SET));
    MLIRD_RETURN_IF_ERROR(copy(file.get(), span->size()));
    end = span->offset() + span->size();
  }
  if (ftruncate(joined.get(), end + 1) != 0)
    return systemError("cannot store the request");
  MLIRD_RETURN_IF_ERROR(sealMemoryFile(joined.get()));
  return joined;
}

absl::StatusOr<Request> RequestBuilder::finish() && {
  if (ftruncate(request.contents.get(), end + 1) != 0)
    return systemError("cannot store the request");
  MLIRD_RETURN_IF_ERROR(sealMemoryFile(request.contents.get()));
  // The job's message has the settings, and each file's name and size.
  if (digest)
    request.digest = Digest()
                         .add(digest->finish())
                         .add(request.job.SerializeAsString())
                         .finish();
  return std::move(request);
}
