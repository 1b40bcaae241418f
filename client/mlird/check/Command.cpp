//===- Command.cpp - A check as a line for the shell ----------------------===//

#include "client/mlird/check/Command.h"

#include "client/lib/ShellWord.h"

#include "absl/strings/str_cat.h"

#include <charconv>

using namespace mlird;
using namespace mlird::client;

/// With all the digits that it needs.
static std::string formatNumber(double number) {
  char text[32];
  return {text, std::to_chars(text, std::end(text), number).ptr};
}

CheckCommandLine::CheckCommandLine(const std::string &file)
    : text("mlird check " +
           quoteForShell(file.starts_with('-') ? "./" + file : file)) {}

void CheckCommandLine::add(const std::string &flag, const std::string &value) {
  if (!value.empty())
    absl::StrAppend(&text, " ", flag, value.starts_with('-') ? "=" : " ",
                    quoteForShell(value));
}

void CheckCommandLine::addInputs(const Arguments &arguments) {
  add("--entry", arguments.entry);
  for (const std::string &input : arguments.inputs)
    add("--input", input);
  add("--calls", arguments.values.callsFile);
  if (arguments.values.seed)
    add("--seed", absl::StrCat(arguments.values.seed));
  if (arguments.values.drawsNonFinite)
    text += " --non-finite";
}

void CheckCommandLine::addConditions(const Arguments &arguments) {
  const Arguments::Values &values = arguments.values, usual;
  add("--lower-with", arguments.options.lower_with());
  if (values.relativeTolerance)
    add("--rtol", formatNumber(*values.relativeTolerance));
  if (values.absoluteTolerance != usual.absoluteTolerance)
    add("--atol", formatNumber(values.absoluteTolerance));
  if (values.timeLimit != usual.timeLimit)
    add("--time-limit", formatNumber(values.timeLimit));
  if (values.memoryLimit != usual.memoryLimit)
    add("--memory-limit", absl::StrCat(values.memoryLimit));
  add("--target-cpu", values.targetCpu);
  if (arguments.threads > 1)
    add("--threads", absl::StrCat(arguments.threads));
  for (const Setting &setting : allSettings) {
    auto given = arguments.settings.find(setting.name);
    if (given == arguments.settings.end() || given->first == "token")
      continue;
    if (setting.kind == Setting::Kind::Switch)
      text += " --" + given->first;
    else if (given->second.empty())
      text += " --" + given->first + " ''";
    else
      add("--" + given->first, given->second);
  }
}
