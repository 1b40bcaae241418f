//===- Trials.cpp - The jobs of a reduction -------------------------------===//

#include "client/mlird/reduce/Trials.h"

#include "client/common/DiagnosticText.h"
#include "client/common/Terminal.h"
#include "support/ErrorCode.h"
#include "support/Text.h"

#include "absl/strings/str_join.h"

using namespace mlird;
using namespace mlird::client;
using absl::FailedPreconditionError;

std::string Case::getPipeline() const {
  std::string text = absl::StrJoin(passes, ",");
  return isWhole && !text.empty() ? text : "builtin.module(" + text + ")";
}

Trials::Trials(const Arguments &arguments, const Configuration &configuration,
               const Client &client, ReadFiles &readFiles)
    : arguments(arguments), configuration(configuration), client(client),
      sender(arguments, configuration, client, readFiles) {
  printing.set_allow_unregistered_dialects(
      arguments.options.allow_unregistered_dialects());
}

InputFile Trials::toFile(std::string module) const {
  return {.name = toValidUtf8(arguments.output), .content = std::move(module)};
}

CompileJob Trials::makeRewrite(InputFile module,
                               const std::string &passes) const {
  CompileJob job;
  job.input = std::move(module);
  job.settings.set_pipeline(passes);
  job.files = record.files;
  *job.settings.mutable_options() = printing;
  return job;
}

CompileJob Trials::makeCompile(InputFile module,
                               const std::string &passes) const {
  CompileJob job = makeRewrite(std::move(module), passes);
  *job.settings.mutable_options() = record.options;
  job.timeout = configuration.timeout;
  return job;
}

static bool worked(const v1::CompileResponse &reply) {
  return reply.result().outcome() == v1::OUTCOME_OK;
}

static Case toCase(v1::CompileResponse reply) {
  const v1::ShrinkReport &report = reply.result().shrink();
  return {.module = std::move(*reply.mutable_output()),
          .passes = {report.passes().begin(), report.passes().end()},
          .places = {report.places().begin(), report.places().end()}};
}

absl::Status Trials::noteFailure() {
  MLIRD_ASSIGN_OR_RETURN(
      auto reply,
      sender.send(makeCompile(input, record.pipeline), &record.files));
  if (worked(reply))
    return FailedPreconditionError(
        "'" + input.name + "' compiles, so there is no failure to reduce");
  for (const v1::Diagnostic &error : reply.diagnostics())
    if (error.code() == getName(ErrorCode::LimitInput))
      return absl::OutOfRangeError(error.message());
  failure = Failure::of(reply, input.name);
  record.noteLimit(reply);
  timedOut = failure.outcome == v1::OUTCOME_LIMIT &&
             reply.result().request_id().empty();
  if (!arguments.match.empty() && !failsWithText(reply, arguments.match))
    return FailedPreconditionError("the compile does not fail with '" +
                                   arguments.match +
                                   "', but with: " + failure.describe());
  return absl::OkStatus();
}

absl::Status Trials::noteInput(const v1::ShrinkReport &report,
                               const std::string &module) {
  record.inherit(report.replay());
  printing.set_allow_unregistered_dialects(
      record.options.allow_unregistered_dialects());
  if (record.files.empty())
    return absl::OkStatus();
  // Each trial would send a model's weights, though they are in the module now.
  MLIRD_ASSIGN_OR_RETURN(Reproducer written, record.write(client, module));
  std::erase_if(record.files, [&](const InputFile &file) {
    return !std::ranges::count(written.report.needed_files(), file.name);
  });
  return absl::OkStatus();
}

