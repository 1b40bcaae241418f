//===- main.cpp - mlird-opt -----------------------------------------------===//

#include "client/cli/DiagnosticText.h"
#include "client/cli/FileAccess.h"
#include "client/cli/LocalFiles.h"
#include "client/cli/OutputFile.h"
#include "client/cli/Terminal.h"
#include "client/opt/OptArguments.h"
#include "proto/Protocol.h"
#include "proto/Text.h"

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

static CompileJob makeJob(const OptArguments &arguments,
                          const Configuration &configuration,
                          const FileAccess &access) {
  CompileJob job;
  job.settings.set_no_cache(configuration.noCache);
  job.timeout = configuration.timeout;
  v1::OptCommand &command = *job.settings.mutable_opt();
  command.set_separate_output(arguments.output != "-");
  command.set_merge_streams(streamsAreOne());
  for (const std::string &argument : arguments.forwarded) {
    command.add_arguments(argument);
    if (namesFile(argument) &&
        !std::ranges::count(job.files, argument, &InputFile::name))
      job.files.push_back({.name = argument, .path = argument});
  }
  job.findFiles = [&](const std::string &name) {
    if (name != standardInputName)
      return access.findNamed(name);
    if (isatty(STDIN_FILENO))
      printToStandardError("(reading standard input; Ctrl-D ends it)\n");
    return std::vector{prepareInput(name).value_or(InputFile{.name = name})};
  };
  return job;
}

/// A file or a pipe gets mlir-opt's bytes. A terminal gets no control codes.
static absl::Status show(int stream, const std::string &text) {
  const char *path = stream == STDOUT_FILENO ? "-" : "/dev/stderr";
  return !text.empty() && isatty(stream)
             ? writeOutput(path, toPrintableText(text))
             : writeOutput(path, text);
}

static int deliver(const v1::CompileResponse &reply, const std::string &output,
                   const FileAccess &access) {
  show(STDERR_FILENO, reply.standard_error()).IgnoreError();
  absl::Status written = show(STDOUT_FILENO, reply.standard_output());
  printToStandardError(formatDiagnostics(reply, "mlird-opt", shouldUseColor()));
  for (const v1::File &file : reply.files())
    written.Update(access.write(file));

  const v1::CompileResult &result = reply.result();
  if (result.outcome() == v1::OUTCOME_OK && output != "-" &&
      !writeOutput(output, reply.output()).ok()) {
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

int main(int argc, char **argv) {
  prepareProcess();
  absl::StatusOr<OptArguments> arguments =
      OptArguments::parse({argv + 1, argv + argc});
  if (!arguments.ok())
    return fail(arguments.status(), ExitErrors);
  if (arguments->wantsVersion)
    return !writeOutput("-", "mlird-opt " MLIRD_VERSION "\n").ok();

  std::vector<std::string> &forwarded = arguments->forwarded;
  auto input = std::ranges::find_if(forwarded, namesFile);
  absl::StatusOr<Configuration> configuration =
      configure(arguments->settings, input == forwarded.end() ? "" : *input);
  if (!configuration.ok())
    return failToConfigure(configuration.status());
  absl::StatusOr<Client> client = createClient(configuration->connection);
  if (!client.ok())
    return failToConfigure(client.status());

  for (std::string &argument : forwarded)
    argument = makePathsRelative(argument, configuration->baseDir);
  FileAccess access(forwarded);
  v1::CompileResponse reply =
      toReply(client->compile(makeJob(*arguments, *configuration, access)));
  exitQuickly(deliver(reply, arguments->output, access));
}
