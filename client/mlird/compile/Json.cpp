//===- Json.cpp - What --json prints --------------------------------------===//

#include "client/mlird/compile/Json.h"

#include "client/common/DiagnosticText.h"
#include "proto/OutputFormats.h"
#include "proto/Protocol.h"
#include "support/Text.h"

#include "absl/strings/escaping.h"
#include <nlohmann/json.hpp>

using namespace mlird;
using namespace mlird::client;
using Json = nlohmann::ordered_json;

static std::string toLine(const Json &object) {
  return object.dump(-1, ' ', /*ensure_ascii=*/true,
                     Json::error_handler_t::replace) +
         "\n";
}

static Json toJson(const v1::Location &location) {
  return {{"file", location.file()},
          {"line", location.line()},
          {"column", location.column()},
          {"names", location.names()}};
}

static Json toJson(const v1::Diagnostic &diagnostic) {
  Json object = {{"severity", getSeverityName(diagnostic.severity())},
                 {"message", diagnostic.message()}};
  object.update(toJson(diagnostic.location()));
  object["pass"] = diagnostic.pass();
  object["code"] = diagnostic.code();
  object["call_sites"] = object["notes"] = Json::array();
  for (const v1::Location &caller : diagnostic.call_sites())
    object["call_sites"].push_back(toJson(caller));
  for (const v1::Diagnostic &note : diagnostic.notes())
    object["notes"].push_back(toJson(note));
  return object;
}

static Json toJson(const v1::Toolchain &toolchain) {
  return {{"name", toolchain.name()},
          {"build_id", toolchain.build_id()},
          {"mlird_version", toolchain.mlird_version()},
          {"llvm_version", toolchain.llvm_version()}};
}

static Json toJson(const v1::Timings &timings) {
  return {{"total_ms", timings.total_ms()}, {"upload_ms", timings.upload_ms()},
          {"queue_ms", timings.queue_ms()}, {"run_ms", timings.run_ms()},
          {"parse_ms", timings.parse_ms()}, {"passes_ms", timings.passes_ms()},
          {"print_ms", timings.print_ms()}};
}

std::string client::formatJson(const std::string &file,
                               const v1::CompileResponse &reply,
                               bool withOutput, v1::OutputFormat format,
                               std::optional<double> transferMs) {
  const v1::CompileResult &result = reply.result();
  Json object = {{"file", toValidUtf8(file)},
                 {"outcome", getOutcomeName(result.outcome())},
                 {"cached", result.cached()},
                 {"diagnostics", Json::array()},
                 {"timings", toJson(result.timings())},
                 {"peak_memory_bytes", result.peak_memory_bytes()},
                 {"request_id", result.request_id()},
                 {"toolchain", toJson(result.toolchain())}};
  for (const v1::Diagnostic &diagnostic : reply.diagnostics())
    object["diagnostics"].push_back(toJson(diagnostic));
  if (transferMs) {
    object["timings"]["transfer_ms"] = *transferMs;
    object["passes"] = Json::array();
    for (const v1::PassReport &pass : result.passes())
      object["passes"].push_back({{"name", pass.name()},
                                  {"ms", pass.ms()},
                                  {"failed", pass.failed()}});
  }
  if (std::string printed = reply.standard_output() + reply.standard_error();
      !printed.empty())
    object["printed"] = toValidUtf8(printed);
  if (withOutput && describe(format).isText) {
    object["output"] = reply.output();
  } else if (withOutput) {
    object["output"] = absl::Base64Escape(reply.output());
    object["output_encoding"] = "base64";
  }
  return toLine(object);
}

std::string client::formatJson(const v1::GetStatusResponse &status) {
  const v1::JobCounts &jobs = status.jobs();
  const v1::CacheStatus &cache = status.cache();
  Json toolchains = Json::array();
  for (const v1::OfferedToolchain &offer : status.toolchains()) {
    Json &entry = toolchains.emplace_back(toJson(offer.toolchain()));
    entry["warm"] = offer.warm();
    entry["problem"] = offer.problem();
  }
  return toLine({{"version", status.version()},
                 {"serving", status.serving()},
                 {"pid", status.pid()},
                 {"uptime_seconds", status.uptime_seconds()},
                 {"toolchain", toJson(status.toolchain())},
                 {"toolchains", toolchains},
                 {"accepts_workers", status.accepts_workers()},
                 {"upload_refusal", status.upload_refusal()},
                 {"sandbox",
                  {{"seccomp", status.sandbox().seccomp()},
                   {"landlock_abi", status.sandbox().landlock_abi()},
                   {"unconfined", status.sandbox().unconfined()}}},
                 {"jobs",
                  {{"workers", jobs.workers()},
                   {"running", jobs.running()},
                   {"queued", jobs.queued()},
                   {"started", jobs.started()}}},
                 {"cache",
                  {{"hits", cache.hits()},
                   {"misses", cache.misses()},
                   {"memory_bytes", cache.memory_bytes()},
                   {"disk_bytes", cache.disk_bytes()}}}});
}
