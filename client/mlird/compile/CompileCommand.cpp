//===- CompileCommand.cpp - mlird compile ---------------------------------===//

#include "client/mlird/compile/CompileCommand.h"

#include "client/common/FileAccess.h"
#include "client/common/GitHubLog.h"
#include "client/common/LocalFiles.h"
#include "client/common/OutputFile.h"
#include "client/common/OutputNames.h"
#include "client/common/Parallelism.h"
#include "client/common/SavedModelFolder.h"
#include "client/mlird/compile/BatchReport.h"
#include "client/mlird/compile/Depfile.h"
#include "client/mlird/trace/Investigation.h"
#include "proto/OutputFormats.h"
#include "proto/Protocol.h"
#include "support/Text.h"

#include <atomic>
#include <thread>
#include <unistd.h>

using namespace mlird;
using namespace mlird::client;
using absl::InvalidArgumentError;
namespace fs = std::filesystem;

namespace {
/// Compiles one file at a time. Threads may share it.
class FileCompiler {
public:
  FileCompiler(const Arguments &arguments, const Configuration &configuration,
               const Client &client, Investigation &investigation,
               const FileAccess &access, const ReadFiles &readFiles,
               std::string pipeline, std::optional<InputFile> script,
               Depfile *depfile, std::optional<Destination> destination)
      : arguments(arguments), configuration(configuration), client(client),
        investigation(investigation), access(access), readFiles(readFiles),
        pipeline(std::move(pipeline)), script(std::move(script)),
        depfile(depfile), destination(destination) {}

  /// Writes the result to `outputPath`, or with none leaves it in the reply.
  v1::CompileResponse compile(size_t index,
                              const std::string &outputPath) const;

private:
  absl::StatusOr<v1::CompileResponse> send(size_t index,
                                           const FileDescriptor &draft) const;

  const Arguments &arguments;
  const Configuration &configuration;
  const Client &client;
  Investigation &investigation;
  const FileAccess &access;
  const ReadFiles &readFiles;
  const std::string pipeline;
  const std::optional<InputFile> script;
  /// Null without --depfile. With it, there is only one file.
  Depfile *depfile;
  const std::optional<Destination> destination;
};
} // namespace

/// Only -o asks for an input to be rewritten: --out-dir picks names by itself.
static absl::Status checkResult(const Arguments &arguments,
                                const ReadFiles &readFiles,
                                const std::string &path) {
  if (!arguments.outputFolder.empty())
    return readFiles.checkResult("--out-dir", path, std::nullopt);
  // Text without its weights is no rewrite of the input, but its loss.
  if (arguments.options.elide_constants())
    return readFiles.checkResult("-o", path, std::nullopt);
  return readFiles.checkResult("-o", path, arguments.options.emit());
}

absl::StatusOr<v1::CompileResponse>
FileCompiler::send(size_t index, const FileDescriptor &draft) const {
  std::string file = locateInput(arguments.files[index]);
  InputReader reader(client, configuration.connection);
  CompileJob job;
  job.settings.set_pipeline(toValidUtf8(pipeline));
  *job.settings.mutable_options() = arguments.options;
  if (script) {
    job.settings.mutable_options()->set_transform_script(script->name);
    job.files.push_back(*script);
  }
  job.settings.set_no_cache(configuration.noCache);
  job.timeout = configuration.timeout;
  if (draft)
    job.outputDescriptor = draft.get();
  else if (destination)
    job.outputDescriptor = destination->descriptor;
  MLIRD_ASSIGN_OR_RETURN(job.input, reader.open(file));
  job.input.name = nameInput(file, configuration.baseDir);
  job.findFiles = [&, model = job.input.path](const std::string &name) {
    std::vector<InputFile> files = access.find(name, model, reader);
    if (depfile)
      depfile->addRequested(name, files);
    return files;
  };
  v1::CompileResponse reply =
      investigation.compile(index, client, std::move(job));
  MLIRD_RETURN_IF_ERROR(reader.getPipeFailure());
  if (destination && destination->isQuiet &&
      reply.result().outcome() == v1::OUTCOME_OK) {
    reply.clear_diagnostics();
    reply.clear_standard_output();
    reply.clear_standard_error();
  }
  return reply;
}

