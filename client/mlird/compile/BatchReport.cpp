//===- BatchReport.cpp - What mlird compile prints ------------------------===//

#include "client/mlird/compile/BatchReport.h"

#include "client/common/DiagnosticText.h"
#include "client/common/Explain.h"
#include "client/common/GitHubLog.h"
#include "client/common/OutputFile.h"
#include "client/mlird/compile/Json.h"
#include "client/mlird/compile/TimingText.h"
#include "support/Text.h"

#include "absl/strings/str_format.h"

#include <unistd.h>

using namespace mlird;
using namespace mlird::client;

static constexpr char eraseLine[] = "\r\x1b[K";

BatchReport::BatchReport(const Arguments &arguments)
    : arguments(arguments),
      showsProgress(arguments.files.size() > 1 && isatty(STDERR_FILENO)) {}

bool BatchReport::showsOutput() const {
  return arguments.outputFolder.empty() &&
         (arguments.output.empty() || arguments.output == "-");
}

void BatchReport::print(const std::string &file,
                        const v1::CompileResponse &reply, double transferMs) {
  bool timed = arguments.options.time_passes();
  absl::Status written;
  if (arguments.json) {
    std::string line =
        formatJson(file, reply, showsOutput(), arguments.options.emit(),
                   timed ? std::optional(transferMs) : std::nullopt);
    written = writeOutput("-", arguments.annotates ? defuseCommandsInJson(line)
                                                   : line);
  } else {
    std::string text =
        toPrintableText(reply.standard_output() + reply.standard_error()) +
        formatDiagnostics(reply, file == "-" ? "<stdin>" : file, useColor) +
        formatExplainNote(reply);
    // An annotation has to start its line.
    if (arguments.annotates && !text.empty() && !text.ends_with('\n'))
      text += '\n';
    printToStandardError(arguments.annotates ? defuseCommands(text) : text);
    written = writeOutput("-", reply.output());
    if (timed)
      printToStandardError(
          defuseCommands(formatTiming(file, reply.result(), transferMs)));
  }
  if (arguments.annotates)
    printToStandardError(formatAnnotations(reply, file));
  if (!written.ok())
    exitStatus = std::max(exitStatus, fail(written, ExitErrors));
}

void BatchReport::add(size_t index, v1::CompileResponse reply,
                      double transferMs) {
  MutexLock lock(mutex);
  ExitStatus status = getExitStatus(reply.result().outcome());
  exitStatus = std::max<int>(exitStatus, status);
  failed += status != ExitDone;
  cached += reply.result().cached();
  waiting.try_emplace(index, std::move(reply), transferMs);

  if (showsProgress)
    printToStandardError(eraseLine);
  for (; waiting.contains(printed); ++printed) {
    auto next = waiting.extract(printed);
    print(arguments.files[printed], next.mapped().first, next.mapped().second);
  }
  if (showsProgress)
    printToStandardError(absl::StrFormat("[%d/%d] %d failed",
                                         printed + waiting.size(),
                                         arguments.files.size(), failed));
}

int BatchReport::finish() {
  MutexLock lock(mutex);
  if (showsProgress)
    printToStandardError(eraseLine);
  if (printed > 1 && !arguments.json)
    printToStandardError(absl::StrFormat(
        "%d files: %d ok, %d failed, %d from the cache, in %.1f s\n", printed,
        printed - failed, failed, cached, stopwatch.milliseconds() / 1000));
  return exitStatus;
}
