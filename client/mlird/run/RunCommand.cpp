//===- RunCommand.cpp - mlird run -----------------------------------------===//

#include "client/mlird/run/RunCommand.h"

#include "client/common/GitHubLog.h"
#include "client/common/OutputFile.h"
#include "client/common/Terminal.h"
#include "client/mlird/arguments/NativeTarget.h"
#include "client/mlird/compile/CompileCommand.h"
#include "client/mlird/model/Inputs.h"
#include "client/mlird/model/LoadedModel.h"
#include "client/mlird/model/ResultFiles.h"
#include "client/mlird/run/BenchmarkText.h"
#include "client/mlird/run/RandomInput.h"
#include "client/mlird/tensors/TensorText.h"
#include "proto/Protocol.h"
#include "support/Bytes.h"
#include "support/Text.h"

#include <filesystem>

using namespace mlird;
using namespace mlird::client;

namespace {
class Run {
public:
  Run(const Arguments &arguments, const Configuration &configuration,
      const Client &client)
      : arguments(arguments), configuration(configuration), client(client),
        readFiles(configuration.files) {}

  /// Gives the exit status.
  int execute();

private:
  /// Compiles the model, and gives `use` a new instance and its entry point.
  using Use = absl::Status (Run::*)(LoadedModel &, const EntryPoint &);
  int withModel(bool timesNodes, Use use);

  absl::Status showResults(LoadedModel &model, const EntryPoint &entry);
  absl::Status showNodes(LoadedModel &model, const EntryPoint &entry);
  absl::StatusOr<std::vector<std::string>>
  planResultFiles(const EntryPoint &entry,
                  const std::vector<std::string> &inputFiles) const;

  const Arguments &arguments;
  const Configuration &configuration;
  const Client &client;
  ReadFiles readFiles;
  std::vector<Tensor> inputs;
};
} // namespace

static int failToRun(const absl::Status &status) {
  bool isMistake = absl::IsNotFound(status) || absl::IsAlreadyExists(status);
  return fail(status, isMistake                 ? ExitUsage
                      : absl::IsAborted(status) ? ExitCrash
                                                : ExitErrors);
}

/// An error of the system must not pass for a mistake in the command line.
static absl::Status asFailure(const absl::Status &status) {
  return status.ok() ? status : absl::UnknownError(status.message());
}

static absl::Status print(const std::string &text) {
  return asFailure(writeOutput("-", defuseCommands(text)));
}

/// Gives "input x: float32[2, 4], random", as one line.
static std::string formatHeading(const char *role, const Port &port,
                                 const Tensor &tensor,
                                 const std::string &remark) {
  return toPrintableLine(absl::StrCat(
             role, " ", port.name, ": ", tensor.type->name,
             formatShape(tensor.shape),
             port.quantization.empty() ? "" : " with " + port.quantization,
             remark.empty() ? "" : ", " + remark)) +
         "\n";
}

static absl::Status checkStandardInput(const Arguments &arguments,
                                       std::vector<std::string> files) {
  files.insert(files.end(), {arguments.files[0], arguments.script});
  if (std::ranges::count(files, standardInputName) > 1)
    return absl::AlreadyExistsError("standard input can be read only once");
  return absl::OkStatus();
}

absl::StatusOr<std::vector<std::string>>
Run::planResultFiles(const EntryPoint &entry,
                     const std::vector<std::string> &inputFiles) const {
  if (arguments.outputFolder.empty())
    return std::vector<std::string>();
  std::vector<std::string> paths =
      nameResultFiles(entry.results, arguments.outputFolder);
  ReadFiles given(inputFiles);
  for (const std::string &path : paths) {
    if (!given.checkOutput("--out-dir", path).ok())
      return absl::AlreadyExistsError(
          "--out-dir would replace '" + path +
          "', which is an input; give --out-dir another path");
    MLIRD_RETURN_IF_ERROR(
        readFiles.checkResult("--out-dir", path, std::nullopt));
  }
  return paths;
}

