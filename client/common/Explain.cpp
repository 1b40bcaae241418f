//===- Explain.cpp - What error codes mean --------------------------------===//

#include "client/common/Explain.h"

#include "client/common/OutputFile.h"
#include "client/common/Terminal.h"
#include "support/Text.h"

#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"

using namespace mlird;
using namespace mlird::client;

namespace {

struct Explanation {
  const char *name, *summary, *cause, *fix;
};

} // namespace

static constexpr Explanation explanations[] = {
#define ERROR_CODE(enumerator, ...) {__VA_ARGS__},
#include "support/ErrorCodes.def"
};

/// Returns an item of a Markdown list, in lines of at most 100 columns.
static std::string formatItem(const std::string &text) {
  std::string lines, line = "-";
  for (absl::string_view word : absl::StrSplit(text, ' ')) {
    if (line.size() + word.size() >= 100)
      lines += std::exchange(line, " ") + "\n";
    absl::StrAppend(&line, " ", word);
  }
  return lines + line + "\n";
}

std::string client::explainErrorCode(std::string_view code) {
  for (const Explanation &entry : explanations)
    if (code == entry.name)
      return absl::StrCat(entry.summary, "\n\n",
                          formatItem(absl::StrCat("Cause: ", entry.cause)),
                          formatItem(absl::StrCat("Fix: ", entry.fix)));
  return "";
}

int client::runExplain(const std::string &code) {
  std::string text;
  for (const Explanation &entry : explanations) {
    if (code.empty())
      absl::StrAppendFormat(&text, "%-24s%s\n", entry.name, entry.summary);
    else if (code == entry.name)
      text = code + ": " + explainErrorCode(code);
  }
  if (text.empty())
    return fail(
        absl::NotFoundError("unknown code '" + code +
                            "'; 'mlird explain' lists those of this release"),
        ExitUsage);
  absl::Status written = writeOutput("-", text);
  return written.ok() ? ExitDone : fail(written, ExitErrors);
}

std::string client::formatExplainNote(const v1::CompileResponse &reply) {
  for (const v1::Diagnostic &diagnostic : reply.diagnostics())
    if (diagnostic.severity() == v1::SEVERITY_ERROR &&
        !diagnostic.code().empty())
      return "note: 'mlird explain " + toPrintableLine(diagnostic.code()) +
             "' gives the cause and the fix\n";
  return "";
}
