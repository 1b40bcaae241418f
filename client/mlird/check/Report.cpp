//===- Report.cpp - A verdict in words and in JSON ------------------------===//

#include "client/mlird/check/Report.h"

#include "client/mlird/compile/Json.h"
#include "support/ErrorCode.h"
#include "support/Text.h"

#include "absl/strings/str_join.h"
#include <nlohmann/json.hpp>

using namespace mlird;
using namespace mlird::client;

using Json = nlohmann::ordered_json;
using Kind = Verdict::Kind;
using Other = Verdict::Other;

static std::string count(size_t number, const char *one, const char *many) {
  return absl::StrCat(number, " ", number == 1 ? one : many);
}

/// Gives "pass 2 of 5, 'cse'," or "passes 2 and 4 of 5, 'cse' and 'inline',".
static std::string namePasses(const Verdict &verdict) {
  std::string positions, names;
  for (const Verdict::Pass &pass : verdict.suspects) {
    const char *joint = positions.empty()                   ? ""
                        : &pass == &verdict.suspects.back() ? " and "
                                                            : ", ";
    absl::StrAppend(&positions, joint, pass.position);
    absl::StrAppend(&names, joint, "'", pass.name, "'");
  }
  return absl::StrCat(verdict.suspects.size() == 1 ? "pass " : "passes ",
                      positions, " of ", verdict.passCount, ", ", names, ",");
}

std::string client::summarize(const Verdict &verdict) {
  bool isOptimized = verdict.other == Other::OptimizedCode;
  if (verdict.kind == Kind::NotChecked)
    return verdict.reason;
  if (verdict.kind == Kind::Same)
    return isOptimized ? "the optimized code gives the values of the plain code"
                       : count(verdict.passCount, "pass keeps", "passes keep") +
                             " the values";
  if (verdict.other == Other::ExpectedValues)
    return "the module does not give the expected values, even before any pass";
  if (isOptimized)
    return "the optimized code does not give the values of the plain code";
  return (verdict.suspects.size() > 1 ? "one of " : "") + namePasses(verdict) +
         " changes the values";
}

/// Gives "main: result0[2, 3] is 5 before and 7 after; 4 of 16 values differ".
static std::string describeDifference(const Verdict &verdict) {
  const Difference &difference = *verdict.difference;
  const char *before = " before and ", *after = " after",
             *subject = "afterwards, the call ";
  if (verdict.other == Other::OptimizedCode)
    before = " in the plain code and ", after = " in the optimized code",
    subject = "the optimized code ";
  else if (verdict.other == Other::ExpectedValues)
    before = ", and ", after = " is expected";

  std::string text = verdict.calls[difference.call].entry->name;
  if (verdict.calls.size() > 1)
    absl::StrAppend(&text, ", call ", difference.call + 1, " of ",
                    verdict.calls.size());
  text += ": ";
  if (!difference.port)
    return text + subject + difference.after;
  absl::StrAppend(
      &text, difference.kind == Difference::Kind::Shape ? "the shape of " : "",
      difference.port->isInPlace ? "the argument " : "", difference.port->name);
  if (!difference.index.empty())
    absl::StrAppend(&text, "[", absl::StrJoin(difference.index, ", "), "]");
  absl::StrAppend(&text, " is ", difference.before, before, difference.after,
                  after);
  if (difference.total > 1)
    absl::StrAppend(&text, "; ", difference.count, " of ", difference.total,
                    difference.count == 1 ? " values differs"
                                          : " values differ");
  return text;
}

static std::string describeTally(const Tally &tally) {
  std::string text =
      "they agree on " + count(tally.same, "set", "sets") + " of inputs";
  if (tally.rounded)
    absl::StrAppend(&text, ", and on ", tally.rounded,
                    " more differ as rounding alone can");
  if (tally.skipped)
    absl::StrAppend(&text, "; ", count(tally.skipped, "set", "sets"),
                    " did not suit the original");
  return text;
}

static std::string describeSizes(const std::set<int64_t> &largest) {
  std::string text =
      absl::StrCat("dynamic sizes were tried up to ", *largest.rbegin());
  if (largest.size() > 1)
    absl::StrAppend(&text, ", but some only up to ", *largest.begin());
  return text;
}

