//===- Uploader.h - Sending a job to a server -------------------*- C++ -*-===//

#ifndef MLIRD_CLIENT_LIB_UPLOADER_H
#define MLIRD_CLIENT_LIB_UPLOADER_H

#include "client/lib/WorkerFile.h"
#include "mlird/Client.h"
#include "mlird/v1/compiler.grpc.pb.h"
#include "proto/Compression.h"

#include <map>

namespace mlird::client {

using CompileStream =
    grpc::ClientReaderWriter<v1::CompileRequest, v1::CompileResponse>;

/// The digests of a job's large files, which outlast an attempt. No record of
/// them is kept, as one is for a worker: weights are also changed through
/// mappings, which a file's time does not show.
class LargeFiles {
public:
  /// Hashes those that the job has gained since the last call.
  absl::Status update(const CompileJob &job);

  bool empty() const { return byPath.empty(); }

  /// Null for a file that is sent with the request.
  const v1::StoredFile *find(const InputFile &file) const;

  /// Empty if there is no large file.
  std::string getLargestDigest() const;

private:
  std::map<std::string, v1::StoredFile> byPath;
};

/// How one attempt sends its job.
struct UploadPlan {
  /// Set for NegotiatedCompile.
  const LargeFiles *largeFiles = nullptr;
  const WorkerFile *worker = nullptr;
  bool isOverTcp = false;
};

/// Packs files into messages, so that a small request is a single one.
class Uploader {
public:
  Uploader(CompileStream &stream, const UploadPlan &plan)
      : stream(stream), plan(plan) {}

  /// The error is about a local file. If the server stops listening, it has
  /// answered early, and its answer is still to be read.
  absl::Status upload(const CompileJob &job);

  bool hasReachedServer() const { return reachedServer; }
  /// Whether a server has taken part in the negotiation.
  bool hasHeardServer() const { return heardServer; }

private:
  /// Returns whether the rest of the request is wanted.
  absl::StatusOr<bool> negotiate(const CompileJob &job);
  v1::Wanted awaitWanted();
  absl::Status sendWhole(int descriptor, uint64_t size, const std::string &path,
                         bool isWorker);
  absl::Status add(const InputFile &file, bool isMain);
  void addChunk(const InputFile &file, bool isMain, std::string chunk);
  void send(bool compresses, grpc::WriteOptions options = {});

  CompileStream &stream;
  const UploadPlan plan;
  Compressor compressor;
  v1::CompileRequest piece;
  size_t filled = 0;
  bool listening = true, reachedServer = false, heardServer = false;
};

} // namespace mlird::client

#endif // MLIRD_CLIENT_LIB_UPLOADER_H
