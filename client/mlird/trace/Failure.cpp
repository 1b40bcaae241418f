//===- Failure.cpp - What makes two failures the same ---------------------===//

#include "client/mlird/trace/Failure.h"

#include "support/Text.h"

#include "absl/strings/str_replace.h"

using namespace mlird;
using namespace mlird::client;

/// Blanks the numbers that only say where something is. Other numbers, types
/// and names tell one error from another, and stay.
///
///   %12 and argument 3 at in.mlir:4:7 -> %_ and argument _ at <input>:_:_
static std::string blankPositions(std::string_view message,
                                  const std::string &inputName) {
  constexpr std::string_view leads[] = {"%",         "%arg",       "^bb",
                                        "argument ", "argument #", ":_:"};
  auto skipDigits = [&](size_t i) {
    return std::min(message.find_first_not_of("0123456789", i), message.size());
  };
  std::string text;
  for (size_t i = 0; i < message.size();) {
    size_t end = skipDigits(i);
    if (end == i) {
      text += message[i++];
      continue;
    }
    bool isLine = text.ends_with(':') && message.substr(end).starts_with(':') &&
                  skipDigits(end + 1) > end + 1;
    bool isPosition = std::ranges::any_of(
        leads, [&](std::string_view lead) { return text.ends_with(lead); });
    text += isLine || isPosition ? "_" : message.substr(i, end - i);
    i = end;
  }
  return absl::StrReplaceAll(text, {{inputName + ":_:_", "<input>:_:_"},
                                    {inputName + "\":_:_", "<input>\":_:_"}});
}

static bool isError(const v1::Diagnostic &diagnostic) {
  return diagnostic.severity() == v1::SEVERITY_ERROR;
}

/// All of LLVM's fatal errors end with one signal.
static std::string findLastWords(std::string_view printed) {
  size_t start = printed.rfind("LLVM ERROR: ");
  if (start == printed.npos)
    return "";
  printed.remove_prefix(start);
  return "; " + std::string(printed.substr(0, printed.find('\n')));
}

Failure Failure::of(const v1::CompileResponse &reply,
                    const std::string &inputName) {
  v1::Outcome outcome = reply.result().outcome();
  const auto &all = reply.diagnostics();
  auto firstError = std::find_if(all.begin(), all.end(), isError);
  if (outcome == v1::OUTCOME_OK || firstError == all.end())
    return {.outcome = outcome};
  const v1::Diagnostic &cause =
      outcome == v1::OUTCOME_ERROR ? *firstError : *all.rbegin();
  std::string message = cause.message();
  if (outcome == v1::OUTCOME_CRASH)
    message += findLastWords(reply.standard_error());
  // Outside a pass, the first note says whether it was reading or writing.
  if (outcome != v1::OUTCOME_ERROR && cause.pass().empty() &&
      !cause.notes().empty() && cause.notes(0).message().starts_with("while "))
    message += " " + cause.notes(0).message();
  return {outcome, cause.pass(), blankPositions(message, inputName)};
}

std::string Failure::describe() const {
  return toPrintableLine(pass.empty() ? message
                                      : message + " [in " + pass + "]");
}

bool client::failsWithText(const v1::CompileResponse &reply,
                           std::string_view text) {
  auto says = [&](const v1::Diagnostic &diagnostic) {
    return diagnostic.message().find(text) != std::string::npos;
  };
  if (reply.result().outcome() == v1::OUTCOME_OK)
    return false;
  for (const v1::Diagnostic &error : reply.diagnostics())
    if (isError(error) &&
        (says(error) ||
         std::any_of(error.notes().begin(), error.notes().end(), says)))
      return true;
  return reply.standard_error().find(text) != std::string::npos;
}
