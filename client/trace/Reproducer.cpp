//===- Reproducer.cpp - MLIR's format for a failure to replay -------------===//

#include "client/trace/Reproducer.h"

#include "client/cli/OutputFile.h"
#include "proto/OutputFormats.h"
#include "proto/TraceSteps.h"

#include "absl/strings/ascii.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"

using namespace mlird;
using namespace mlird::client;

/// Gives an MLIR string literal.
static std::string quote(std::string_view text) {
  std::string literal = "\"";
  for (char c : text)
    if (absl::ascii_isprint(c) && c != '"' && c != '\\')
      literal += c;
    else
      absl::StrAppendFormat(&literal, "\\%02X", uint8_t(c));
  return literal + '"';
}

/// A reproducer is one file, so the transform script goes at the end of the
/// module, where the interpreter finds it too. Aliases can only be at the top.
static void embedScript(const std::string &script, std::string &ir) {
  std::string aliases, body;
  for (absl::string_view line : absl::StrSplit(script, '\n'))
    absl::StrAppend(line.find_first_of("#!") == 0 ? &aliases : &body, line,
                    "\n");
  // Printed IR indents all that is inside the module.
  if (size_t end = ir.find("\n}"); end != ir.npos)
    ir.insert(end + 1, body).insert(0, aliases);
}

static std::optional<Checkpoint> describeInput(const CompileJob &job) {
  std::optional<std::string> text = readText(job.input);
  if (!text || !job.settings.options().transform_script().empty())
    return std::nullopt;
  std::string pipeline(absl::StripAsciiWhitespace(job.settings.pipeline()));
  if (!pipeline.starts_with("builtin.module(") || !pipeline.ends_with(')'))
    pipeline = "builtin.module(" + pipeline + ")";
  return Checkpoint{*text + "\n", pipeline};
}

static std::string describeReplay(const v1::CompileOptions &options,
                                  const Checkpoint &state,
                                  const std::string &path) {
  // mlir-opt writes no other format, so it cannot fail at that.
  bool failedToEmit = nameNextStep(state.pipeline).empty() &&
                      options.emit() > v1::OUTPUT_FORMAT_BYTECODE;
  std::string command =
      failedToEmit ? absl::StrCat("mlird compile ", path, " --emit ",
                                  describe(options.emit()).name, " -o OUT")
                   : "mlird-opt --run-reproducer " + path;
  if (options.allow_unregistered_dialects())
    command += " --allow-unregistered-dialect";
  return "wrote a reproducer; replay it with: " + command;
}

absl::StatusOr<std::string>
client::writeReproducer(const CompileJob &job, std::optional<Checkpoint> state,
                        const std::string &path) {
  const v1::CompileOptions &options = job.settings.options();
  if (state && state->pipeline.find("transform-interpreter") != path.npos)
    for (const InputFile &file : job.files)
      if (file.name == options.transform_script())
        embedScript(readText(file).value_or(""), state->ir);
  if (!state)
    state = describeInput(job);
  if (!state)
    return "wrote no reproducer, since no pass was seen to fail; send the "
           "input itself";

  absl::StrAppendFormat(&state->ir, R"({-#
  external_resources: {
    mlir_reproducer: {
      pipeline: %s,
      disable_threading: true,
      verify_each: true
    }
  }
#-}
)",
                        quote(state->pipeline));
  MLIRD_RETURN_IF_ERROR(writeOutput(path, state->ir));
  return describeReplay(options, *state, path);
}
