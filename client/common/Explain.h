//===- Explain.h - What error codes mean ------------------------*- C++ -*-===//

#ifndef MLIRD_CLIENT_COMMON_EXPLAIN_H
#define MLIRD_CLIENT_COMMON_EXPLAIN_H

#include "mlird/v1/compile.pb.h"

namespace mlird::client {

/// Returns the summary, the cause and the fix of `code` as Markdown, or nothing
/// if there is no such code.
std::string explainErrorCode(std::string_view code);

/// Prints the cause and the fix for `code`, or with none lists the codes. Gives
/// the exit status.
int runExplain(const std::string &code);

/// The closing note that leads to `mlird explain`, for the first error of
/// `reply` that has a code. Empty if there is none.
std::string formatExplainNote(const v1::CompileResponse &reply);

} // namespace mlird::client

#endif // MLIRD_CLIENT_COMMON_EXPLAIN_H
