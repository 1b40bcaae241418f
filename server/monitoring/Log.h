//===- Log.h - The log, as text or as JSON ----------------------*- C++ -*-===//

#ifndef MLIRD_SERVER_MONITORING_LOG_H
#define MLIRD_SERVER_MONITORING_LOG_H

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

class LogWriter;

/// Sends the messages of spdlog, gRPC and protobuf to standard error, and never
/// waits for a reader that has stalled. It must be made before any thread is
/// started.
class Log {
public:
  explicit Log(const LogOptions &options);
  Log(const Log &) = delete;
  Log &operator=(const Log &) = delete;
  /// Gives the reader a moment to take the last lines.
  ~Log();

  /// Says why the server exits, whatever the level is.
  void reportFailure(const std::string &reason);

private:
  const bool isJson;
  const std::shared_ptr<LogWriter> writer;
};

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

#endif // MLIRD_SERVER_MONITORING_LOG_H
