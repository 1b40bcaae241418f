//===- Libraries.cpp - Compiles and loads the modules of a check ----------===//

#include "client/mlird/check/Libraries.h"

#include "client/mlird/arguments/NativeTarget.h"
#include "support/Bytes.h"

#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"

#include <thread>

using namespace mlird;
using namespace mlird::client;

static v1::CompileRequest makeSettings(const Libraries::Order &order) {
  v1::CompileRequest settings;
  settings.set_pipeline(order.task.record.pipeline);
  v1::CompileOptions &options = *settings.mutable_options() =
      order.task.record.options;
  options.set_emit(v1::OUTPUT_FORMAT_SHARED);
  options.set_plain(order.isPlain);
  options.set_call_memrefs(!order.isPlain);
  options.set_symbol_prefix("checked");
  options.clear_warnings_as_errors();
  v1::CompileOptions native;
  setNativeTarget(native);
  options.set_target_triple(native.target_triple());
  if (order.isPlain) {
    options.clear_target_cpu();
    options.clear_target_features();
  }
  return settings;
}

/// Within one check, a file's name stands for one content.
static std::string makeKey(const Libraries::Order &order) {
  const InputFile &input = order.task.input;
  return makeSettings(order).SerializeAsString() + '\0' + input.path + '\0' +
         input.content;
}

/// The compiler and the runner speak to someone who can choose the format.
static std::string dropAdviceOnFormat(const std::string &message) {
  auto fits = [](absl::string_view clause) {
    return !absl::StrContains(clause, "--emit obj");
  };
  return absl::StrJoin(absl::StrSplit(message, "; ", fits), "; ");
}

static std::string describeObstacle(const v1::CompileResponse &reply) {
  for (const v1::Diagnostic &error : reply.diagnostics()) {
    if (error.severity() != v1::SEVERITY_ERROR)
      continue;
    const v1::Location &place = error.location();
    std::string text = dropAdviceOnFormat(error.message());
    if (!error.notes().empty() &&
        !absl::StartsWith(error.notes(0).message(), "see current"))
      text += "; " + error.notes(0).message();
    if (place.line())
      absl::StrAppend(&text, " (", place.file(), ":", place.line(), ")");
    return "cannot be lowered: " + text;
  }
  return "cannot be lowered";
}

absl::StatusOr<Libraries::Compiled>
Libraries::compile(const Order &order) const {
  Compiled compiled;
  MLIRD_ASSIGN_OR_RETURN(compiled.library, createMemoryFile("mlird-model"));
  CompileJob job = {makeSettings(order), order.task.input,
                    order.task.record.files};
  job.outputDescriptor = compiled.library.get();
  job.timeout = sender.getTimeout();
  MLIRD_ASSIGN_OR_RETURN(v1::CompileResponse reply,
                         sender.send(std::move(job)));
  if (reply.result().outcome() != v1::OUTCOME_OK)
    compiled.obstacle = describeObstacle(reply);
  return compiled;
}

Lowered Libraries::load(const Order &order, Compiled compiled) {
  Lowered &lowered = known[makeKey(order)] = {.obstacle = compiled.obstacle};
  if (!lowered.obstacle.empty())
    return lowered;
  Program::Form form;
  if (!order.isPlain)
    form = {.isPlain = false,
            .isForChosenCpu = !order.task.record.options.target_cpu().empty(),
            .threads = threads};
  auto program = Program::load(std::move(compiled.library), form, confinement);
  if (program.ok())
    lowered.program = programs.emplace_back(*std::move(program)).get();
  else
    lowered.obstacle =
        "cannot be run: " + dropAdviceOnFormat(messageOf(program.status()));
  return lowered;
}

absl::StatusOr<Lowered> Libraries::get(const Order &order) {
  if (auto found = known.find(makeKey(order)); found != known.end())
    return found->second;
  MLIRD_ASSIGN_OR_RETURN(Compiled compiled, compile(order));
  return load(order, std::move(compiled));
}

absl::StatusOr<std::pair<Lowered, Lowered>> Libraries::get(const Order &one,
                                                           const Order &other) {
  absl::StatusOr<Compiled> compiled;
  std::jthread helper;
  if (std::string key = makeKey(other);
      !known.contains(key) && key != makeKey(one))
    helper = std::jthread([&] { compiled = compile(other); });
  MLIRD_ASSIGN_OR_RETURN(Lowered first, get(one));
  if (helper.joinable()) {
    helper.join();
    MLIRD_RETURN_IF_ERROR(compiled.status());
    load(other, *std::move(compiled));
  }
  MLIRD_ASSIGN_OR_RETURN(Lowered second, get(other));
  return std::pair(first, second);
}