static std::vector<std::string> listDetails(const Verdict &verdict,
                                            const Evidence &evidence) {
  std::vector<std::string> lines;
  if (verdict.kind == Kind::Same)
    lines.push_back(describeTally(verdict.tally));
  if (verdict.kind == Kind::Same && !verdict.tally.largestSizes.empty())
    lines.push_back(describeSizes(verdict.tally.largestSizes));
  if (verdict.kind == Kind::NotChecked && !verdict.suspects.empty())
    lines.push_back("so " + namePasses(verdict) + " could not be checked");
  if (!verdict.difference)
    return lines;
  lines.push_back(describeDifference(verdict));
  if (verdict.difference->readsUnsetMemory)
    lines.emplace_back(
        "the new values depend on unset memory, or on undefined behaviour");
  if (!verdict.reason.empty())
    lines.push_back("these passes cannot be told apart, since " +
                    verdict.reason);
  if (!evidence.folder.empty()) {
    lines.push_back("the inputs and the modules are in '" + evidence.folder +
                    "'");
    lines.push_back("repeat it with: " + evidence.command);
  }
  return lines;
}

v1::Diagnostic client::toDiagnostic(const Verdict &verdict,
                                    const Evidence &evidence) {
  v1::Diagnostic diagnostic;
  diagnostic.set_message(toValidUtf8((verdict.kind == Kind::NotChecked
                                          ? "the values were not checked: "
                                          : "") +
                                     summarize(verdict)));
  diagnostic.set_pass(toValidUtf8(verdict.blame()));
  diagnostic.set_severity(verdict.kind == Kind::Same ? v1::SEVERITY_REMARK
                                                     : v1::SEVERITY_ERROR);
  if (verdict.kind != Kind::Same)
    diagnostic.set_code(getName(verdict.kind == Kind::Differs
                                    ? ErrorCode::ValuesDiffer
                                    : ErrorCode::NotChecked));
  for (const std::string &line : listDetails(verdict, evidence)) {
    v1::Diagnostic &note = *diagnostic.add_notes();
    note.set_severity(v1::SEVERITY_NOTE);
    note.set_message(toValidUtf8(line));
  }
  return diagnostic;
}

std::string client::formatReport(const Verdict &verdict,
                                 const Evidence &evidence) {
  std::string text = absl::StrCat(
      verdict.kind == Kind::NotChecked ? "not checked" : verdict.getName(),
      ": ", toPrintableLine(summarize(verdict)), "\n");
  for (const std::string &line : listDetails(verdict, evidence))
    text += "  " + toPrintableLine(line) + "\n";
  return text;
}

static Json orNull(const std::string &text) {
  return text.empty() ? Json() : Json(text);
}

static Json toJson(const Difference &difference, const Calls &calls) {
  constexpr const char *kinds[] = {"value", "shape", "failed-check", "crash",
                                   "hang"};
  return {{"kind", kinds[size_t(difference.kind)]},
          {"entry", calls[difference.call].entry->name},
          {"call", difference.call + 1},
          {"result", difference.port ? Json(difference.port->name) : Json()},
          {"index", difference.index},
          {"before", orNull(difference.before)},
          {"after", difference.after},
          {"count", difference.count}};
}

std::string client::formatReportAsJson(const std::string &file,
                                       const v1::CompileResponse &reply,
                                       const Verdict &verdict,
                                       const Evidence &evidence) {
  Json passes = Json::array();
  for (const Verdict::Pass &pass : verdict.suspects)
    passes.push_back({{"position", pass.position}, {"name", pass.name}});
  Json compile = Json::parse(
      formatJson(file, reply, /*withOutput=*/false, v1::OUTPUT_FORMAT_MLIR));
  const Tally &tally = verdict.tally;
  Json object = {{"file", compile["file"]},
                 {"verdict", verdict.getName()},
                 {"pass", orNull(verdict.blame())},
                 {"passes", passes},
                 {"reason", orNull(verdict.reason)},
                 {"difference", verdict.difference
                                    ? toJson(*verdict.difference, verdict.calls)
                                    : Json()},
                 {"input_sets",
                  {{"same", tally.same},
                   {"rounding", tally.rounded},
                   {"skipped", tally.skipped}}},
                 {"folder", orNull(evidence.folder)},
                 {"command", orNull(evidence.command)},
                 {"diagnostics", compile["diagnostics"]},
                 {"toolchain", compile["toolchain"]}};
  return object.dump(-1, ' ', /*ensure_ascii=*/true,
                     Json::error_handler_t::replace) +
         "\n";
}
