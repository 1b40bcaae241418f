//===- Arguments.cpp - mlird's command line -------------------------------===//

// CLI11 reports through exceptions. None leaves this file.

#include "client/mlird/arguments/Arguments.h"

#include "client/common/GitHubLog.h"
#include "client/common/OutputFile.h"
#include "client/common/Terminal.h"
#include "client/mlird/arguments/NativeTarget.h"
#include "proto/OutputFormats.h"
#include "support/Text.h"

#include "absl/strings/numbers.h"
#include <CLI/CLI.hpp>

using namespace mlird;
using namespace mlird::client;

namespace {
/// Shows only what a flag takes, without CLI11's notes such as "REQUIRED".
struct PlainFormatter : CLI::Formatter {
  std::string make_option_opts(const CLI::Option *option) const override {
    std::string value = option->get_type_size() ? option->get_type_name() : "";
    // A choice is named like "TEXT:{a,b}".
    if (size_t colon = value.find(':'); colon != std::string::npos)
      value.erase(0, colon + 1);
    return value.empty() ? "" : " " + value;
  }
};
} // namespace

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
    option->group("Settings (--tls-ca is also MLIRD_TLS_CA, or tls-ca in "
                  ".mlird.toml, and so on)");
  }
}

/// Refuses what a shell variable that is not set gives.
static std::string isNamed(const std::string &path) {
  return path.empty() ? "the name is empty" : "";
}

static void addEmitFlag(CLI::App &app, v1::CompileOptions &options,
                        const char *help) {
  std::map<std::string, v1::OutputFormat> formats;
  for (const OutputFormatInfo &info : outputFormats)
    formats[info.name] = info.format;
  app.add_option_function<std::string>(
         "--emit",
         [&, formats](const std::string &name) {
           options.set_emit(formats.at(name));
         },
         help)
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
         help +
             "; by default, those that the input records if it is a reproducer")
      ->type_name("PASSES");
}

static void addInputFlags(CLI::App &app, v1::CompileOptions &options) {
  auto add = [&](const char *flag, const std::string &form, auto *entries,
                 const char *help) {
    app.add_option_function<std::vector<std::string>>(
           flag,
           [entries](const std::vector<std::string> &given) {
             entries->Assign(given.begin(), given.end());
           },
           help)
        ->type_name(form)
        ->allow_extra_args(false)
        ->check([form](const std::string &text) -> std::string {
          if (text != toValidUtf8(text))
            return "it is not UTF-8";
          return text.find('=') == text.npos
                     ? "expected " + form + ", but got '" + text + "'"
                     : "";
        });
  };
  add("--input-shape", "NAME=SHAPE", options.mutable_input_shapes(),
      "Fix the shape of an input, as in image=1x3x224x224; repeat it for other "
      "inputs");
  add("--input-value", "NAME=VALUE", options.mutable_input_values(),
      "Make an input a constant, as in rate=16000 or axes=0,1; repeat it for "
      "other inputs");
}

static constexpr const char *transformHelp =
    "Run this transform script where the pipeline has transform-interpreter, "
    "or else before the pipeline";
static constexpr const char *unregisteredHelp =
    "Accept ops of unknown dialects";
static constexpr const char *werrorHelp = "Treat warnings as errors";

static void addDiagnosticsFormatFlag(CLI::App &app, Arguments &arguments) {
  app.add_option_function<std::string>(
         "--diagnostics-format",
         [&](const std::string &name) {
           arguments.annotates = name == "github";
         },
         "How diagnostics are printed; github also shows them on a pull "
         "request, in GitHub Actions")
      ->check(CLI::IsMember({"github", "text"}));
}

