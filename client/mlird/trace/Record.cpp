//===- Record.cpp - What a reproducer is to record ------------------------===//

#include "client/mlird/trace/Record.h"

#include "client/mlird/trace/Failure.h"
#include "proto/Replay.h"
#include "support/Status.h"

#include <unistd.h>

using namespace mlird;
using namespace mlird::client;

/// The timeout that ended a compile may be too short for any job.
static constexpr std::chrono::milliseconds shortestTimeout(10'000);

void Record::inherit(const v1::Replay &replay) {
  if (pipeline.empty())
    pipeline = replay.pipeline();
  options = replay::combine(replay.options(), options);
  for (const v1::File &file : replay.files())
    if (!std::ranges::count(files, file.name(), &InputFile::name))
      files.push_back({.name = file.name(), .content = file.content()});
}

void Record::noteLimit(const v1::CompileResponse &reply) {
  if (reply.result().outcome() == v1::OUTCOME_LIMIT &&
      !reply.diagnostics().empty())
    lacks.push_back("the limit that ended the compile (" +
                    reply.diagnostics().rbegin()->message() + ")");
}

absl::StatusOr<Reproducer> Record::write(const Client &client,
                                         std::string module,
                                         v1::ReproducerOptions form) const {
  for (const InputFile &file : files)
    form.add_files(file.name);
  form.mutable_lacks()->Add(lacks.begin(), lacks.end());

  CompileJob job = {.input = {.content = std::move(module)}};
  if (constants)
    job.files.push_back(*constants);
  job.settings.set_pipeline(pipeline);
  job.settings.set_no_cache(true);
  v1::CompileOptions &sent = *job.settings.mutable_options() = options;
  sent.clear_trace();
  sent.clear_time_passes();
  sent.clear_elide_constants();
  *sent.mutable_reproducer() = std::move(form);
  if (timeout)
    job.timeout = std::max(*timeout, shortestTimeout);
  // A file is sent only when it is asked for, since most are a model's weights.
  job.findFiles = [&](const std::string &name) -> std::vector<InputFile> {
    auto file = std::ranges::find(files, name, &InputFile::name);
    if (file == files.end() ||
        (!file->path.empty() && access(file->path.c_str(), R_OK) != 0))
      return {};
    return {*file};
  };

  MLIRD_ASSIGN_OR_RETURN(v1::CompileResponse reply,
                         client.compile(std::move(job)));
  if (reply.result().outcome() != v1::OUTCOME_OK)
    return absl::FailedPreconditionError(
        "the job that writes the file failed: " +
        Failure::of(reply, "").describe());
  return Reproducer{std::move(*reply.mutable_output()),
                    reply.result().reproducer()};
}
