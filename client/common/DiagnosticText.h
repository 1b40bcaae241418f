//===- DiagnosticText.h - Diagnostics in clang's style ----------*- C++ -*-===//

#ifndef MLIRD_CLIENT_COMMON_DIAGNOSTICTEXT_H
#define MLIRD_CLIENT_COMMON_DIAGNOSTICTEXT_H

#include "mlird/v1/compile.pb.h"

namespace mlird::client {

/// Gives the diagnostics of `reply`, each with its source line, caret and
/// notes. One without a file is put down to `inputName`. Text from the request
/// or the server comes out with its control characters escaped.
std::string formatDiagnostics(const v1::CompileResponse &reply,
                              const std::string &inputName, bool useColor);

const char *getSeverityName(v1::Severity severity);

} // namespace mlird::client

#endif // MLIRD_CLIENT_COMMON_DIAGNOSTICTEXT_H