v1::CompileResponse FileCompiler::compile(size_t index,
                                          const std::string &outputPath) const {
  std::error_code ignored;
  if (!arguments.outputFolder.empty())
    fs::create_directories(fs::path(outputPath).parent_path(), ignored);
  FileKind kind = arguments.options.emit() == v1::OUTPUT_FORMAT_SHARED
                      ? FileKind::Library
                      : FileKind::Data;
  FileDescriptor draft =
      outputPath.empty() ? FileDescriptor() : openDraft(outputPath, kind);
  v1::CompileResponse reply = toReply(send(index, draft));
  bool succeeded = reply.result().outcome() == v1::OUTCOME_OK;
  absl::Status written;
  if (arguments.annotates) {
    for (const v1::File &made : reply.files())
      written.Update(checkFitForLog(made.name(), made.content()));
    if (!written.ok())
      reply.clear_files();
    if (succeeded && !(arguments.json && outputPath.empty()))
      written.Update(checkFitForLog(outputPath.empty() ? "-" : outputPath,
                                    reply.output()));
  }
  // Only now are the files known that the job asked for.
  if (succeeded)
    written.Update(checkResult(arguments, readFiles, outputPath));
  for (const v1::File &made : reply.files())
    written.Update(access.write(made));
  if (succeeded && written.ok() && depfile)
    written = depfile->write(readFiles);
  if (succeeded && written.ok() && !outputPath.empty())
    written = draft ? publishDraft(draft, outputPath, kind)
                    : writeOutput(outputPath, reply.output(), kind);
  else if (!arguments.outputFolder.empty())
    releaseReader(outputPath);
  if (!written.ok())
    addFailure(reply, succeeded ? v1::OUTCOME_ERROR : reply.result().outcome(),
               messageOf(written));
  if (!succeeded || !written.ok() || !outputPath.empty())
    std::string().swap(*reply.mutable_output());
  return reply;
}

/// Gives each file's output path, which is empty for standard output.
static absl::StatusOr<std::vector<std::string>>
planOutputs(const Arguments &arguments, bool toStandardOutput) {
  size_t count = arguments.files.size();
  OutputFormatInfo format = describe(arguments.options.emit());
  bool isText = format.isText;
  if (std::ranges::count(arguments.files, standardInputName) +
          (arguments.script == standardInputName) >
      1)
    return InvalidArgumentError("standard input can be read only once");
  if (!arguments.outputFolder.empty())
    return nameOutputs(arguments.files, arguments.outputFolder,
                       format.extension);
  if (count > 1 && (!toStandardOutput || (!isText && !arguments.json)))
    return InvalidArgumentError("the results of several files need --out-dir");
  if (toStandardOutput && !isText && !arguments.json && isatty(STDOUT_FILENO))
    return InvalidArgumentError(std::string(format.name) +
                                " is not for a terminal; use -o FILE");
  return std::vector<std::string>(count,
                                  toStandardOutput ? "" : arguments.output);
}

static absl::Status checkTarget(const v1::CompileOptions &options) {
  std::string words =
      options.target_triple() + options.target_cpu() + options.symbol_prefix();
  if (words != toValidUtf8(words))
    return InvalidArgumentError("a target or a symbol prefix is not UTF-8");
  if (words.empty() || describe(options.emit()).isNative)
    return absl::OkStatus();
  return InvalidArgumentError(
      "--target-triple, --target-cpu and --symbol-prefix need --emit llvm, "
      "obj, header or shared, or an -o that ends in .ll, .o, .h or .so");
}

static absl::Status checkElision(const v1::CompileOptions &options) {
  if (!options.elide_constants() || options.emit() == v1::OUTPUT_FORMAT_MLIR)
    return absl::OkStatus();
  return InvalidArgumentError(
      std::string("--elide-constants is only for MLIR text, and the output "
                  "format is ") +
      describe(options.emit()).name +
      "; leave the flag out, or give --emit mlir");
}

