//===- Log.cpp - The log, as text or as JSON ------------------------------===//

#include "server/metrics/Log.h"

#include "proto/Text.h"

#include "absl/strings/escaping.h"
#include <google/protobuf/stubs/logging.h>
#include <grpc/support/log.h>
#include <nlohmann/json.hpp>
#include <spdlog/pattern_formatter.h>
#include <spdlog/sinks/stdout_color_sinks.h>
#include <spdlog/sinks/stdout_sinks.h>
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
} // namespace

static std::shared_ptr<spdlog::logger>
addJsonLogger(const char *name, const std::string &members) {
  auto formatter = std::make_unique<spdlog::pattern_formatter>(
      spdlog::pattern_time_type::utc);
  formatter->add_flag<JsonMessage>('*').set_pattern(
      R"({"time":"%Y-%m-%dT%H:%M:%S.%eZ","level":"%l",)" + members + "}");
  std::shared_ptr<spdlog::logger> logger = spdlog::stderr_logger_mt(name);
  logger->set_formatter(std::move(formatter));
  return logger;
}

/// Their own lines would not be JSON.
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

void server::startLog(const LogOptions &options) {
  if (options.isJson()) {
    spdlog::set_default_logger(
        addJsonLogger("mlird-server", R"("message":%*)"));
    addJsonLogger(requestLoggerName, R"("message":"request",%v)");
    adoptLibraryLogs();
  } else {
    spdlog::set_default_logger(spdlog::stderr_color_mt("mlird-server"));
    spdlog::set_pattern("%Y-%m-%dT%H:%M:%S.%eZ %^%l%$ %v",
                        spdlog::pattern_time_type::utc);
  }
  spdlog::set_level(spdlog::level::from_str(options.level));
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
