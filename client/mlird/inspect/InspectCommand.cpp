//===- InspectCommand.cpp - mlird inspect ---------------------------------===//

#include "client/mlird/inspect/InspectCommand.h"

#include "client/common/OutputFile.h"
#include "client/common/Terminal.h"
#include "client/mlird/compile/CompileCommand.h"
#include "client/mlird/inspect/SummaryText.h"
#include "support/Bytes.h"

using namespace mlird;
using namespace mlird::client;

static absl::Status printSummary(const FileDescriptor &file, bool asJson) {
  MLIRD_ASSIGN_OR_RETURN(Bytes summary, Bytes::load(file.get()));
  std::optional<std::string> text = formatSummary(summary.view(), asJson);
  if (!text)
    return absl::DataLossError("the worker's summary is not a JSON object");
  return writeOutput("-", *text);
}

int client::runInspect(const Arguments &arguments,
                       const Configuration &configuration,
                       const Client &client) {
  Arguments request = arguments;
  request.json = false;
  request.options.set_emit(v1::OUTPUT_FORMAT_SUMMARY);
  // Their ops are among those that cannot be lowered.
  request.options.set_allow_unregistered_dialects(true);
  // A reproducer is shown as it is, and not replayed.
  request.pipeline = "builtin.module()";

  absl::StatusOr<FileDescriptor> file = createMemoryFile("summary");
  if (!file.ok())
    return fail(file.status(), ExitErrors);
  ReadFiles readFiles(configuration.files);
  if (int exitStatus = compileInto({.descriptor = file->get()}, request,
                                   configuration, client, readFiles))
    return exitStatus;
  absl::Status printed = printSummary(*file, arguments.json);
  return printed.ok() ? ExitDone : fail(printed, ExitErrors);
}