static void addCompileFlags(CLI::App &app, Arguments &arguments) {
  v1::CompileOptions &options = arguments.options;
  app.add_option("FILE", arguments.files,
                 "MLIR text or bytecode, ONNX, TFLite, a SavedModel or a JAX "
                 "export; - for standard input")
      ->required()
      ->type_name("");
  addPipelineFlag(app, arguments.pipeline,
                  "The passes to run, such as 'canonicalize,cse'");
  CLI::Option *output =
      app.add_option("-o,--output", arguments.output,
                     "Write the result to FILE, and not to standard output")
          ->type_name("FILE")
          ->check(isNamed);
  app.add_option("--out-dir", arguments.outputFolder,
                 "Write each result to a file in DIR; use it instead of -o for "
                 "several inputs")
      ->type_name("DIR")
      ->check(isNamed)
      ->excludes(output);
  addEmitFlag(app, options,
              "The output format; by default, that of the extension of -o, or "
              "else mlir");
  auto addText = [&](const char *flag, const char *valueName,
                     std::string &value, const char *help) {
    return app.add_option(flag, value, help)
        ->type_name(valueName)
        ->check(isNamed);
  };
  addText("--transform", "SCRIPT", arguments.script, transformHelp);
  addInputFlags(app, options);
  addText("--target-triple", "TRIPLE", *options.mutable_target_triple(),
          "The target of llvm and obj output, such as aarch64-linux-gnu");
  addText("--target-cpu", "CPU", *options.mutable_target_cpu(),
          "The CPU of llvm and obj output, such as x86-64-v3, or native for "
          "this machine's");
  addText("--symbol-prefix", "PREFIX", *options.mutable_symbol_prefix(),
          "The prefix of the symbols in llvm and obj output; by default, the "
          "input's name without its extension");
  addText("--depfile", "FILE", arguments.depfile,
          "List the files that the compile read in FILE, for make or Ninja");
  addText("--trace", "DIR", arguments.traceFolder,
          "Write the IR after each pass to DIR, with a web page of the "
          "differences");
  addText(
      "--reproducer", "FILE", arguments.reproducer,
      "If the compile fails, write a single file that reproduces the failure");
  app.add_flag_callback(
      "--timing", [&] { options.set_time_passes(true); },
      "Print the time that each pass took");
  app.add_flag("--json", arguments.json,
               "Print each file's result and diagnostics as a JSON object");
  addDiagnosticsFormatFlag(app, arguments);
  app.add_flag_callback(
      "--werror", [&] { options.set_warnings_as_errors(true); }, werrorHelp);
  app.add_option("-j,--jobs", arguments.jobs,
                 "How many files to compile at once; by default, enough to "
                 "keep the server busy")
      ->type_name("N")
      ->check(CLI::Range(1, 1024).description(""));
  app.add_flag_callback(
      "--allow-unregistered-dialect",
      [&] { options.set_allow_unregistered_dialects(true); }, unregisteredHelp);
  app.add_flag_callback(
      "--print-locations", [&] { options.set_print_locations(true); },
      "Print each op's location");
  app.add_flag_callback(
      "--print-generic", [&] { options.set_print_generic(true); },
      "Print ops in their generic form");
  app.add_flag_callback(
      "--elide-constants", [&] { options.set_elide_constants(true); },
      "Leave the values of large constants out of MLIR text");
}

static void addSingleFile(CLI::App &app, Arguments &arguments,
                          const char *help) {
  app.add_option_function<std::string>(
         "FILE", [&](const std::string &file) { arguments.files = {file}; },
         help)
      ->required()
      ->type_name("");
}

static void addRunFlags(CLI::App &app, Arguments &arguments) {
  v1::CompileOptions &options = arguments.options;
  addSingleFile(app, arguments, "A model or a module, as for compile");
  addPipelineFlag(app, arguments.pipeline,
                  "The passes to run before the model is lowered");
  app.add_option("--entry", arguments.entry,
                 "The entry point to call; by default main, serving_default or "
                 "the only one")
      ->type_name("NAME")
      ->check(isNamed);
  app.add_option("--input", arguments.inputs,
                 "Read an input from a file that numpy saved; repeat it for "
                 "other inputs, or they are random")
      ->type_name("NAME=FILE.npy")
      ->allow_extra_args(false)
      ->check(isNamed);
  app.add_option("--out-dir", arguments.outputFolder,
                 "Write each result to DIR/NAME.npy, and print no values")
      ->type_name("DIR")
      ->check(isNamed);
  app.add_flag("--benchmark", arguments.benchmarks,
               "Also print the time of a call, and the slowest nodes");
  app.add_option("--threads", arguments.threads,
                 "How many threads a call may use; by default, one")
      ->type_name("N")
      ->check(CLI::Range(1, 1024).description(""));
  addInputFlags(app, options);
  app.add_option("--transform", arguments.script, transformHelp)
      ->type_name("SCRIPT")
      ->check(isNamed);
  app.add_flag_callback(
      "--werror", [&] { options.set_warnings_as_errors(true); }, werrorHelp);
}

