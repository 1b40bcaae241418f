//===- Reply.h - The answer to a request ------------------------*- C++ -*-===//

#ifndef MLIRD_SERVER_REQUEST_REPLY_H
#define MLIRD_SERVER_REQUEST_REPLY_H

#include "mlird/v1/compile.pb.h"
#include "support/Bytes.h"

#include <vector>

namespace mlird::server {

/// A v1::CompileResponse whose bulk data is shared and not copied.
struct Reply {
  struct File {
    std::string name;
    Bytes content;
  };

  /// Holds the result and the diagnostics.
  v1::CompileResponse summary;
  Bytes output, standardOutput, standardError;
  std::vector<File> files;
  /// Whether the same request would always get it from the same toolchain.
  bool cacheable = false;
  /// Whether the job ended at its allotment, below the server's limits. It is
  /// then no answer: the job is run again with more.
  bool needsMoreMemory = false;

  /// Sets the outcome, and adds the error that explains it.
  v1::Diagnostic &fail(v1::Outcome outcome, const std::string &message);

  /// About how much memory it holds.
  uint64_t getSize() const;
};

} // namespace mlird::server

#endif // MLIRD_SERVER_REQUEST_REPLY_H
