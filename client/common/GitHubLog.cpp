//===- GitHubLog.cpp - Output for GitHub Actions --------------------------===//

#include "client/common/GitHubLog.h"

#include "support/Text.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"

#include <filesystem>
#include <optional>

using namespace mlird;
using namespace mlird::client;
namespace fs = std::filesystem;

/// Finds the last byte of each "::" that starts a line and of each "##[".
/// A runner trims Unicode spaces and may compare past invisible characters, so
/// only visible ASCII counts here.
static std::vector<size_t> findCommands(std::string_view text) {
  std::vector<size_t> ends;
  size_t seen = 0;
  unsigned char last = 0, beforeLast = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    unsigned char byte = text[i];
    if (byte == '\n' || byte == '\r')
      seen = last = beforeLast = 0;
    if (byte <= ' ' || byte > '~')
      continue;
    if ((seen == 1 && last == ':' && byte == ':') ||
        (beforeLast == '#' && last == '#' && byte == '['))
      ends.push_back(i);
    beforeLast = std::exchange(last, byte);
    ++seen;
  }
  return ends;
}

std::string client::defuseCommands(std::string_view text) {
  std::string result;
  size_t start = 0;
  for (size_t end : findCommands(text)) {
    result.append(text.substr(start, end - start)).push_back('\\');
    start = end;
  }
  return result.append(text.substr(start));
}

std::string client::defuseCommandsInJson(std::string_view line) {
  return absl::StrReplaceAll(std::string(line), {{"##[", "##\\u005b"}});
}

absl::Status client::checkFitForLog(const std::string &path,
                                    std::string_view content) {
  std::error_code ignored;
  bool isStream = fs::is_other(path == "-" ? "/dev/stdout" : path, ignored) ||
                  (path == "-" && !fs::exists("/dev/stdout", ignored));
  if (!isStream || path == "/dev/null" || findCommands(content).empty())
    return absl::OkStatus();
  return absl::FailedPreconditionError(
      "the output holds text that GitHub would run as a workflow command; "
      "write it to a file with -o or --out-dir");
}

static std::string escapeData(std::string_view text) {
  return absl::StrReplaceAll(defuseCommands(toPrintableText(text)),
                             {{"%", "%25"}, {"\n", "%0A"}});
}

static std::string escapeProperty(std::string_view text) {
  return absl::StrReplaceAll(escapeData(text), {{":", "%3A"}, {",", "%2C"}});
}

/// The path of `file` from the workspace's root, if it is a file in there.
static std::optional<std::string> findInWorkspace(const std::string &file) {
  const char *workspace = std::getenv("GITHUB_WORKSPACE");
  std::error_code error;
  if (!fs::is_regular_file(file, error))
    return std::nullopt;
  fs::path path =
      fs::relative(file, workspace && *workspace ? workspace : ".", error);
  if (path.empty() || *path.begin() == "..")
    return std::nullopt;
  return path;
}

/// "model.py:3:8: in 'node': ", or as much of it as is known.
static std::string describePlace(const v1::Location &place, bool withFile) {
  std::string text;
  if (withFile && place.line())
    text = absl::StrCat(place.file(), ":", place.line(), ":", place.column(),
                        ": ");
  else if (withFile && !place.file().empty())
    text = place.file() + ": ";
  if (!place.names().empty())
    absl::StrAppend(&text, "in '", absl::StrJoin(place.names(), "', '"), "': ");
  return text;
}

static std::string formatCommand(const char *name, const v1::Location &place,
                                 const std::string &title,
                                 const std::string &message) {
  std::string command = absl::StrCat("::", name, " ");
  if (std::optional<std::string> file = findInWorkspace(place.file())) {
    absl::StrAppend(&command, "file=", escapeProperty(*file), ",");
    if (place.line())
      absl::StrAppend(&command, "line=", place.line(), ",");
    if (place.line() && place.column())
      absl::StrAppend(&command, "col=", place.column(), ",");
  }
  return absl::StrCat(command, "title=", escapeProperty(title),
                      "::", escapeData(message), "\n");
}

static const char *getCommandName(v1::Severity severity) {
  if (severity == v1::SEVERITY_REMARK || severity == v1::SEVERITY_NOTE)
    return "notice";
  return severity == v1::SEVERITY_WARNING ? "warning" : "error";
}

/// The innermost place that a pull request can show, or else `input`.
static const v1::Location &choosePlace(const v1::Diagnostic &diagnostic,
                                       const v1::Location &input) {
  if (findInWorkspace(diagnostic.location().file()))
    return diagnostic.location();
  for (const v1::Location &caller : diagnostic.call_sites())
    if (findInWorkspace(caller.file()))
      return caller;
  return input;
}

static std::string annotate(const v1::Diagnostic &diagnostic,
                            const v1::Location &input) {
  const v1::Location &origin = diagnostic.location();
  const v1::Location &place = choosePlace(diagnostic, input);
  std::string message = describePlace(origin, /*withFile=*/&place != &origin) +
                        diagnostic.message();
  // GitHub shows only so many notices, so the message has every note as well.
  std::string notices;
  auto addNote = [&](const v1::Location &at, const std::string &note) {
    absl::StrAppend(&message, "\n", describePlace(at, /*withFile=*/true),
                    "note: ", note);
    bool isElsewhere = at.line() != place.line() || at.file() != place.file();
    if (at.line() && isElsewhere && findInWorkspace(at.file()))
      notices += formatCommand("notice", at, "mlird note", note);
  };
  for (const v1::Location &caller : diagnostic.call_sites())
    addNote(caller, "called from here");
  for (const v1::Diagnostic &note : diagnostic.notes())
    addNote(note.location(), note.message());
  const std::string &code = diagnostic.code();
  return formatCommand(getCommandName(diagnostic.severity()), place,
                       code.empty() ? "mlird" : "mlird explain " + code,
                       message) +
         notices;
}

std::string client::formatAnnotations(const v1::CompileResponse &reply,
                                      const std::string &input) {
  v1::Location whole;
  whole.set_file(input);
  std::string commands;
  for (const v1::Diagnostic &diagnostic : reply.diagnostics())
    commands += annotate(diagnostic, whole);
  return commands;
}