/// A flag's value is a finite number of at least `least`.
template <typename Target>
static CLI::Option *addNumber(CLI::App &app, const char *flag, Target &target,
                              double least, const char *help) {
  return app
      .add_option_function<double>(
          flag, [&target](double value) { target = value; }, help)
      ->check([least](const std::string &text) {
        double value;
        return absl::SimpleAtod(text, &value) && std::isfinite(value) &&
                       value >= least
                   ? ""
                   : absl::StrCat("expected a number of at least ", least,
                                  ", but got '", text, "'");
      });
}

/// The flags that say how values are compared. Gives them.
static std::vector<CLI::Option *> addValueFlags(CLI::App &app,
                                                Arguments &arguments) {
  Arguments::Values &values = arguments.values;
  auto addText = [&](const char *flag, const char *valueName, auto &value,
                     const char *help) {
    return app.add_option(flag, value, help)
        ->type_name(valueName)
        ->allow_extra_args(false)
        ->check(isNamed);
  };
  CLI::Option *entry =
      addText("--entry", "NAME", arguments.entry,
              "The entry point to call; by default, all of them");
  CLI::Option *input =
      addText("--input", "NAME=FILE.npy", arguments.inputs,
              "Read an input from a file that numpy saved; repeat it for other "
              "inputs, or they are made up");
  auto setMemoryLimit = [&](const std::string &text) {
    values.memoryLimit = *parseSize(text);
  };
  auto isSize = [](const std::string &text) {
    return parseSize(text).value_or(0) ? ""
                                       : "expected a size such as 512M or 8G";
  };
  auto isSeed = [](const std::string &text) {
    uint64_t seed;
    return absl::SimpleAtoi(text, &seed)
               ? ""
               : "expected a whole number that is not negative";
  };
  return {entry,
          input,
          addText("--calls", "FILE.json", values.callsFile,
                  "Make the calls that FILE lists, in order, and no others")
              ->excludes(entry, input),
          app.add_option("--seed", values.seed,
                         "Make up other inputs; the default is 0")
              ->type_name("N")
              ->check(isSeed),
          app.add_flag(
              "--non-finite", values.drawsNonFinite,
              "Also make up inputs with NaN, infinities and negative zeros"),
          addNumber(app, "--rtol", values.relativeTolerance, 0,
                    "How far a float may be off, as a share of its tensor's "
                    "largest value; the default depends on the type")
              ->type_name("X"),
          addNumber(app, "--atol", values.absoluteTolerance, 0,
                    "How much further a float may be off; the default is 0")
              ->type_name("X"),
          addText("--lower-with", "PASSES",
                  *arguments.options.mutable_lower_with(),
                  "The passes that lower your own dialect, to run on each "
                  "module that is compared"),
          addNumber(app, "--time-limit", values.timeLimit, 0.001,
                    "The processor time that one run of a module may use; the "
                    "default is 60")
              ->type_name("SECONDS"),
          app.add_option_function<std::string>(
                 "--memory-limit", setMemoryLimit,
                 "The memory that one run may use; the default is 4G")
              ->type_name("SIZE")
              ->check(isSize),
          addText("--target-cpu", "CPU", values.targetCpu,
                  "With no pipeline: the CPU of the optimized code, such as "
                  "x86-64-v3 or native"),
          app.add_option(
                 "--threads", arguments.threads,
                 "With no pipeline: how many threads the optimized code uses")
              ->type_name("N")
              ->check(CLI::Range(1, 1024).description(""))};
}

static void addCheckFlags(CLI::App &app, Arguments &arguments) {
  v1::CompileOptions &options = arguments.options;
  addSingleFile(app, arguments, "A model or a module, as for compile");
  addPipelineFlag(app, arguments.pipeline,
                  "The passes to check, or none to check the code generator");
  app.add_option("--transform", arguments.script, transformHelp)
      ->type_name("SCRIPT")
      ->check(isNamed);
  addValueFlags(app, arguments);
  app.add_option("--expect", arguments.values.expected,
                 "Also compare a result with a file that numpy saved; repeat "
                 "it for other results")
      ->type_name("NAME=FILE.npy")
      ->allow_extra_args(false)
      ->check(isNamed)
      ->excludes("--calls");
  addInputFlags(app, options);
  app.add_option("--out-dir", arguments.outputFolder,
                 "Where a difference leaves its inputs and modules; by "
                 "default, a new folder mlird-check")
      ->type_name("DIR")
      ->check(isNamed);
  app.add_option("--trace", arguments.traceFolder,
                 "Write the IR after each pass to DIR, with a web page that "
                 "marks the pass")
      ->type_name("DIR")
      ->check(isNamed);
  app.add_flag("--json", arguments.json, "Print the verdict as a JSON object");
  addDiagnosticsFormatFlag(app, arguments);
  app.add_flag_callback(
      "--allow-unregistered-dialect",
      [&] { options.set_allow_unregistered_dialects(true); }, unregisteredHelp);
}

