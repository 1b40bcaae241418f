//===- Page.cpp - A trace as one HTML file --------------------------------===//
//
// The page is the files of page/ and one JSON value, which its script draws.
//
//===----------------------------------------------------------------------===//

#include "client/mlird/trace/Page.h"

#include "client/common/DiagnosticText.h"
#include "client/common/OutputFile.h"
#include "client/mlird/trace/PageParts.h"
#include "proto/Protocol.h"
#include "support/Text.h"

#include "absl/strings/escaping.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include <nlohmann/json.hpp>
#include <openssl/sha.h>

#include <unordered_map>

using namespace mlird;
using namespace mlird::client;
using Json = nlohmann::json;

/// What is kept of each end of a long line, such as one that holds weights.
static constexpr size_t lineReach = 8 << 10;

/// A digest stands for the middle, so that a change there still shows.
static std::string shorten(std::string_view line) {
  if (line.size() <= 3 * lineReach)
    return toPrintableText(line);
  std::string_view middle = line.substr(lineReach, line.size() - 2 * lineReach);
  return absl::StrFormat("%s [… %s left out, digest %016x …] %s",
                         toPrintableText(line.substr(0, lineReach)),
                         formatSize(middle.size()),
                         std::hash<std::string_view>()(middle),
                         toPrintableText(line.substr(line.size() - lineReach)));
}

/// How a Content-Security-Policy names an inline script or style sheet.
static std::string getPolicySource(std::string_view text) {
  unsigned char digest[SHA256_DIGEST_LENGTH];
  SHA256(reinterpret_cast<const unsigned char *>(text.data()), text.size(),
         digest);
  return "'sha256-" +
         absl::Base64Escape({reinterpret_cast<char *>(digest), sizeof digest}) +
         "'";
}

namespace {
/// Makes the JSON value. Steps share most of their lines, so a text is a list
/// of indexes into one table of lines.
class PageData {
public:
  explicit PageData(const TracePage &page) : page(page) {}
  absl::StatusOr<Json> build() &&;

private:
  Json addText(std::string_view text);
  Json describe(const v1::Location &location);
  Json describe(const v1::Diagnostic &diagnostic);

  const TracePage &page;
  std::unordered_map<std::string, size_t> lineIndexes;
  bool pointsAtSource = false;
};
} // namespace

Json PageData::addText(std::string_view text) {
  Json indexes = Json::array();
  for (absl::string_view line : absl::StrSplit(
           absl::StripSuffix({text.data(), text.size()}, "\n"), '\n')) {
    line = absl::StripSuffix(line, "\r");
    auto entry = lineIndexes.try_emplace(shorten({line.data(), line.size()}),
                                         lineIndexes.size());
    indexes.push_back(entry.first->second);
  }
  return indexes;
}

Json PageData::describe(const v1::Location &location) {
  Json object = {{"file", toPrintableLine(location.file())},
                 {"line", location.line()},
                 {"column", location.column()},
                 {"names", Json::array()}};
  for (const std::string &name : location.names())
    object["names"].push_back(toPrintableLine(name));
  if (!location.has_excerpt())
    return object;

  std::string_view text = location.excerpt().text();
  std::string_view before = text.substr(0, location.excerpt().caret());
  object["before"] = toPrintableText(before);
  object["after"] = toPrintableText(text.substr(before.size()));
  if (!page.source.empty() && location.file() == toValidUtf8(page.sourceName))
    object["inSource"] = pointsAtSource = true;
  return object;
}

Json PageData::describe(const v1::Diagnostic &diagnostic) {
  Json notes = Json::array();
  for (const v1::Location &caller : diagnostic.call_sites())
    notes.push_back({{"severity", "note"},
                     {"message", "called from here"},
                     {"location", describe(caller)}});
  for (const v1::Diagnostic &note : diagnostic.notes())
    notes.push_back(describe(note));
  return {{"severity", getSeverityName(diagnostic.severity())},
          {"message", toPrintableText(diagnostic.message())},
          {"code", toPrintableLine(diagnostic.code())},
          {"pass", toPrintableLine(diagnostic.pass())},
          {"location", describe(diagnostic.location())},
          {"notes", std::move(notes)}};
}

absl::StatusOr<Json> PageData::build() && {
  Json data = {{"title", toPrintableLine(page.title)},
               {"outcome", getOutcomeName(page.reply.result().outcome())},
               {"verdict", page.mark.verdict},
               {"suspects", page.mark.steps},
               {"steps", Json::array()},
               {"diagnostics", Json::array()}};
  for (size_t i = 0; i < page.steps.size(); ++i) {
    const v1::TraceStep &step = page.steps[i];
    Json object = {{"index", step.index()},
                   {"name", toPrintableLine(step.pass().name())},
                   {"ms", step.pass().ms()},
                   {"failed", step.pass().failed()},
                   {"invalid", step.invalid()},
                   {"unchanged", step.unchanged()},
                   {"ops", step.op_count()}};
    if (i < page.files.size() && !page.files[i].empty()) {
      absl::StatusOr<std::string> text = readFile(page.files[i]);
      if (!text.ok())
        return text.status();
      object["file"] = toPrintableLine(page.files[i].filename().string());
      object["text"] = addText(*text);
    }
    data["steps"].push_back(std::move(object));
  }

  for (const v1::Diagnostic &diagnostic : page.reply.diagnostics())
    data["diagnostics"].push_back(describe(diagnostic));
  if (pointsAtSource)
    data["source"] = {{"file", toPrintableLine(page.sourceName)},
                      {"text", addText(withoutByteOrderMark(page.source))}};

  Json::array_t lines(lineIndexes.size());
  while (!lineIndexes.empty()) {
    auto entry = lineIndexes.extract(lineIndexes.begin());
    lines[entry.mapped()] = std::move(entry.key());
  }
  data["lines"] = std::move(lines);
  return data;
}

absl::Status client::writeTracePage(const TracePage &page,
                                    const std::filesystem::path &output) {
  absl::StatusOr<Json> data = PageData(page).build();
  if (!data.ok())
    return data.status();
  // Inside a script element, only "</" and "<!" mean anything to HTML.
  std::string json =
      absl::StrReplaceAll(data->dump(-1, ' ', /*ensure_ascii=*/false,
                                     Json::error_handler_t::replace),
                          {{"</", "<\\/"}, {"<!", "\\u003c!"}});
  return writeOutput(
      output, absl::StrReplaceAll(
                  pageHtml, {{"{{style-source}}", getPolicySource(pageStyle)},
                             {"{{script-source}}", getPolicySource(pageScript)},
                             {"{{style}}", pageStyle},
                             {"{{script}}", pageScript},
                             {"{{data}}", json}}));
}
