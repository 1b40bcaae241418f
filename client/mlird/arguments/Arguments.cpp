//===- Arguments.cpp - mlird's command line -------------------------------===//

// CLI11 reports through exceptions. None leaves this file.

#include "client/mlird/arguments/Arguments.h"

#include "client/common/GitHubLog.h"
#include "client/common/OutputFile.h"
#include "client/common/Terminal.h"
#include "client/mlird/arguments/NativeTarget.h"
#include "proto/OutputFormats.h"
#include "support/Text.h"

#include <CLI/CLI.hpp>

using namespace mlird;
using namespace mlird::client;

static void addSettings(CLI::App &app, SettingValues &values) {
  for (const Setting &setting : allSettings) {
    std::string flag = std::string("--") + setting.name;
    auto store = [&values, name = setting.name](const std::string &value) {
      values[name] = value;
    };
    CLI::Option *option =
        setting.kind == Setting::Kind::Switch
            ? app.add_flag_callback(
                  flag, [store] { store("true"); }, setting.help)
            : app.add_option_function<std::string>(flag, store, setting.help)
                  ->type_name(setting.valueName);
    option->group("Settings (also MLIRD_NAME in the environment, or NAME in "
                  ".mlird.toml)");
  }
}

/// Refuses what a shell variable that is not set gives.
static std::string isNamed(const std::string &path) {
  return path.empty() ? "the name is empty" : "";
}

static void addEmitFlag(CLI::App &app, v1::CompileOptions &options) {
  std::map<std::string, v1::OutputFormat> formats;
  for (const OutputFormatInfo &info : outputFormats)
    formats[info.name] = info.format;
  app.add_option_function<std::string>(
         "--emit",
         [&, formats](const std::string &name) {
           options.set_emit(formats.at(name));
         },
         "The form of the result")
      ->check(CLI::IsMember(formats));
}

/// What `output` is to hold, going by its extension.
static v1::OutputFormat pickFormat(std::string_view output) {
  for (const OutputFormatInfo &info : outputFormats)
    if (output.ends_with(info.extension))
      return info.format;
  return v1::OUTPUT_FORMAT_MLIR;
}

/// A request with no pipeline gets that of a reproducer, so an empty one is
/// spelled out.
static void addPipelineFlag(CLI::App &app, std::string &pipeline,
                            const std::string &help) {
  app.add_option_function<std::string>(
      "-p,--pipeline",
      [&](const std::string &text) {
        pipeline = text.empty() ? "builtin.module()" : text;
      },
      help + ". A reproducer has its own");
}

static void addCompileFlags(CLI::App &app, Arguments &arguments) {
  v1::CompileOptions &options = arguments.options;
  app.add_option(
         "FILE", arguments.files,
         "MLIR text, MLIR bytecode, ONNX or TFLite; - for standard input")
      ->required()
      ->type_name("");
  addPipelineFlag(app, arguments.pipeline,
                  "Passes, such as 'canonicalize,cse'; see mlird passes");
  CLI::Option *output =
      app.add_option("-o,--output", arguments.output,
                     "Where the result goes; without --emit, its extension "
                     "picks the form")
          ->check(isNamed);
  app.add_option("--out-dir", arguments.outputFolder,
                 "A folder for the results of several files")
      ->check(isNamed)
      ->excludes(output);
  addEmitFlag(app, options);
  auto addText = [&](const char *flag, std::string &value, const char *help) {
    return app.add_option(flag, value, help)->check(isNamed);
  };
  addText("--transform", arguments.script,
          "A transform script, to run before the pipeline or where it has "
          "transform-interpreter");
  addText("--target-triple", *options.mutable_target_triple(),
          "For llvm and obj, such as aarch64-linux-gnu");
  addText("--target-cpu", *options.mutable_target_cpu(),
          "For llvm and obj, such as x86-64-v3, or native for this machine's");
  addText("--symbol-prefix", *options.mutable_symbol_prefix(),
          "For llvm and obj; by default the input's stem");
  addText("--depfile", arguments.depfile,
          "A file that lists what the compile read, for make or Ninja");
  addText("--trace", arguments.traceFolder,
          "A folder for the IR after each pass, and a page that compares them");
  addText("--reproducer", arguments.reproducer,
          "On a failure, one file that fails in the same way");
  app.add_flag_callback(
      "--timing", [&] { options.set_time_passes(true); },
      "Print where the time went, pass by pass");
  app.add_flag("--json", arguments.json, "Print one JSON object for each file");
  app.add_option_function<std::string>(
         "--diagnostics-format",
         [&](const std::string &name) {
           arguments.annotates = name == "github";
         },
         "With github, errors annotate a pull request")
      ->check(CLI::IsMember({"github", "text"}));
  app.add_flag_callback(
      "--werror", [&] { options.set_warnings_as_errors(true); },
      "Fail on warnings");
  app.add_option("-j,--jobs", arguments.jobs,
                 "Files in flight; by default, enough to keep the server full")
      ->check(CLI::Range(1, 1024).description(""));
  app.add_flag_callback(
      "--allow-unregistered-dialect",
      [&] { options.set_allow_unregistered_dialects(true); },
      "Accept ops of unknown dialects");
  app.add_flag_callback(
      "--print-locations", [&] { options.set_print_locations(true); },
      "Print each op's location");
  app.add_flag_callback(
      "--print-generic", [&] { options.set_print_generic(true); },
      "Print ops in their generic form");
}

