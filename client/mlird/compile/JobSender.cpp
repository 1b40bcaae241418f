//===- JobSender.cpp - For a command that sends many jobs -----------------===//

#include "client/mlird/compile/JobSender.h"

#include "client/common/LocalFiles.h"
#include "client/common/SavedModelFolder.h"
#include "client/common/Terminal.h"
#include "proto/Protocol.h"
#include "support/Text.h"

using namespace mlird;
using namespace mlird::client;

JobSender::JobSender(const Arguments &arguments,
                     const Configuration &configuration, const Client &client,
                     ReadFiles &readFiles)
    : arguments(arguments), configuration(configuration), client(client),
      access(
          {toSent(arguments.pipeline), toSent(arguments.options.lower_with())},
          readFiles),
      inputReader(client, configuration.connection) {}

std::string JobSender::toSent(const std::string &text) const {
  return toValidUtf8(makePathsRelative(text, configuration.baseDir));
}

absl::StatusOr<InputFile> JobSender::open(const std::string &path) {
  MLIRD_ASSIGN_OR_RETURN(InputFile file, inputReader.open(path));
  file.name = path == standardInputName ? "<stdin>" : toSent(path);
  return file;
}

absl::StatusOr<Task> JobSender::readTask() {
  Task task = {.record = {toSent(arguments.pipeline), arguments.options}};
  task.record.options.set_lower_with(toSent(arguments.options.lower_with()));
  std::string file = locateInput(arguments.files.front());
  MLIRD_ASSIGN_OR_RETURN(task.input, open(file));
  task.input.name = toValidUtf8(nameInput(file, configuration.baseDir));
  if (!arguments.script.empty()) {
    MLIRD_ASSIGN_OR_RETURN(InputFile script, open(arguments.script));
    task.record.options.set_transform_script(script.name);
    task.record.files.push_back(std::move(script));
  }
  return task;
}

absl::StatusOr<v1::CompileResponse>
JobSender::send(CompileJob job, std::vector<InputFile> *found) const {
  job.settings.set_no_cache(configuration.noCache);
  job.retriesCrash = false;
  InputReader reader(client, configuration.connection);
  job.findFiles = [&, model = job.input.path](const std::string &name) {
    std::vector<InputFile> files = access.find(name, model, reader);
    if (found)
      found->insert(found->end(), files.begin(), files.end());
    return files;
  };
  absl::StatusOr<v1::CompileResponse> reply = client.compile(std::move(job));
  MLIRD_RETURN_IF_ERROR(reader.getPipeFailure());
  if (absl::IsDeadlineExceeded(reply.status()))
    return toReply(std::move(reply));
  return reply;
}