absl::Status Run::showResults(LoadedModel &model, const EntryPoint &entry) {
  MLIRD_ASSIGN_OR_RETURN(
      std::vector<std::string> files,
      assignFiles(entry.inputs, arguments.inputs, "--input", "input"));
  MLIRD_RETURN_IF_ERROR(checkStandardInput(arguments, files));
  MLIRD_ASSIGN_OR_RETURN(std::vector<std::string> paths,
                         planResultFiles(entry, files));
  MLIRD_ASSIGN_OR_RETURN(PortValues given,
                         readPortFiles(entry.inputs, files, "input"));
  MLIRD_ASSIGN_OR_RETURN(inputs,
                         completeInputs(entry.inputs, std::move(given)));
  for (size_t i = 0; i < inputs.size(); ++i)
    MLIRD_RETURN_IF_ERROR(
        print(formatHeading("input", entry.inputs[i], inputs[i],
                            files[i].empty() ? "random" : "from " + files[i])));

  absl::StatusOr<std::vector<Tensor>> results =
      model.call(entry, inputs, arguments.threads);
  if ((absl::IsFailedPrecondition(results.status()) ||
       absl::IsOutOfRange(results.status())) &&
      std::ranges::count(files, ""))
    return absl::FailedPreconditionError(
        messageOf(results.status()) +
        "; the random inputs may not suit the model, so give real ones with "
        "--input, or their sizes with --input-shape");
  MLIRD_RETURN_IF_ERROR(results.status());
  // A reader of the output that stops early must not cost a file.
  for (size_t i = 0; i < paths.size(); ++i)
    MLIRD_RETURN_IF_ERROR(asFailure(writeResultFile(paths[i], (*results)[i])));
  for (size_t i = 0; const Tensor &result : *results) {
    std::string remark =
        paths.empty()
            ? ""
            : absl::StrCat("written to ", paths[i],
                           result.type->extensionName ? " as float32" : "");
    MLIRD_RETURN_IF_ERROR(
        print(formatHeading("result", entry.results[i++], result, remark) +
              (paths.empty() ? summarizeValues(result) : "")));
  }
  if (!arguments.benchmarks)
    return absl::OkStatus();
  MLIRD_ASSIGN_OR_RETURN(runner::Measurement measurement, model.measure());
  return print(formatCallTime(std::move(measurement)));
}

absl::Status Run::showNodes(LoadedModel &model, const EntryPoint &entry) {
  auto hasType = [](const Port &port, const Tensor &input) {
    return port.type == input.type && port.accepts(input.shape);
  };
  if (!std::ranges::equal(entry.inputs, inputs, hasType))
    return absl::FailedPreconditionError(
        "the model changed between its two compiles; run the command again");
  MLIRD_RETURN_IF_ERROR(model.call(entry, inputs, arguments.threads).status());
  MLIRD_ASSIGN_OR_RETURN(runner::Measurement measurement, model.measure());
  return print(formatSlowestNodes(measurement));
}

/// Without a name, takes a framework's usual one, as the Python package does.
static absl::StatusOr<const EntryPoint *>
chooseEntry(const Description &description, const std::string &name) {
  if (name.empty())
    for (const char *usual : {"main", "serving_default"})
      if (auto entry = description.findEntry(usual);
          !absl::IsNotFound(entry.status()))
        return entry;
  return description.findEntry(name);
}

int Run::withModel(bool timesNodes, Use use) {
  Arguments compile = arguments;
  compile.outputFolder.clear();
  compile.options.set_emit(v1::OUTPUT_FORMAT_SHARED);
  compile.options.set_time_nodes(timesNodes);
  setNativeTarget(compile.options);
  // In memory it needs no folder that allows execution, and no cleaning up.
  absl::StatusOr<FileDescriptor> library = createMemoryFile("mlird-model");
  if (!library.ok())
    return fail(library.status(), ExitErrors);
  if (int exitStatus =
          compileInto({.descriptor = library->get(), .isQuiet = timesNodes},
                      compile, configuration, client, readFiles))
    return exitStatus;

  absl::Status status = [&] {
    MLIRD_ASSIGN_OR_RETURN(auto model, LoadedModel::load(*library));
    MLIRD_ASSIGN_OR_RETURN(
        const EntryPoint *entry,
        chooseEntry(model->getDescription(), arguments.entry));
    return (this->*use)(*model, *entry);
  }();
  return status.ok() ? ExitDone : failToRun(status);
}

int Run::execute() {
  if (absl::Status status = checkStandardInput(arguments, {}); !status.ok())
    return failToRun(status);
  for (const std::string &file : {arguments.files[0], arguments.script}) {
    std::error_code ignored;
    if (arguments.benchmarks && isStream(file) &&
        !std::filesystem::is_directory(file, ignored))
      return fail(absl::InvalidArgumentError(
                      "--benchmark compiles twice, and '" + file +
                      "' can be read only once; save it to a file"),
                  ExitUsage);
  }
  int exitStatus = withModel(/*timesNodes=*/false, &Run::showResults);
  if (exitStatus != ExitDone || !arguments.benchmarks)
    return exitStatus;
  return withModel(/*timesNodes=*/true, &Run::showNodes);
}

int client::runModel(const Arguments &arguments,
                     const Configuration &configuration, const Client &client) {
  return Run(arguments, configuration, client).execute();
}