static void addReduceFlags(CLI::App &app, Arguments &arguments) {
  v1::CompileOptions &options = arguments.options;
  app.add_option_function<std::string>(
         "FILE", [&](const std::string &file) { arguments.files = {file}; },
         "An input that fails to compile")
      ->required()
      ->type_name("");
  addPipelineFlag(app, arguments.pipeline, "The passes with which it fails");
  app.add_option("-o,--output", arguments.output, "Where the small module goes")
      ->required()
      ->check(isNamed);
  app.add_option("--match", arguments.match,
                 "Keep any failure with this text, and not the exact one")
      ->check(isNamed);
  app.add_option("-j,--jobs", arguments.jobs,
                 "Candidates in flight; by default, one for each worker")
      ->check(CLI::Range(1, 1024).description(""));
  addEmitFlag(app, options);
  app.add_option("--transform", arguments.script, "As for compile")
      ->check(isNamed);
  app.add_flag_callback(
      "--allow-unregistered-dialect",
      [&] { options.set_allow_unregistered_dialects(true); }, "As for compile");
  app.add_flag_callback(
      "--werror", [&] { options.set_warnings_as_errors(true); },
      "As for compile");
}

std::variant<Arguments, int> client::parseArguments(int argc, char **argv) {
  using enum Arguments::Command;
  Arguments arguments;
  CLI::App app("Compiles MLIR and models on an mlird server.", "mlird");
  app.set_version_flag("--version", "mlird " MLIRD_VERSION);
  app.require_subcommand(1);
  app.failure_message([](const CLI::App *app, const CLI::Error &error) {
    std::string reason = error.what();
    if (app->get_subcommands().empty() && !app->remaining().empty())
      reason = "unknown command '" + app->remaining().front() + "'";
    return "mlird: error: " + defuseCommands(toPrintableLine(reason)) +
           "\nRun mlird --help, or mlird COMMAND --help.\n";
  });
  addSettings(app, arguments.settings);
  auto addCommand = [&](Arguments::Command command, const char *name,
                        const char *help) -> CLI::App & {
    return *app.add_subcommand(name, help)
                ->footer("See mlird --help for --server and other settings.")
                ->fallthrough()
                ->callback(
                    [&arguments, command] { arguments.command = command; });
  };
  addCompileFlags(addCommand(Compile, "compile", "Run passes on files"),
                  arguments);
  addReduceFlags(
      addCommand(Reduce, "reduce", "Shrink an input and a pipeline that fail"),
      arguments);
  addCommand(Status, "status", "Describe the server and its load")
      .add_flag("--json", arguments.json, "Print a JSON object");
  addCommand(Passes, "passes", "List the passes")
      .add_option("WORD", arguments.word,
                  "Show those with it, and their options")
      ->type_name("");
  addCommand(Explain, "explain", "Give an error's cause and fix")
      .add_option("CODE", arguments.word, "Its code; with none, all are listed")
      ->type_name("");
  addCommand(Stop, "stop", "Stop your private server");
  addCommand(Trust, "trust",
             "Let a checkout's .mlird.toml name the server or the worker")
      .add_option("DIR", arguments.folder,
                  "Where to look for it; by default the working folder")
      ->type_name("")
      ->check(isNamed);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError &error) {
    // std::cout would lose the text on a full, non-blocking pipe.
    std::ostringstream help, mistake;
    bool isMistake = app.exit(error, help, mistake) != 0;
    printToStandardError(mistake.str());
    if (absl::Status status = writeOutput("-", help.str()); !status.ok())
      return fail(status, ExitErrors);
    return isMistake ? ExitUsage : ExitDone;
  }
  if (arguments.command == Compile &&
      !app.get_subcommand("compile")->count("--emit"))
    arguments.options.set_emit(pickFormat(arguments.output));
  if (arguments.options.target_cpu() == "native")
    setNativeTarget(arguments.options);
  return arguments;
}
