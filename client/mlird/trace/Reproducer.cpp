//===- Reproducer.cpp - MLIR's format for a failure to replay -------------===//

#include "client/mlird/trace/Reproducer.h"

#include "client/common/OutputFile.h"
#include "client/common/Terminal.h"
#include "client/lib/ShellWord.h"
#include "client/mlird/trace/Failure.h"
#include "client/mlird/trace/Record.h"

#include "absl/strings/str_join.h"

using namespace mlird;
using namespace mlird::client;

namespace {
/// What a reproducer may be written from.
struct Draft {
  absl::StatusOr<Reproducer> write(const Client &client) const {
    MLIRD_ASSIGN_OR_RETURN(Reproducer written,
                           record.write(client, module, form));
    written.text.insert(0, source);
    return written;
  }

  /// A module that the server has printed, or else `source`.
  std::string module;
  /// The user's own text. It is not sent, since it may be what broke a limit.
  std::string source;
  Record record;
  v1::ReproducerOptions form;
};
} // namespace

static Draft beginAt(Checkpoint state, const Record &whole) {
  Draft draft = {.module = std::move(state.ir), .record = whole};
  draft.record.pipeline = std::move(state.pipeline);
  draft.record.constants = std::move(state.constants);
  draft.form.set_from_step(true);
  draft.form.set_whole_pipeline(whole.pipeline);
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
  if (std::optional<std::string> text = readText(job.input)) {
    // If the text is a reproducer, it still carries its own files.
    whole.files = job.files;
    return Draft{.source = *text + "\n", .record = std::move(whole)};
  }
  if (std::optional<std::string> module = printInput(client, job))
    return Draft{.module = *module + "\n", .record = std::move(whole)};
  return std::nullopt;
}

/// Compiles `text` as one who has no other file and gives no flag would.
static bool replays(const Client &client, const CompileJob &job,
                    const std::string &text,
                    const v1::CompileResponse &failure) {
  const std::string &name = job.input.name;
  CompileJob replay = {.input = {.name = name, .content = text}};
  replay.timeout = job.timeout;
  replay.retriesCrash = false;
  replay.settings.set_no_cache(job.settings.no_cache());
  return Failure::of(toReply(client.compile(std::move(replay))), name) ==
         Failure::of(failure, name);
}

static std::string describeReplay(const v1::ReproducerReport &report,
                                  const Record &record,
                                  const v1::CompileResponse &failure,
                                  const std::string &path) {
  std::string command =
      (report.suits_opt() ? "mlird-opt --run-reproducer " : "mlird compile ") +
      quoteForShell(path.starts_with('-') ? "./" + path : path);
  if (report.suits_opt() && record.options.allow_unregistered_dialects())
    command += " --allow-unregistered-dialect";
  if (record.timeout && failure.result().request_id().empty())
    absl::StrAppend(&command, " --timeout ", record.timeout->count() / 1000.0);
  const auto &lacks = report.lacks();
  return absl::StrCat(
      "wrote a reproducer", lacks.empty() ? "" : ", which lacks ",
      absl::StrJoin(lacks, " and "), "; replay it with: ", command);
}

absl::StatusOr<std::string>
client::writeReproducer(const Client &client, const CompileJob &job,
                        const v1::CompileResponse &failure,
                        std::optional<Checkpoint> state,
                        const std::string &path) {
  Record whole = {.pipeline = job.settings.pipeline(),
                  .options = job.settings.options(),
                  .files = job.files,
                  .timeout = job.timeout};
  whole.noteLimit(failure);
  // It would take as long again to reach a limit.
  auto works = [&](const absl::StatusOr<Reproducer> &written) {
    return written.ok() && (failure.result().outcome() == v1::OUTCOME_LIMIT ||
                            replays(client, job, written->text, failure));
  };

  std::optional<Draft> draft;
  absl::StatusOr<Reproducer> written;
  if (state) {
    whole.inherit(state->replay);
    draft = beginAt(*std::move(state), whole);
    written = draft->write(client);
  }
  bool isProven = works(written);
  if (std::optional<Draft> longer =
          isProven ? std::nullopt : beginAtInput(client, job, whole)) {
    absl::StatusOr<Reproducer> second = longer->write(client);
    isProven = works(second);
    if (isProven || !written.ok()) {
      draft = std::move(longer);
      written = std::move(second);
    }
  }
  if (!draft) {
    std::string advice = "wrote no reproducer, since the input gives no module "
                         "to put in one; send the input itself";
    for (const InputFile &file : job.files)
      absl::StrAppend(&advice, ", and '", file.name, "'");
    return advice;
  }
  if (!isProven && written.ok() && written->report.lacks().empty()) {
    draft->record.lacks.emplace_back(
        "something that the failure needs: a trial ended in another way");
    written = draft->write(client);
  }
  if (!written.ok())
    return absl::UnavailableError("wrote no reproducer: " +
                                  messageOf(written.status()));
  MLIRD_RETURN_IF_ERROR(writeOutput(path, written->text));
  return describeReplay(written->report, whole, failure, path);
}