static void addInspectFlags(CLI::App &app, Arguments &arguments) {
  addSingleFile(app, arguments,
                "MLIR text or bytecode, ONNX, TFLite, a SavedModel or a JAX "
                "export; - for standard input");
  addInputFlags(app, arguments.options);
  app.add_flag("--json", arguments.json, "Print a JSON object");
}

static void addReduceFlags(CLI::App &app, Arguments &arguments) {
  v1::CompileOptions &options = arguments.options;
  addSingleFile(app, arguments, "An input that fails to compile");
  addPipelineFlag(app, arguments.pipeline, "The passes that fail on the input");
  app.add_option("-o,--output", arguments.output,
                 "Write the reduced module to FILE; this flag is required")
      ->type_name("FILE")
      ->required()
      ->check(isNamed);
  app.add_option("--match", arguments.match,
                 "Accept any failure that mentions TEXT; by default, the "
                 "failure must stay the same")
      ->check(isNamed);
  app.add_option("-j,--jobs", arguments.jobs,
                 "How many smaller modules to try at once; by default, as many "
                 "as the server runs jobs")
      ->type_name("N")
      ->check(CLI::Range(1, 1024).description(""));
  addEmitFlag(app, options, "The output format of the compile that fails");
  CLI::Option *check = app.add_flag("--check", arguments.keepsDifference,
                                    "Keep the difference in values that mlird "
                                    "check finds, at the same pass")
                           ->excludes("--match", "--emit");
  for (CLI::Option *flag : addValueFlags(app, arguments))
    flag->needs(check)->group("With --check");
  app.add_option("--transform", arguments.script, transformHelp)
      ->type_name("SCRIPT")
      ->check(isNamed);
  app.add_flag_callback(
      "--allow-unregistered-dialect",
      [&] { options.set_allow_unregistered_dialects(true); }, unregisteredHelp);
  app.add_flag_callback(
      "--werror", [&] { options.set_warnings_as_errors(true); }, werrorHelp);
}

std::variant<Arguments, int> client::parseArguments(int argc, char **argv) {
  using enum Arguments::Command;
  Arguments arguments;
  CLI::App app("Compiles MLIR and models on an mlird server.", "mlird");
  app.formatter(std::make_shared<PlainFormatter>());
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
  addCompileFlags(
      addCommand(Compile, "compile",
                 "Compile models or MLIR files, or run passes on them"),
      arguments);
  addInspectFlags(
      addCommand(Inspect, "inspect",
                 "Describe a model, and what in it cannot be lowered"),
      arguments);
  addRunFlags(
      addCommand(Run, "run", "Compile a model for this machine, and call it"),
      arguments);
  addCheckFlags(addCommand(Check, "check",
                           "Find the pass that changes what a module computes"),
                arguments);
  addReduceFlags(
      addCommand(
          Reduce, "reduce",
          "Shrink a failing input and its pipeline to a small test case"),
      arguments);
  addCommand(Status, "status", "Describe the server and its load")
      .add_flag("--json", arguments.json, "Print a JSON object");
  addCommand(Passes, "passes", "List the passes")
      .add_option("WORD", arguments.word,
                  "List only the passes with WORD in their name or summary, "
                  "and show their options")
      ->type_name("");
  addCommand(Explain, "explain",
             "Print the cause and the fix for an error code")
      .add_option("CODE", arguments.word,
                  "The error code; without one, all codes are listed")
      ->type_name("");
  addCommand(Stop, "stop",
             "Stop the private servers that mlird started for you");
  addCommand(Trust, "trust",
             "Let a checkout's .mlird.toml name the server or the worker")
      .add_option("DIR", arguments.folder,
                  "Use the nearest .mlird.toml in or above DIR; by default, "
                  "the working folder")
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
  if (!arguments.values.targetCpu.empty())
    arguments.options.set_target_cpu(toValidUtf8(arguments.values.targetCpu));
  if (arguments.options.target_cpu() == "native")
    setNativeTarget(arguments.options);
  return arguments;
}
