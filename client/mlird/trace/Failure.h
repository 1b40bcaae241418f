//===- Failure.h - What makes two failures the same -------------*- C++ -*-===//

#ifndef MLIRD_CLIENT_MLIRD_TRACE_FAILURE_H
#define MLIRD_CLIENT_MLIRD_TRACE_FAILURE_H

#include "mlird/v1/compile.pb.h"

namespace mlird::client {

/// The way in which a compile failed, without what changes as its module
/// shrinks.
struct Failure {
  /// Notes the first error, or the report of a crash or a limit. `inputName` is
  /// what the request called its input.
  static Failure of(const v1::CompileResponse &reply,
                    const std::string &inputName);

  bool operator==(const Failure &) const = default;

  /// Gives one line.
  std::string describe() const;

  v1::Outcome outcome = v1::OUTCOME_OK;
  std::string pass, message;
};

/// Whether the compile failed, with `text` in an error, in a note of one, or in
/// what the job printed to standard error.
bool failsWithText(const v1::CompileResponse &reply, std::string_view text);

} // namespace mlird::client

#endif // MLIRD_CLIENT_MLIRD_TRACE_FAILURE_H
