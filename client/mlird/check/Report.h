//===- Report.h - A verdict in words and in JSON ----------------*- C++ -*-===//

#ifndef MLIRD_CLIENT_MLIRD_CHECK_REPORT_H
#define MLIRD_CLIENT_MLIRD_CHECK_REPORT_H

#include "client/mlird/check/Evidence.h"

namespace mlird::client {

/// One line, such as "pass 2 of 3, 'cse', changes the values".
std::string summarize(const Verdict &verdict);

/// The summary, with a note for each detail. `evidence` may be empty.
v1::Diagnostic toDiagnostic(const Verdict &verdict, const Evidence &evidence);

/// For a terminal.
std::string formatReport(const Verdict &verdict, const Evidence &evidence);

/// One line. `reply` is that of the pipeline, with all diagnostics.
std::string formatReportAsJson(const std::string &file,
                               const v1::CompileResponse &reply,
                               const Verdict &verdict,
                               const Evidence &evidence);

} // namespace mlird::client

#endif // MLIRD_CLIENT_MLIRD_CHECK_REPORT_H
