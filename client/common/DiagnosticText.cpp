//===- DiagnosticText.cpp - Diagnostics in clang's style ------------------===//

#include "client/common/DiagnosticText.h"

#include "support/Text.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"

using namespace mlird;
using namespace mlird::client;

const char *client::getSeverityName(v1::Severity severity) {
  switch (severity) {
  case v1::SEVERITY_WARNING:
    return "warning";
  case v1::SEVERITY_REMARK:
    return "remark";
  case v1::SEVERITY_NOTE:
    return "note";
  default:
    return "error";
  }
}

static const char *getColor(v1::Severity severity) {
  switch (severity) {
  case v1::SEVERITY_WARNING:
    return "1;35";
  case v1::SEVERITY_REMARK:
    return "1;34";
  case v1::SEVERITY_NOTE:
    return "1;36";
  default:
    return "1;31";
  }
}

static std::string describeNames(const v1::Location &location) {
  return "'" + toPrintableLine(absl::StrJoin(location.names(), "', '")) + "'";
}

namespace {
struct Formatter {
  void addDiagnostic(const v1::Diagnostic &diagnostic);
  void addEntry(v1::Severity severity, const v1::Location &location,
                const std::string &message);
  void addExcerpt(const v1::Excerpt &excerpt);
  void addPainted(const char *color, const std::string &part) {
    text +=
        useColor ? absl::StrCat("\x1b[", color, "m", part, "\x1b[0m") : part;
  }

  const std::string &inputName;
  bool useColor;
  std::string text;
};
} // namespace

void Formatter::addExcerpt(const v1::Excerpt &excerpt) {
  auto show = [](std::string_view part) {
    return absl::StrReplaceAll(toPrintableText(part), {{"\n", " "}});
  };
  text += show(excerpt.text()) + "\n";
  for (char byte : show(excerpt.text().substr(0, excerpt.caret())))
    if ((byte & 0xC0) != 0x80) // Only the first byte of a character counts.
      text += byte == '\t' ? '\t' : ' ';
  addPainted("1;32", "^");
  text += "\n";
}

/// model.mlir:3:8: error: MESSAGE       model.onnx: in 'node': error: MESSAGE
void Formatter::addEntry(v1::Severity severity, const v1::Location &location,
                         const std::string &message) {
  std::string place = toPrintableLine(location.file());
  if (place.empty() && severity != v1::SEVERITY_NOTE)
    place = toPrintableLine(inputName);
  if (location.line())
    absl::StrAppend(&place, ":", location.line(), ":", location.column());
  if (!place.empty())
    place += ": ";
  bool namesArePlace = !location.line() && !location.names().empty();
  if (namesArePlace)
    place += "in " + describeNames(location) + ": ";
  if (!place.empty())
    addPainted("1", place);

  addPainted(getColor(severity), absl::StrCat(getSeverityName(severity), ": "));
  // Indented, a message's later lines cannot pass for other diagnostics.
  std::string shown =
      absl::StrReplaceAll(toPrintableText(message), {{"\n", "\n  "}});
  addPainted(severity == v1::SEVERITY_NOTE ? "0" : "1", shown);
  text += "\n";
  if (location.has_excerpt())
    addExcerpt(location.excerpt());
  if (!namesArePlace && !location.names().empty())
    addEntry(v1::SEVERITY_NOTE, {}, "in " + describeNames(location));
}

void Formatter::addDiagnostic(const v1::Diagnostic &diagnostic) {
  addEntry(diagnostic.severity(), diagnostic.location(), diagnostic.message());
  for (const v1::Location &caller : diagnostic.call_sites())
    addEntry(v1::SEVERITY_NOTE, caller, "called from here");
  for (const v1::Diagnostic &note : diagnostic.notes())
    addDiagnostic(note);
}

std::string client::formatDiagnostics(const v1::CompileResponse &reply,
                                      const std::string &inputName,
                                      bool useColor) {
  Formatter formatter{inputName, useColor};
  std::string failedPass;
  for (const v1::Diagnostic &diagnostic : reply.diagnostics()) {
    formatter.addDiagnostic(diagnostic);
    if (diagnostic.severity() == v1::SEVERITY_ERROR && failedPass.empty())
      failedPass = diagnostic.pass();
  }
  const v1::CompileResult &result = reply.result();
  if (result.outcome() == v1::OUTCOME_ERROR && !failedPass.empty())
    formatter.addEntry(v1::SEVERITY_NOTE, {},
                       "the pass '" + failedPass + "' failed");
  if (result.outcome() > v1::OUTCOME_ERROR && !result.request_id().empty())
    formatter.addEntry(v1::SEVERITY_NOTE, {},
                       "the server's log has this as request " +
                           result.request_id());
  return std::move(formatter.text);
}