static size_t chooseParallelism(const Arguments &arguments,
                                const Configuration &configuration,
                                const Client &client) {
  if (arguments.jobs || arguments.files.size() == 1)
    return std::max(arguments.jobs, 1u);
  // One job runs on each worker while another travels.
  absl::StatusOr<v1::GetStatusResponse> status = client.getStatus();
  size_t workers = status.ok() ? status->jobs().workers() : 8;
  size_t servers = std::max<size_t>(configuration.connection.servers.size(), 1);
  return std::clamp<size_t>(2 * workers * servers, 1, 256);
}

/// Notes what is known to be read before any job has run.
static void protectInputs(const Arguments &arguments, const FileAccess &access,
                          ReadFiles &readFiles) {
  readFiles.add(arguments.script, ReadFiles::Role::Read);
  bool writesFiles =
      !arguments.outputFolder.empty() || !arguments.traceFolder.empty();
  for (const std::string &file : arguments.files) {
    readFiles.add(locateInput(file), ReadFiles::Role::MainInput);
    // One file's outputs may be written before another's job asks for data.
    if (arguments.files.size() > 1 && writesFiles)
      access.protectExternalData(locateInput(file));
  }
}

static int compileFiles(const Arguments &arguments,
                        const Configuration &configuration,
                        const Client &client, ReadFiles &readFiles,
                        std::optional<Destination> destination) {
  BatchReport report(arguments);
  absl::StatusOr<std::vector<std::string>> outputs =
      destination ? std::vector<std::string>(1)
                  : planOutputs(arguments, report.showsOutput());
  if (!outputs.ok())
    return fail(outputs.status(), ExitUsage);

  if (absl::Status status = checkTarget(arguments.options); !status.ok())
    return fail(status, ExitUsage);
  if (absl::Status status = checkElision(arguments.options); !status.ok())
    return fail(status, ExitUsage);
  std::string pipeline =
      makePathsRelative(arguments.pipeline, configuration.baseDir);
  FileAccess access({pipeline}, readFiles);
  protectInputs(arguments, access, readFiles);
  for (const std::string &output : *outputs)
    if (absl::Status status = checkResult(arguments, readFiles, output);
        !status.ok())
      return fail(status, ExitUsage);
  std::optional<Depfile> depfile;
  if (!arguments.depfile.empty()) {
    absl::StatusOr<Depfile> planned =
        Depfile::plan(arguments, configuration, readFiles,
                      locateInput(arguments.files[0]), outputs->front());
    if (!planned.ok())
      return fail(planned.status(), ExitUsage);
    depfile = *std::move(planned);
  }
  auto investigation = Investigation::plan(arguments, readFiles);
  if (!investigation.ok())
    return fail(investigation.status(), ExitUsage);
  InputReader scriptReader(client, configuration.connection);
  std::optional<InputFile> script;
  if (!arguments.script.empty()) {
    absl::StatusOr<InputFile> file = scriptReader.open(arguments.script);
    if (!file.ok())
      return failToCompile(file.status());
    script = *std::move(file);
    script->name =
        toValidUtf8(makePathsRelative(arguments.script, configuration.baseDir));
  }

  FileCompiler compiler(arguments, configuration, client, **investigation,
                        access, readFiles, pipeline, std::move(script),
                        depfile ? &*depfile : nullptr, destination);
  std::atomic<size_t> next = 0;
  auto work = [&] {
    for (size_t i; (i = next++) < arguments.files.size();) {
      v1::CompileResponse reply = compiler.compile(i, (*outputs)[i]);
      report.add(i, std::move(reply), (*investigation)->getTransferMs(i));
    }
  };
  {
    size_t count = fitToDescriptors(
        std::min(chooseParallelism(arguments, configuration, client),
                 arguments.files.size()));
    std::vector<std::jthread> others;
    while (others.size() + 1 < count)
      others.emplace_back(work);
    work();
  }
  return report.finish();
}

int client::runCompile(const Arguments &arguments,
                       const Configuration &configuration,
                       const Client &client) {
  ReadFiles readFiles(configuration.files);
  return compileFiles(arguments, configuration, client, readFiles,
                      std::nullopt);
}

int client::compileInto(Destination destination, const Arguments &arguments,
                        const Configuration &configuration,
                        const Client &client, ReadFiles &readFiles) {
  return compileFiles(arguments, configuration, client, readFiles, destination);
}
