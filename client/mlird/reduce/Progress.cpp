//===- Progress.cpp - What mlird reduce writes and prints -----------------===//

#include "client/mlird/reduce/Progress.h"

#include "client/common/OutputFile.h"
#include "client/common/Terminal.h"
#include "client/lib/ShellWord.h"
#include "client/mlird/check/Command.h"
#include "support/Text.h"

#include "absl/strings/match.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"

#include <unistd.h>

using namespace mlird;
using namespace mlird::client;

static const char *eraseLine() {
  return isatty(STDERR_FILENO) ? "\r\x1b[K" : "";
}

static std::string count(size_t number, const char *one, const char *many) {
  return absl::StrCat(number, " ", number == 1 ? one : many);
}

/// The file itself has the pipeline and the options.
static std::string formatCommand(const Arguments &arguments) {
  if (arguments.keepsDifference) {
    CheckCommandLine check(arguments.output);
    check.addInputs(arguments);
    check.addConditions(arguments);
    return check.getText();
  }
  std::string command =
      "mlird compile " +
      quoteForShell((arguments.output.starts_with('-') ? "./" : "") +
                    arguments.output);
  for (const auto &[name, value] : arguments.settings)
    if ((name == "server" || name == "timeout") && !value.empty())
      command += " --" + name + " " + quoteForShell(value);
  return command;
}

void Progress::show() {
  bool onTerminal = isatty(STDERR_FILENO);
  if (finished || sinceShown.milliseconds() < (onTerminal ? 100 : 2000))
    return;
  sinceShown.lap();
  printToStandardError(absl::StrCat(
      eraseLine(), "[", trials, " tried] ", count(lines, "line", "lines"), ", ",
      count(passes, "pass", "passes"), onTerminal ? "" : "\n"));
}

void Progress::countTrial() {
  MutexLock lock(mutex);
  ++trials;
  show();
}

absl::Status Progress::save(const Case &best, const Reproducer &written,
                            bool hasScript) {
  MutexLock lock(mutex);
  if (finished)
    return absl::OkStatus();
  MLIRD_RETURN_IF_ERROR(readFiles.checkOutput("-o", arguments.output));
  if (absl::Status status = writeOutput(arguments.output, written.text);
      !status.ok())
    return absl::FailedPreconditionError(status.message());
  lines = std::ranges::count(written.text, '\n');
  firstLines = firstLines ? firstLines : lines;
  passes = best.passes.size();
  pipeline = written.report.short_pipeline();
  // A script runs before a pipeline that has no place for it.
  if (hasScript && !absl::StrContains(pipeline, "transform-interpreter")) {
    ++passes;
    pipeline.insert(0, pipeline.empty() ? "transform-interpreter"
                                        : "transform-interpreter,");
  }
  return absl::OkStatus();
}

absl::Status Progress::finish() {
  MutexLock lock(mutex);
  if (std::exchange(finished, true) || !lines)
    return absl::OkStatus();
  printToStandardError(absl::StrFormat(
      "%s%s: %s of %d and %s, after %s in %.1f s\n", eraseLine(),
      toPrintableLine(arguments.output), count(lines, "line", "lines"),
      firstLines, count(passes, "pass", "passes"),
      count(trials, "candidate", "candidates"),
      sinceStart.milliseconds() / 1000));
  return writeOutput(
      "-", absl::StrCat("pipeline: ", toPrintableLine(pipeline), "\ncommand: ",
                        toPrintableLine(formatCommand(arguments)), "\n"));
}
