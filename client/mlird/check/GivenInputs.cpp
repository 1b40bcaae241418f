//===- GivenInputs.cpp - What the command line says to call ---------------===//

#include "client/mlird/check/GivenInputs.h"

using namespace mlird;
using namespace mlird::client;

size_t client::countStandardInputs(const Arguments &arguments) {
  auto isStandard = [](const std::string &value) {
    return value == "-" || value.ends_with("=-");
  };
  return (arguments.files[0] == "-") + (arguments.script == "-") +
         std::ranges::count_if(arguments.inputs, isStandard) +
         std::ranges::count_if(arguments.values.expected, isStandard);
}

/// NotFound would pass for a toolchain that no server has.
static absl::Status asMistake(const absl::Status &status) {
  return absl::IsNotFound(status) ? absl::AlreadyExistsError(status.message())
                                  : status;
}

static absl::StatusOr<PortValues>
readFlag(const std::vector<Port> &ports, const std::vector<std::string> &values,
         const std::string &flag, const std::string &noun) {
  absl::StatusOr<std::vector<std::string>> files =
      assignFiles(ports, values, flag, noun);
  if (!files.ok())
    return asMistake(files.status());
  return readPortFiles(ports, *files, noun);
}

static absl::StatusOr<Plan> planEntry(const Arguments &arguments,
                                      const EntryPoint &entry) {
  Plan plan = {.entries = {&entry}};
  MLIRD_ASSIGN_OR_RETURN(
      plan.given, readFlag(entry.inputs, arguments.inputs, "--input", "input"));
  if (arguments.values.expected.empty())
    return plan;
  Call call = {.entry = &entry};
  for (std::optional<Tensor> &input : plan.given) {
    if (!input)
      return absl::AlreadyExistsError("--expect needs every input; give '" +
                                      entry.inputs[call.inputs.size()].name +
                                      "' with --input");
    call.inputs.push_back(*std::move(input));
  }
  MLIRD_ASSIGN_OR_RETURN(
      call.expected,
      readFlag(entry.results, arguments.values.expected, "--expect", "result"));
  return Plan{.calls = Calls{std::move(call)}};
}

absl::StatusOr<Plan> client::planCalls(const Arguments &arguments,
                                       const Description &description,
                                       std::string &doubt) {
  Plan plan;
  if (!arguments.values.callsFile.empty()) {
    MLIRD_ASSIGN_OR_RETURN(plan.calls,
                           readCalls(arguments.values.callsFile, description));
    return plan;
  }
  if (arguments.entry.empty() && arguments.inputs.empty() &&
      arguments.values.expected.empty()) {
    for (const EntryPoint &entry : description.entries)
      plan.entries.push_back(&entry);
    if (!description.skipped.empty())
      doubt = messageOf(description.findEntry(description.skipped.front().first)
                            .status()) +
              (plan.entries.empty()
                   ? ""
                   : "; to check only another, name that with --entry");
    else if (plan.entries.empty())
      doubt = "the module has no entry point; make a function public";
    return plan;
  }
  absl::StatusOr<const EntryPoint *> entry =
      description.findEntry(arguments.entry);
  if (entry.ok())
    return planEntry(arguments, **entry);
  if (absl::IsNotFound(entry.status()))
    return asMistake(entry.status());
  doubt = messageOf(entry.status());
  return plan;
}