absl::StatusOr<Case> Trials::begin() {
  MLIRD_ASSIGN_OR_RETURN(Task task, sender.readTask());
  if (arguments.keepsDifference) {
    MLIRD_ASSIGN_OR_RETURN(difference,
                           KeptDifference::find(arguments, sender, task));
  }
  input = std::move(task.input);
  record = std::move(task.record);
  if (!difference)
    MLIRD_RETURN_IF_ERROR(noteFailure());

  // A message may take a name from a location, and an op's own syntax may lose
  // something. The plainest text that keeps the failure is the one to use.
  for (auto [locations, generic] :
       {std::pair(false, false), {true, false}, {true, true}}) {
    printing.set_print_locations(locations);
    printing.set_print_generic(generic);
    CompileJob job = makeRewrite(input, record.pipeline);
    job.settings.mutable_options()->mutable_shrink();
    MLIRD_ASSIGN_OR_RETURN(auto reply, sender.send(std::move(job)));
    if (!worked(reply)) {
      printToStandardError(
          formatDiagnostics(reply, input.name, shouldUseColor()));
      return FailedPreconditionError(
          "only a valid module with a valid pipeline can be reduced, and this "
          "compile fails before its first pass");
    }
    if (!reply.result().has_shrink())
      return absl::UnimplementedError("it is too old to reduce");
    MLIRD_RETURN_IF_ERROR(noteInput(reply.result().shrink(), reply.output()));

    Case split = toCase(std::move(reply)), whole = split;
    // Cut up, nested passes meet the functions in another order.
    whole.passes = {record.pipeline};
    whole.isWhole = true;
    for (const Case *start : {&split, &whole}) {
      MLIRD_ASSIGN_OR_RETURN(bool fails, stillFails(*start));
      if (fails)
        return *start;
    }
  }
  return FailedPreconditionError(
      "the module does not fail in the same way once it is printed as text; "
      "name the part that stays with --match. The failure was: " +
      describeFailure());
}

Candidate Trials::edit(const Case &start, const v1::ShrinkEdit &edit) const {
  CompileJob job = makeRewrite(toFile(start.module), "");
  *job.settings.mutable_options()->mutable_shrink() = edit;
  MLIRD_ASSIGN_OR_RETURN(auto reply, sender.send(std::move(job)));
  if (!worked(reply))
    return std::nullopt;
  Case edited = toCase(std::move(reply));
  edited.passes = start.passes;
  edited.isWhole = start.isWhole;
  return edited;
}

Candidate Trials::runAhead(const Case &start, size_t count) const {
  // The script would run a second time, on its own result.
  if (!record.options.transform_script().empty())
    return std::nullopt;
  auto cut = start.passes.begin() + count;
  Case front = {.passes = {start.passes.begin(), cut}};
  CompileJob job = makeRewrite(toFile(start.module), front.getPipeline());
  job.timeout = configuration.timeout;
  MLIRD_ASSIGN_OR_RETURN(auto reply, sender.send(std::move(job)));
  if (!worked(reply))
    return std::nullopt;
  return edit({.module = reply.output(), .passes = {cut, start.passes.end()}},
              {});
}

absl::StatusOr<bool> Trials::stillFails(const Case &candidate) const {
  if (difference) {
    Task task = {toFile(candidate.module), record};
    task.record.pipeline = candidate.getPipeline();
    return difference->showsIn(std::move(task));
  }
  CompileJob job =
      makeCompile(toFile(candidate.module), candidate.getPipeline());
  std::string name = job.input.name;
  MLIRD_ASSIGN_OR_RETURN(auto reply, sender.send(std::move(job)));
  return arguments.match.empty() ? Failure::of(reply, name) == failure
                                 : failsWithText(reply, arguments.match);
}

absl::StatusOr<Reproducer> Trials::toReproducer(const Case &failing) const {
  Record own = record;
  own.pipeline = failing.getPipeline();
  v1::ReproducerOptions form;
  form.set_reduced(true);
  return own.write(client, failing.module, form);
}

std::string Trials::describeFailure() const {
  if (difference)
    return difference->describe();
  return arguments.match.empty()
             ? failure.describe()
             : "any failure with '" + toPrintableLine(arguments.match) + "'";
}
