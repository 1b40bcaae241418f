//===- Json.h - What --json prints ------------------------------*- C++ -*-===//

#ifndef MLIRD_CLIENT_MLIRD_COMPILE_JSON_H
#define MLIRD_CLIENT_MLIRD_COMPILE_JSON_H

#include "mlird/v1/compile.pb.h"
#include "mlird/v1/status.pb.h"

#include <optional>

namespace mlird::client {

/// Each gives one line of ASCII, with its line feed. `transferMs` is for
/// --timing.
std::string formatJson(const std::string &file,
                       const v1::CompileResponse &reply, bool withOutput,
                       v1::OutputFormat format,
                       std::optional<double> transferMs = {});
std::string formatJson(const v1::GetStatusResponse &status);

} // namespace mlird::client

#endif // MLIRD_CLIENT_MLIRD_COMPILE_JSON_H
