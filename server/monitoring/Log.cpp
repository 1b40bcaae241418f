//===- Log.cpp - The log, as text or as JSON ------------------------------===//

#include "server/monitoring/Log.h"

#include "server/monitoring/LogWriter.h"
#include "support/Mutex.h"
#include "support/Text.h"

#include "absl/strings/escaping.h"
#include <google/protobuf/stubs/logging.h>
#include <grpc/support/log.h>
#include <nlohmann/json.hpp>
#include <spdlog/details/os.h>
#include <spdlog/pattern_formatter.h>
#include <spdlog/sinks/base_sink.h>
#include <spdlog/spdlog.h>

using namespace mlird;
using namespace mlird::server;
using Word = LogField::Word;

/// Exists only when the log is JSON. Its messages are an object's members.
static constexpr char requestLoggerName[] = "requests";

static std::string toJson(std::string_view bytes) {
  return nlohmann::json(toValidUtf8(bytes))
      .dump(/*indent=*/-1, /*indent_char=*/' ', /*ensure_ascii=*/true);
}

namespace {
/// Writes a message as a JSON string.
class JsonMessage final : public spdlog::custom_flag_formatter {
public:
  void format(const spdlog::details::log_msg &message, const std::tm &,
              spdlog::memory_buf_t &line) override {
    line.append(toJson({message.payload.data(), message.payload.size()}));
  }
  std::unique_ptr<custom_flag_formatter> clone() const override {
    return std::make_unique<JsonMessage>();
  }
};

struct ValueFormatter {
  std::string operator()(const Word &word) const {
    return isJson ? toJson(word.text) : word.text;
  }
  /// Nothing in the result can end the field or the line.
  std::string operator()(const std::string &text) const {
    return isJson ? toJson(text) : '"' + absl::CHexEscape(text) + '"';
  }
  std::string operator()(double number) const {
    return fmt::format("{:.1f}", number);
  }
  std::string operator()(std::integral auto value) const {
    return fmt::to_string(value);
  }

  bool isJson;
};

/// Makes lines of messages. Safe to use from any thread.
class LineFormat {
public:
  /// `members` is the pattern for what follows the level in JSON.
  LineFormat(bool isJson, const std::string &members = R"("message":%*)")
      : hasColor(!isJson && spdlog::details::os::in_terminal(stderr) &&
                 spdlog::details::os::is_color_terminal()) {
    std::string time = "%Y-%m-%dT%H:%M:%S.%eZ";
    formatter.add_flag<JsonMessage>('*').set_pattern(
        isJson ? R"({"time":")" + time + R"(","level":"%l",)" + members + "}"
               : time + " %^%l%$ %v");
  }

  std::string format(const spdlog::details::log_msg &message) {
    spdlog::memory_buf_t buffer;
    MutexLock lock(mutex);
    formatter.format(message, buffer);
    std::string line = fmt::to_string(buffer);
    if (hasColor)
      line.insert(message.color_range_end, "\033[m")
          .insert(message.color_range_start,
                  message.level >= spdlog::level::err    ? "\033[31;1m"
                  : message.level == spdlog::level::warn ? "\033[33;1m"
                                                         : "\033[32m");
    return line;
  }

private:
  const bool hasColor;
  Mutex mutex;
  spdlog::pattern_formatter formatter ABSL_GUARDED_BY(mutex){
      spdlog::pattern_time_type::utc};
};

/// It takes no lock, so that threads wait for their lines side by side.
class Sink final
    : public spdlog::sinks::base_sink<spdlog::details::null_mutex> {
public:
  Sink(std::shared_ptr<LogWriter> writer, std::unique_ptr<LineFormat> lines)
      : writer(std::move(writer)), lines(std::move(lines)) {}

private:
  void sink_it_(const spdlog::details::log_msg &message) override {
    writer->write(lines->format(message));
  }
  void flush_() override {}

  const std::shared_ptr<LogWriter> writer;
  const std::unique_ptr<LineFormat> lines;
};
} // namespace

static LogWriter::GapDescriber makeGapDescriber(bool isJson) {
  return [lines = std::make_shared<LineFormat>(isJson)](uint64_t count) {
    std::string text = fmt::format(
        "dropped {} lines of the log, as standard error did not take them",
        count);
    return lines->format({/*logger_name=*/"", spdlog::level::warn, text});
  };
}

/// Left alone, they write to standard error themselves, and not in JSON.
static void adoptLibraryLogs() {
  gpr_set_log_function([](gpr_log_func_args *entry) {
    spdlog::log(entry->severity == GPR_LOG_SEVERITY_ERROR ? spdlog::level::err
                                                          : spdlog::level::info,
                "gRPC: {}", entry->message);
  });
  google::protobuf::SetLogHandler([](google::protobuf::LogLevel, const char *,
                                     int, const std::string &message) {
    spdlog::warn("protobuf: {}", message);
  });
}

Log::Log(const LogOptions &options)
    : isJson(options.isJson()),
      writer(LogWriter::start(makeGapDescriber(isJson))) {
  auto makeLogger = [&](const char *name, std::unique_ptr<LineFormat> lines) {
    return std::make_shared<spdlog::logger>(
        name, std::make_shared<Sink>(writer, std::move(lines)));
  };
  spdlog::set_default_logger(
      makeLogger("mlird-server", std::make_unique<LineFormat>(isJson)));
  if (isJson)
    spdlog::register_logger(makeLogger(
        requestLoggerName,
        std::make_unique<LineFormat>(isJson, R"("message":"request",%v)")));
  spdlog::set_level(spdlog::level::from_str(options.level));
  adoptLibraryLogs();
}

Log::~Log() {
  // gRPC's threads outlive spdlog's loggers.
  gpr_set_log_function([](gpr_log_func_args *) {});
  writer->drain();
}

void Log::reportFailure(const std::string &reason) {
  writer->write(isJson ? LineFormat(isJson).format(
                             {/*logger_name=*/"", spdlog::level::err, reason})
                       : "mlird-server: error: " + reason + "\n");
}

void server::logRequest(spdlog::level::level_enum level,
                        const std::string &requestId,
                        const std::vector<LogField> &fields) {
  if (!spdlog::should_log(level))
    return;
  std::shared_ptr<spdlog::logger> json = spdlog::get(requestLoggerName);
  std::string line =
      json ? R"("request_id":)" + toJson(requestId) : "request=" + requestId;
  for (const auto &[name, value] : fields) {
    line += json ? fmt::format(R"(,"{}":)", name) : fmt::format(" {}=", name);
    line += std::visit(ValueFormatter{json != nullptr}, value);
  }
  (json ? json.get() : spdlog::default_logger_raw())->log(level, "{}", line);
}
