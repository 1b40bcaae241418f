//===- Driver.cpp - What mlird-opt and mlird-translate do -----------------===//

#include "client/mlird-opt/Driver.h"

#include "client/common/DiagnosticText.h"
#include "client/common/FileAccess.h"
#include "client/common/LocalFiles.h"
#include "client/common/OutputFile.h"
#include "client/common/Terminal.h"
#include "client/mlird-opt/OptArguments.h"
#include "proto/Protocol.h"
#include "support/Text.h"

#include <cstring>
#include <sys/stat.h>
#include <unistd.h>

using namespace mlird;
using namespace mlird::client;

/// As after `2>&1`, where the order between the two streams shows.
static bool streamsAreOne() {
  struct stat output, error;
  return fstat(STDOUT_FILENO, &output) == 0 &&
         fstat(STDERR_FILENO, &error) == 0 && output.st_dev == error.st_dev &&
         output.st_ino == error.st_ino;
}

static bool namesFile(const std::string &argument) {
  std::error_code ignored;
  return !argument.starts_with('-') &&
         std::filesystem::is_regular_file(argument, ignored);
}

static CompileJob makeJob(v1::Tool tool, const OptArguments &arguments,
                          const Configuration &configuration,
                          const FileAccess &access, ReadFiles &readFiles,
                          InputReader &reader) {
  using enum ReadFiles::Role;
  for (const std::string &file : arguments.responseFiles)
    readFiles.add(file, Read);
  CompileJob job;
  job.settings.set_no_cache(configuration.noCache);
  job.timeout = configuration.timeout;
  v1::OptCommand &command = *job.settings.mutable_opt();
  command.set_tool(tool);
  command.set_separate_output(arguments.output != "-");
  command.set_merge_streams(streamsAreOne());
  std::string_view previous;
  for (const std::string &argument : arguments.forwarded) {
    command.add_arguments(argument);
    std::string_view flag = std::exchange(previous, argument);
    if (!namesFile(argument) || FileAccess::isOutputFlag(flag))
      continue;
    // It is the one flag that takes a file to read as an argument of its own.
    readFiles.add(argument, flag.ends_with("-irdl-file") ? Read : MainInput);
    if (!std::ranges::count(job.files, argument, &InputFile::name))
      job.files.push_back({.name = argument, .path = argument});
  }
  job.findFiles = [&](const std::string &name) -> std::vector<InputFile> {
    if (name != standardInputName)
      return access.find(name, /*model=*/"", reader);
    if (isatty(STDIN_FILENO))
      printToStandardError("(reading standard input; Ctrl-D ends it)\n");
    readFiles.add(name, MainInput);
    std::vector<InputFile> files;
    if (absl::StatusOr<InputFile> file = reader.open(name); file.ok())
      files.push_back(*std::move(file));
    return files;
  };
  return job;
}

/// A file or a pipe gets the tool's bytes. A terminal gets no control codes.
static absl::Status show(int stream, const std::string &text) {
  const char *path = stream == STDOUT_FILENO ? "-" : "/dev/stderr";
  return !text.empty() && isatty(stream)
             ? writeOutput(path, toPrintableText(text))
             : writeOutput(path, text);
}

static int deliver(v1::Tool tool, const v1::CompileResponse &reply,
                   const std::string &output, const FileAccess &access,
                   const ReadFiles &readFiles) {
  show(STDERR_FILENO, reply.standard_error()).IgnoreError();
  absl::Status written = show(STDOUT_FILENO, reply.standard_output());
  printToStandardError(
      formatDiagnostics(reply, getProgramName(tool), shouldUseColor()));
  for (const v1::File &file : reply.files())
    written.Update(access.write(file));

  const v1::CompileResult &result = reply.result();
  // Emptying the input is not rewriting it.
  absl::Status allowed = readFiles.checkResult(
      "-o", output,
      reply.output().empty() ? std::nullopt : detectFormat(reply.output()));
  bool writesFile = result.outcome() == v1::OUTCOME_OK && output != "-" &&
                    !result.no_output();
  if (writesFile && !allowed.ok())
    return fail(allowed, ExitErrors);
  if (writesFile && !writeOutput(output, reply.output()).ok()) {
    const char *reason = std::strerror(errno);
    printToStandardError(absl::StrCat("cannot open output file '",
                                      toPrintableLine(output), "': ", reason,
                                      "\n"));
    return ExitErrors;
  }
  int status = result.outcome() == v1::OUTCOME_ERROR
                   ? std::clamp(result.exit_status(), 1, 255)
                   : getExitStatus(result.outcome());
  return written.ok() ? status : std::max(status, fail(written, ExitErrors));
}

/// `client` outlives this, as closing it would only take time.
static int run(v1::Tool tool, OptArguments &arguments,
               absl::StatusOr<Client> &client) {
  std::vector<std::string> &forwarded = arguments.forwarded;
  auto input = std::ranges::find_if(forwarded, namesFile);
  absl::StatusOr<Configuration> configuration =
      configure(arguments.settings, input == forwarded.end() ? "" : *input);
  if (!configuration.ok())
    return failToConfigure(configuration.status());
  client = createClient(configuration->connection);
  if (!client.ok())
    return failToConfigure(client.status());

  for (std::string &argument : forwarded)
    argument = makePathsRelative(argument, configuration->baseDir);
  ReadFiles readFiles(configuration->files);
  FileAccess access(forwarded, readFiles);
  InputReader reader(*client, configuration->connection);
  absl::StatusOr<v1::CompileResponse> reply = client->compile(
      makeJob(tool, arguments, *configuration, access, readFiles, reader));
  if (!reader.getPipeFailure().ok())
    reply = reader.getPipeFailure();
  return deliver(tool, toReply(std::move(reply)), arguments.output, access,
                 readFiles);
}

int client::runTool(v1::Tool tool, int argc, char **argv) {
  prepareProcess();
  absl::StatusOr<OptArguments> arguments =
      OptArguments::parse({argv + 1, argv + argc});
  if (!arguments.ok())
    return fail(arguments.status(), ExitErrors);
  if (arguments->wantsVersion)
    return !writeOutput(
                "-", absl::StrCat(getProgramName(tool), " " MLIRD_VERSION "\n"))
                .ok();

  absl::StatusOr<Client> client;
  int exitStatus = run(tool, *arguments, client);
  if (exitStatus != ExitDone)
    releaseReader(arguments->output);
  exitQuickly(exitStatus);
}
