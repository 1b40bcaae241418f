//===- Request.h - A request, from pieces to a sealed whole -----*- C++ -*-===//

#ifndef MLIRD_SERVER_REQUEST_REQUEST_H
#define MLIRD_SERVER_REQUEST_REQUEST_H

#include "mlird/wire/worker.pb.h"
#include "server/request/StoredFile.h"
#include "support/Digest.h"
#include "support/FileDescriptor.h"

#include <functional>
#include <optional>
#include <set>

namespace mlird::server {

/// Says whether nobody wants the answer any more.
using CancelCheck = std::function<bool()>;

/// Takes a piece of a step, and may wait for the client to read it.
using SendStep = std::function<void(v1::TraceStep)>;

struct Request {
  wire::JobRequest job;
  /// A sealed memfd, laid out as `job` says.
  FileDescriptor contents;
  /// The files of `job`'s separate spans, in their order.
  std::vector<StoredFile> separateFiles;
  uint64_t size = 0;
  /// Of all that can change the reply. Absent if the cache is not to be used.
  std::optional<std::string> digest;
  /// Set if it has chosen a toolchain, and must run on no later build of it.
  std::string requiredBuildId;
  /// Of the worker under whose key the reply is to be cached, if it is.
  std::string fingerprint;
  /// Set if the request asks for a trace.
  SendStep sendStep;

  /// Returns a memfd that also holds the separate files, and changes the spans
  /// of `message`, a copy of `job`, to match.
  absl::StatusOr<FileDescriptor> joinFiles(wire::JobRequest &message) const;
};

/// Joins the messages of a call. Its errors are the client's mistakes.
class RequestBuilder {
public:
  static absl::StatusOr<RequestBuilder> start(const v1::CompileRequest &first);

  /// The bytes of `piece` that count against limits.
  static uint64_t measure(const v1::CompileRequest &piece);

  /// Stores the file contents in `piece`. Give it the first message too.
  absl::Status add(const v1::CompileRequest &piece);

  /// For after the last `add`. An empty name stands for the input.
  absl::Status addStored(const std::string &name, StoredFile file);

  absl::StatusOr<Request> finish() &&;

private:
  absl::Status addName(const std::string &name);
  absl::Status beginFile(const std::string &name);
  absl::Status append(wire::Span &span, const std::string &bytes);

  Request request;
  std::optional<Digest> digest;
  std::set<std::string> names;
  /// Where the next byte goes.
  uint64_t end = 0;
};

} // namespace mlird::server

#endif // MLIRD_SERVER_REQUEST_REQUEST_H
