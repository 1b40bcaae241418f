//===- Uploader.cpp - Sending a job to a server ---------------------------===//

#include "client/lib/Uploader.h"

#include "proto/Protocol.h"
#include "support/BlockDigest.h"
#include "support/FileDescriptor.h"
#include "support/Text.h"

#include <fcntl.h>
#include <filesystem>

using namespace mlird;
using namespace mlird::client;

static uint64_t measure(const InputFile &file) {
  if (file.path.empty())
    return file.content.size();
  std::error_code error;
  uint64_t size = std::filesystem::file_size(file.path, error);
  return error ? 0 : size;
}

/// The input comes first.
static std::vector<const InputFile *> listFiles(const CompileJob &job) {
  std::vector<const InputFile *> files = {&job.input};
  for (const InputFile &file : job.files)
    files.push_back(&file);
  return files;
}

absl::Status LargeFiles::update(const CompileJob &job) {
  std::map<std::string, uint64_t> sizes;
  uint64_t total = 0;
  for (const InputFile *file : listFiles(job))
    if (uint64_t size = measure(*file);
        !file->path.empty() && size >= smallestStoredFile)
      total += sizes[file->path] = size;
  // What fits in one message is sent faster than it is asked about.
  if (total < streamChunkSize)
    return absl::OkStatus();
  for (const auto &[path, size] : sizes) {
    if (byPath.contains(path))
      continue;
    MLIRD_ASSIGN_OR_RETURN(FileDescriptor file, openFile(path, O_RDONLY));
    absl::StatusOr<std::string> digest = digestBlocks(file.get(), size);
    if (!digest.ok())
      return absl::DataLossError("cannot read '" + path +
                                 "': " + messageOf(digest.status()));
    byPath[path].set_digest(*digest);
    byPath[path].set_size(size);
  }
  return absl::OkStatus();
}

const v1::StoredFile *LargeFiles::find(const InputFile &file) const {
  auto found = byPath.find(file.path);
  return found == byPath.end() ? nullptr : &found->second;
}

std::string LargeFiles::getLargestDigest() const {
  auto largest = std::ranges::max_element(
      byPath, {}, [](const auto &entry) { return entry.second.size(); });
  return largest == byPath.end() ? "" : largest->second.digest();
}

void Uploader::send(bool compresses, grpc::WriteOptions options) {
  if (compresses && plan.largeFiles)
    compressor.compress(piece);
  listening = listening && stream.Write(piece, options);
  reachedServer |= listening;
  piece.Clear();
  filled = 0;
}

void Uploader::addChunk(const InputFile &file, bool isMain, std::string chunk) {
  if (filled >= streamChunkSize)
    send(plan.isOverTcp);
  filled += chunk.size() + file.name.size();
  if (isMain) {
    piece.set_input(std::move(chunk));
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

absl::Status Uploader::sendWhole(int descriptor, uint64_t size,
                                 const std::string &path, bool isWorker) {
  // What did not shrink in one file says nothing of the next.
  compressor = {};
  for (uint64_t sent = 0; sent < size && listening;) {
    size_t count = std::min<uint64_t>(streamChunkSize, size - sent);
    // The message keeps its buffer from piece to piece.
    std::string &chunk = *piece.mutable_upload();
    chunk.resize(count);
    if (pread(descriptor, chunk.data(), count, sent) != ssize_t(count))
      return absl::DataLossError(
          "cannot read '" + path +
          "' to its end; if it was being written, run the command again");
    send(isWorker || plan.isOverTcp);
    sent += count;
    if (isWorker && plan.worker->getProgress())
      plan.worker->getProgress()(listening ? sent : size, size);
  }
  return absl::OkStatus();
}

v1::Wanted Uploader::awaitWanted() {
  // The messages before it are heartbeats.
  for (v1::CompileResponse answer; stream.Read(&answer);) {
    heardServer = true;
    if (answer.has_wanted())
      return answer.wanted();
  }
  return {};
}

absl::StatusOr<bool> Uploader::negotiate(const CompileJob &job) {
  std::vector<const InputFile *> named;
  for (const InputFile *file : listFiles(job))
    if (const v1::StoredFile *stored = plan.largeFiles->find(*file)) {
      *piece.add_stored_files() = *stored;
      piece.mutable_stored_files()->rbegin()->set_name(
          file == &job.input ? "" : file->name);
      named.push_back(file);
    }
  send(/*compresses=*/false);
  for (;;) {
    v1::Wanted wanted = awaitWanted();
    if (wanted.worker() && plan.worker) {
      MLIRD_RETURN_IF_ERROR(sendWhole(
          plan.worker->getDescriptor(), job.settings.toolchain().worker_size(),
          plan.worker->getPath(), /*isWorker=*/true));
    } else if (wanted.has_stored_file() &&
               wanted.stored_file() < named.size()) {
      const InputFile &file = *named[wanted.stored_file()];
      MLIRD_ASSIGN_OR_RETURN(FileDescriptor source,
                             openFile(file.path, O_RDONLY));
      MLIRD_RETURN_IF_ERROR(sendWhole(source.get(),
                                      plan.largeFiles->find(file)->size(),
                                      file.path, /*isWorker=*/false));
    } else {
      return wanted.rest();
    }
  }
}

absl::Status Uploader::upload(const CompileJob &job) {
  piece = job.settings;
  piece.clear_input();
  piece.clear_files();
  piece.set_input_name(toValidUtf8(job.input.name));
  piece.set_accepts_compressed(plan.isOverTcp);
  std::vector<const InputFile *> files = listFiles(job);
  uint64_t total = 0;
  for (const InputFile *file : files)
    total += measure(*file);
  piece.set_total_size(total);

  if (plan.largeFiles) {
    MLIRD_ASSIGN_OR_RETURN(bool wantsRest, negotiate(job));
    if (!wantsRest) {
      stream.WritesDone();
      return absl::OkStatus();
    }
  }
  for (const InputFile *file : files)
    if (!plan.largeFiles || !plan.largeFiles->find(*file))
      MLIRD_RETURN_IF_ERROR(add(*file, /*isMain=*/file == &job.input));
  send(plan.isOverTcp, grpc::WriteOptions().set_last_message());
  return absl::OkStatus();
}
