//===- Reproducer.cpp - MLIR's format for a failure to replay -------------===//

#include "client/mlird/trace/Reproducer.h"

#include "client/common/OutputFile.h"
#include "client/common/Terminal.h"
#include "client/lib/ShellWord.h"
#include "client/mlird/trace/Failure.h"
#include "client/mlird/trace/Record.h"
#include "proto/TraceSteps.h"

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"

#include <set>

using namespace mlird;
using namespace mlird::client;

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

namespace {
/// A reproducer that may be written.
struct Draft {
  std::string getText() const { return ir + record.format(); }

  std::string ir;
  Record record;
  /// Whether upstream's part of the record is enough.
  bool suitsOpt = false;
};
} // namespace

/// Whether `file` was a library before the passes that remain began.
static bool isLoadedScript(const InputFile &file, const Record &whole,
                           const std::string &remaining) {
  constexpr char preload[] = "transform-preload-library";
  return file.name == whole.options.transform_script() ||
         (absl::StrContains(whole.pipeline, preload) &&
          !absl::StrContains(remaining, preload) &&
          file.name.ends_with(".mlir"));
}

static Draft beginAt(Checkpoint state, const Record &whole) {
  Draft draft = {std::move(state.ir), whole};
  Record &record = draft.record;
  record.pipeline = state.pipeline;
  bool interprets = absl::StrContains(state.pipeline, "transform-interpreter");
  if (!interprets)
    record.options.clear_transform_script();
  for (size_t i = 0; interprets && i < whole.files.size(); ++i) {
    const InputFile &file = whole.files[i];
    if (!isLoadedScript(file, whole, state.pipeline))
      continue;
    if (std::optional<std::string> script = readText(file)) {
      embedScript(*script, i, draft.ir);
      if (file.name == record.options.transform_script())
        record.options.clear_transform_script();
    }
  }
  record.dropUnusedFiles(draft.ir);
  // With no pass left, it failed in making a format that mlir-opt lacks.
  draft.suitsOpt = !nameNextStep(state.pipeline).empty() &&
                   record.files.empty() && !record.options.warnings_as_errors();
  record.loadFiles();
  return draft;
}

/// Has the server print a binary input, with the locations that messages quote.
static std::optional<std::string> printInput(const Client &client,
                                             const CompileJob &job) {
  CompileJob plain = {.input = job.input, .files = job.files};
  plain.timeout = job.timeout;
  plain.settings.set_no_cache(job.settings.no_cache());
  plain.settings.set_pipeline("builtin.module()");
  plain.settings.mutable_options()->set_print_locations(true);
  plain.settings.mutable_options()->set_allow_unregistered_dialects(
      job.settings.options().allow_unregistered_dialects());
  v1::CompileResponse reply = toReply(client.compile(std::move(plain)));
  if (reply.result().outcome() != v1::OUTCOME_OK)
    return std::nullopt;
  return std::move(*reply.mutable_output());
}

static std::optional<Draft> beginAtInput(const Client &client,
                                         const CompileJob &job, Record whole) {
  std::optional<std::string> text = readText(job.input);
  if (!text)
    text = printInput(client, job);
  if (!text)
    return std::nullopt;
  whole.dropUnusedFiles(*text);
  whole.loadFiles();
  return Draft{*text + "\n", std::move(whole)};
}

/// Compiles `draft` as one who has no other file and gives no flag would.
static bool replays(const Client &client, const CompileJob &job,
                    const Draft &draft, const v1::CompileResponse &failure) {
  const std::string &name = job.input.name;
  CompileJob replay = {.input = {.name = name, .content = draft.getText()}};
  replay.timeout = job.timeout;
  replay.retriesCrash = false;
  replay.settings.set_no_cache(job.settings.no_cache());
  return Failure::of(toReply(client.compile(std::move(replay))), name) ==
         Failure::of(failure, name);
}

static std::string describeReplay(const Draft &draft, const CompileJob &job,
                                  const v1::CompileResponse &failure,
                                  const std::string &path) {
  std::string command =
      (draft.suitsOpt ? "mlird-opt --run-reproducer " : "mlird compile ") +
      quoteForShell(path.starts_with('-') ? "./" + path : path);
  if (draft.suitsOpt && draft.record.options.allow_unregistered_dialects())
    command += " --allow-unregistered-dialect";
  if (job.timeout && failure.result().request_id().empty())
    absl::StrAppend(&command, " --timeout ", job.timeout->count() / 1000.0);
  const std::vector<std::string> &lacks = draft.record.lacks;
  return absl::StrCat(
      "wrote a reproducer", lacks.empty() ? "" : ", which lacks ",
      absl::StrJoin(lacks, " and "), "; replay it with: ", command);
}

absl::StatusOr<std::string>
client::writeReproducer(const Client &client, const CompileJob &job,
                        const v1::CompileResponse &failure,
                        std::optional<Checkpoint> state,
                        const std::string &path) {
  Record whole = {job.settings.pipeline(), job.settings.options(), job.files};
  whole.noteLimit(failure);
  // It would take as long again to reach a limit.
  auto works = [&](const std::optional<Draft> &draft) {
    return draft && (failure.result().outcome() == v1::OUTCOME_LIMIT ||
                     replays(client, job, *draft, failure));
  };

  std::optional<Draft> draft;
  if (state) {
    whole.inherit(state->replay);
    draft = beginAt(*std::move(state), whole);
  }
  if (!works(draft)) {
    std::optional<Draft> longer = beginAtInput(client, job, whole);
    bool helps = works(longer);
    if (helps || !draft)
      draft = std::move(longer);
    if (draft && !helps && draft->record.lacks.empty())
      draft->record.lacks.emplace_back(
          "something that the failure needs: a trial ended in another way");
  }
  if (!draft) {
    std::string advice = "wrote no reproducer, since the input gives no module "
                         "to put in one; send the input itself";
    for (const InputFile &file : job.files)
      absl::StrAppend(&advice, ", and '", file.name, "'");
    return advice;
  }
  MLIRD_RETURN_IF_ERROR(writeOutput(path, draft->getText()));
  return describeReplay(*draft, job, failure, path);
}
