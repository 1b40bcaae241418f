//===- CheckCommand.cpp - mlird check -------------------------------------===//

#include "client/mlird/check/CheckCommand.h"
#include "client/common/SavedModelFolder.h"

#include "client/common/DiagnosticText.h"
#include "client/common/Explain.h"
#include "client/common/GitHubLog.h"
#include "client/common/OutputFile.h"
#include "client/common/Terminal.h"
#include "client/mlird/check/Check.h"
#include "client/mlird/check/GivenInputs.h"
#include "client/mlird/check/Report.h"
#include "support/Text.h"

using namespace mlird;
using namespace mlird::client;

/// Beside those of every command.
static constexpr int exitDiffers = 6, exitNotChecked = 7;

namespace {
class Invocation {
public:
  Invocation(const Arguments &arguments, const Configuration &configuration,
             const Client &client)
      : arguments(arguments), readFiles(configuration.files),
        sender(arguments, configuration, client, readFiles) {}

  /// Gives the exit status.
  absl::StatusOr<int> run();

private:
  absl::Status prepare();
  absl::StatusOr<Evidence> keep(Check &check, const Snapshots &snapshots,
                                const Verdict &verdict) const;
  /// `reply` is that of the pipeline.
  int report(v1::CompileResponse reply, const Verdict &verdict,
             const Evidence &evidence);

  const Arguments &arguments;
  ReadFiles readFiles;
  JobSender sender;
  std::optional<TraceRecorder> recorder;
};
} // namespace

absl::Status Invocation::prepare() {
  if (countStandardInputs(arguments) > 1)
    return absl::AlreadyExistsError("standard input can be read only once");
  readFiles.add(locateInput(arguments.files[0]), ReadFiles::Role::MainInput);
  readFiles.add(arguments.script, ReadFiles::Role::Read);
  if (arguments.traceFolder.empty())
    return absl::OkStatus();
  TraceFolder folder(arguments.traceFolder, readFiles);
  MLIRD_RETURN_IF_ERROR(folder.checkClear());
  recorder.emplace(std::move(folder));
  return absl::OkStatus();
}

absl::StatusOr<Evidence> Invocation::keep(Check &check,
                                          const Snapshots &snapshots,
                                          const Verdict &verdict) const {
  // A command that repeats a difference has nothing to add to its own files.
  bool isRepeat = !arguments.values.callsFile.empty() &&
                  verdict.passCount == verdict.suspects.size();
  if (!verdict.difference || (isRepeat && arguments.outputFolder.empty()))
    return Evidence();
  bool showsAlone = false;
  if (!verdict.suspects.empty()) {
    MLIRD_ASSIGN_OR_RETURN(showsAlone, check.showsAlone(verdict));
  }
  return leaveEvidence(arguments, snapshots, verdict, showsAlone);
}

static int toExitStatus(const Verdict &verdict) {
  if (verdict.kind == Verdict::Kind::NotChecked)
    return exitNotChecked;
  return verdict.kind == Verdict::Kind::Same ? int(ExitDone) : exitDiffers;
}

/// A verdict is on the input's file. Where a pull request cannot show that, it
/// goes to the script, and names the input in its text.
static std::string annotateVerdict(v1::Diagnostic verdict,
                                   const Arguments &arguments) {
  std::string file = locateInput(arguments.files[0]);
  if (file != "-")
    verdict.mutable_location()->set_file(toValidUtf8(file));
  v1::CompileResponse reply;
  *reply.add_diagnostics() = std::move(verdict);
  return formatAnnotations(reply,
                           arguments.script.empty() ? file : arguments.script);
}

int Invocation::report(v1::CompileResponse reply, const Verdict &verdict,
                       const Evidence &evidence) {
  const std::string &file = arguments.files[0];
  bool compiled = reply.result().outcome() == v1::OUTCOME_OK;
  int exitStatus = compiled ? toExitStatus(verdict)
                            : getExitStatus(reply.result().outcome());
  std::string messages =
      toPrintableText(reply.standard_output() + reply.standard_error()) +
      formatDiagnostics(reply, file == "-" ? "<stdin>" : file,
                        shouldUseColor());
  if (!messages.empty() && !messages.ends_with('\n'))
    messages += '\n';
  std::string annotations = formatAnnotations(reply, locateInput(file));
  if (compiled) {
    *reply.add_diagnostics() = toDiagnostic(verdict, evidence);
    annotations += annotateVerdict(*reply.diagnostics().rbegin(), arguments);
  }

  absl::Status written;
  if (arguments.json) {
    written = writeOutput("-", defuseCommandsInJson(formatReportAsJson(
                                   file, reply, verdict, evidence)));
  } else {
    printToStandardError(defuseCommands(messages));
    if (compiled)
      written =
          writeOutput("-", defuseCommands(formatReport(verdict, evidence)));
    printToStandardError(formatExplainNote(reply));
  }
  if (arguments.annotates)
    printToStandardError(annotations);
  if (recorder) {
    ValueMark mark = {.verdict = compiled ? verdict.getName() : ""};
    for (const Verdict::Pass &pass : verdict.suspects)
      mark.steps.push_back(pass.step);
    written.Update(recorder->finish(reply, std::move(mark)));
  }
  return written.ok() ? exitStatus
                      : std::max(exitStatus, fail(written, ExitErrors));
}

absl::StatusOr<int> Invocation::run() {
  MLIRD_RETURN_IF_ERROR(prepare());
  absl::StatusOr<Confinement> confinement =
      Confinement::prepare(arguments.values.memoryLimit);
  if (!confinement.ok())
    return fail(confinement.status(), ExitErrors);
  MLIRD_ASSIGN_OR_RETURN(Task task, sender.readTask());
  MLIRD_ASSIGN_OR_RETURN(Snapshots snapshots,
                         Snapshots::take(sender, std::move(task),
                                         recorder ? &*recorder : nullptr));
  if (snapshots.getReply().result().outcome() != v1::OUTCOME_OK)
    return report(snapshots.getReply(), {.reason = "the compile failed"}, {});

  Check check(arguments, sender, *confinement, snapshots);
  MLIRD_ASSIGN_OR_RETURN(Verdict verdict, check.decide());
  // The verdict stands, whatever becomes of the folder.
  absl::StatusOr<Evidence> evidence = keep(check, snapshots, verdict);
  int exitStatus =
      report(snapshots.getReply(), verdict, evidence.value_or(Evidence()));
  if (!evidence.ok())
    fail(evidence.status(), ExitErrors);
  return exitStatus;
}

int client::runCheck(const Arguments &arguments,
                     const Configuration &configuration, const Client &client) {
  absl::StatusOr<int> exitStatus =
      Invocation(arguments, configuration, client).run();
  if (exitStatus.ok())
    return *exitStatus;
  if (absl::IsAlreadyExists(exitStatus.status()))
    return fail(exitStatus.status(), ExitUsage);
  return failToCompile(exitStatus.status());
}
