//===- Reproducer.cpp - MLIR's format for a failure to replay -------------===//

#include "client/trace/Reproducer.h"

#include "client/ShellWord.h"
#include "client/cli/OutputFile.h"
#include "client/cli/Terminal.h"
#include "proto/OutputFormats.h"
#include "proto/TraceSteps.h"

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"

#include <set>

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

/// Gives the aliases that `script` defines new names, since the module may have
/// a `#map` of its own.
static std::string renameAliases(absl::string_view script,
                                 const std::string &suffix) {
  auto nameAt = [](absl::string_view text) {
    if (text.find_first_of("#!") != 0)
      return absl::string_view();
    auto isInName = [](char c) {
      return absl::ascii_isalnum(c) || c == '_' || c == '$' || c == '.';
    };
    return text.substr(
        0, std::find_if_not(text.begin() + 1, text.end(), isInName) -
               text.begin());
  };
  std::set<absl::string_view> defined;
  for (absl::string_view line : absl::StrSplit(script, '\n'))
    if (absl::string_view name = nameAt(line);
        !name.empty() &&
        absl::StartsWith(
            absl::StripLeadingAsciiWhitespace(line.substr(name.size())), "="))
      defined.insert(name);
  std::string renamed;
  while (!script.empty()) {
    absl::string_view name = nameAt(script);
    size_t size = std::max<size_t>(name.size(), 1);
    absl::StrAppend(&renamed, script.substr(0, size),
                    defined.contains(name) ? suffix : "");
    script.remove_prefix(size);
  }
  return renamed;
}

/// A reproducer is one file, so a transform script goes at the end of the
/// module, where the interpreter finds it too. Aliases can only be at the top.
static void embedScript(const std::string &script, size_t number,
                        std::string &ir) {
  std::string aliases, body;
  std::string renamed = renameAliases(script, absl::StrCat("_script", number));
  bool inAlias = false;
  for (absl::string_view line : absl::StrSplit(renamed, '\n')) {
    absl::string_view start = absl::StripLeadingAsciiWhitespace(line);
    inAlias = line.find_first_of("#!") == 0 ||
              (inAlias && !absl::StartsWith(start, "module") &&
               !absl::StartsWith(start, "\"builtin.module"));
    absl::StrAppend(inAlias ? &aliases : &body, line, "\n");
  }
  // Printed IR indents all that is inside the module.
  if (size_t end = ir.find("\n}"); end != ir.npos)
    ir.insert(end + 1, body).insert(0, aliases);
}

/// Whether the interpreter would lack `file` in a replay of `remaining`.
static bool isLoadedScript(const InputFile &file, const CompileJob &job,
                           const std::string &remaining) {
  constexpr char preload[] = "transform-preload-library";
  return absl::StrContains(remaining, "transform-interpreter") &&
         (file.name == job.settings.options().transform_script() ||
          (absl::StrContains(job.settings.pipeline(), preload) &&
           !absl::StrContains(remaining, preload) &&
           file.name.ends_with(".mlir")));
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
  return absl::StrCat(
      "wrote a reproducer",
      options.warnings_as_errors() ? ", in which warnings stay warnings" : "",
      "; replay it with: ", command);
}

absl::StatusOr<std::string>
client::writeReproducer(const CompileJob &job, std::optional<Checkpoint> state,
                        const std::string &path) {
  const v1::CompileOptions &options = job.settings.options();
  for (const InputFile &file : job.files)
    if (std::error_code ignored;
        std::filesystem::equivalent(file.path, path, ignored))
      return absl::InvalidArgumentError(
          "the reproducer would replace '" + path +
          "', which the compile reads; choose another name");
  for (size_t i = 0; state && i < job.files.size(); ++i)
    if (isLoadedScript(job.files[i], job, state->pipeline))
      embedScript(readText(job.files[i]).value_or(""), i, state->ir);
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
  return describeReplay(options, *state, quoteForShell(path));
}
