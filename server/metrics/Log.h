//===- Log.h - The log, as text or as JSON ----------------------*- C++ -*-===//

#ifndef MLIRD_SERVER_METRICS_LOG_H
#define MLIRD_SERVER_METRICS_LOG_H

#include <spdlog/common.h>

#include <variant>
#include <vector>

namespace mlird::server {

struct LogOptions {
  std::string level = "info";
  /// "text" or "json".
  std::string format = "text";

  bool isJson() const { return format == "json"; }
};

/// Sends spdlog's messages to standard error. It must be called before any
/// thread is started.
void startLog(const LogOptions &options);

struct LogField {
  /// Text of the server's own making, which needs no quotes.
  struct Word {
    std::string text;
  };

  const char *name;
  /// A string may hold any bytes.
  std::variant<Word, std::string, uint64_t, double, bool> value;
};

/// Writes one line about a call. Safe to use from any thread.
void logRequest(spdlog::level::level_enum level, const std::string &requestId,
                const std::vector<LogField> &fields);

} // namespace mlird::server

#endif // MLIRD_SERVER_METRICS_LOG_H
