//===- Explain.cpp - What error codes mean --------------------------------===//

#include "client/common/Explain.h"

#include "client/common/OutputFile.h"
#include "client/common/Terminal.h"
#include "support/Text.h"

#include "absl/strings/ascii.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"

using namespace mlird;
using namespace mlird::client;

/// docs/reference/errors.md. Each code has a "### CODE" heading above a one-line summary.
static constexpr char manual[] =
#include "client/common/ErrorManual.inc"
    ;

int client::runExplain(const std::string &code) {
  std::vector<std::string> sections = absl::StrSplit(manual, "\n### ");
  sections.erase(sections.begin());
  std::string text;
  for (const std::string &section : sections) {
    std::string name = section.substr(0, section.find('\n'));
    std::string body =
        section.substr(name.size(), section.find("\n## ") - name.size());
    absl::StripAsciiWhitespace(&body);
    if (code.empty())
      absl::StrAppendFormat(&text, "%-24s%s\n", name,
                            body.substr(0, body.find('\n')));
    else if (code == name)
      text = absl::StrCat(name, ": ", body, "\n");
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
