//===- Compile.cpp - Import, verify, run passes, print --------------------===//

#include "worker/compile/Compile.h"

#include "proto/OutputFormats.h"
#include "proto/Replay.h"
#include "support/DiagnosticCode.h"
#include "support/Stopwatch.h"
#include "support/Text.h"
#include "worker/compile/Constants.h"
#include "worker/compile/Diagnostics.h"
#include "worker/compile/FixedInputs.h"
#include "worker/compile/Input.h"
#include "worker/compile/InvalidIr.h"
#include "worker/compile/Output.h"
#include "worker/compile/PassWatch.h"
#include "worker/compile/Pipeline.h"
#include "worker/compile/ReleasingStream.h"
#include "worker/compile/Replay.h"
#include "worker/compile/Reproducer.h"
#include "worker/compile/Script.h"
#include "worker/compile/Steps.h"
#include "worker/reduce/Shrink.h"

#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace mlird;

namespace {
/// The stages of one compile, and all that they allocate.
class Compilation {
public:
  Compilation(const Toolchain &toolchain, const v1::CompileRequest &settings,
              StringRef input, CompileHost &host);

  LogicalResult run(CompileResult &result);

private:
  /// Fails if the stage did or if it raised an error, and never silently.
  LogicalResult check(LogicalResult stage);

  LogicalResult findExporter();
  LogicalResult addPasses(StringRef passes);
  LogicalResult buildPasses();
  LogicalResult readModule();
  LogicalResult shrinkModule(v1::ShrinkReport &report);
  LogicalResult runPipeline();
  LogicalResult runLowerWith();
  /// Adds the exporter's passes on the first call, which follows the pipeline.
  OpPassManager &getExportPasses();
  LogicalResult runExportPasses();
  LogicalResult writeOutput(raw_ostream &output);

  const Toolchain &toolchain;
  const v1::CompileRequest &settings;
  StringRef input;
  /// The input with its constants, if it is a step of a trace that shares them.
  std::optional<std::string> restored;
  CompileHost &host;
  ReplayReader reproducer;
  /// The request's, completed from the input if that is a reproducer.
  std::string pipeline;
  v1::CompileOptions options;

  // No dialect is loaded ahead: `canonicalize` takes patterns from each loaded
  // one, so the answer would depend on more than the request.
  MLIRContext context;
  DiagnosticReporter reporter;
  /// Null for MLIR's own formats.
  const Exporter *exporter = nullptr;
  PassManager manager;
  // The exporter's passes have a run of their own. A run first loads the
  // dialects of all its passes, which would change what `canonicalize` does.
  PassManager exportPasses;
  bool askedForExportPasses = false;
  FallbackAsmResourceMap resources;
  OwningOpRef<ModuleOp> module;
  /// Set once the passes run, if the request asks for a trace or for times.
  std::optional<StepRunner> steps;
};
} // namespace

Compilation::Compilation(const Toolchain &toolchain,
                         const v1::CompileRequest &settings, StringRef input,
                         CompileHost &host)
    : toolchain(toolchain), settings(settings), input(input), host(host),
      // A model is no reproducer, and searching its weights would take long.
      reproducer(findImporter(input, toolchain.importers) ? "" : input,
                 !settings.pipeline().empty(), toolchain.registry),
      pipeline(settings.pipeline().empty() ? reproducer.get().pipeline()
                                           : settings.pipeline()),
      options(replay::combine(reproducer.get().options(), settings.options())),
      context(toolchain.registry, MLIRContext::Threading::DISABLED),
      reporter(context, host, options.warnings_as_errors()),
      manager(&context, ModuleOp::getOperationName()),
      exportPasses(&context, ModuleOp::getOperationName()) {
  if (options.has_shrink())
    options.set_emit(settings.options().emit());
  for (const v1::File &file : reproducer.get().files())
    host.addFile(file.name(), file.content());
  context.allowUnregisteredDialects(options.allow_unregistered_dialects());
  context.printOpOnDiagnostic(false);
}

static bool runsInSteps(const v1::CompileOptions &options) {
  return options.trace() || options.time_passes();
}

/// The plain path must know the signatures that a pass may take apart.
static std::string notePortsIn(StringRef pipeline) {
  std::string passes;
  for (const std::string &pass : splitPipeline(pipeline))
    passes += (passes.empty() ? "" : ",") + ("plain-note-ports," + pass);
  return "builtin.module(" + passes + ")";
}

LogicalResult Compilation::check(LogicalResult stage) {
  if (failed(stage) && !reporter.hasErrors())
    emitError(UnknownLoc::get(&context), "MLIR failed without a message");
  return failure(reporter.hasErrors());
}

LogicalResult Compilation::findExporter() {
  if (options.elide_constants() &&
      settings.options().emit() != v1::OUTPUT_FORMAT_MLIR)
    return emitError(UnknownLoc::get(&context))
           << "constants can be elided only from MLIR text, and not from "
           << StringRef(describe(settings.options().emit()).name) << " output";
  v1::OutputFormat format = options.emit();
  if (format == v1::OUTPUT_FORMAT_MLIR || format == v1::OUTPUT_FORMAT_BYTECODE)
    return success();
  StringRef name = describe(format).name;
  for (const Exporter &candidate : toolchain.exporters) {
    if (candidate.format == name) {
      exporter = &candidate;
      return success();
    }
  }
  return emitError(UnknownLoc::get(&context))
         << "this toolchain cannot emit " << name;
}

LogicalResult Compilation::addPasses(StringRef passes) {
  if (failed(addFixInputsPass(options, manager)))
    return failure();
  if (!options.transform_script().empty() &&
      !StringRef(pipeline).contains(interpreterPass) &&
      failed(buildPipeline(interpreterPass, toolchain.catalogue, manager)))
    return failure();
  return buildPipeline(passes, toolchain.catalogue, manager);
}

LogicalResult Compilation::buildPasses() {
  reporter.addSource(pipelineSourceName, pipeline);
  if (failed(check(addPasses(pipeline))))
    return failure();
  if (!runsInSteps(options) && !options.plain())
    return success();
  // Only now, so that a mistake is shown in the text that the user wrote.
  manager.clear();
  if (!runsInSteps(options))
    return addPasses(notePortsIn(pipeline));
  return addPasses("builtin.module(" +
                   llvm::join(splitPipeline(pipeline), ",") + ")");
}

LogicalResult Compilation::readModule() {
  host.getCrashPage().stage = CrashPage::Stage::Reading;
  ParserConfig config(&context, /*verifyAfterParse=*/false, &resources);
  ReplayReader::skipRecord(config);
  StringRef name = settings.input_name();
  if (name.empty())
    name = "<input>";
  if (llvm::Error error = restoreConstants(input, host).moveInto(restored))
    return emitError(FileLineColLoc::get(&context, name, 0, 0))
           << ErrorCode::ElidedConstant << toString(std::move(error));
  module = readInput({restored ? *restored : input, name}, config,
                     toolchain.importers, host, reporter);
  if (!module)
    return failure();
  if (!options.transform_script().empty() &&
      failed(loadScript(options.transform_script(), *module, host, reporter)))
    return failure();
  if (exporter && exporter->prepare &&
      failed(exporter->prepare(*module,
                               {.inputName = settings.input_name(),
                                .symbolPrefix = options.symbol_prefix(),
                                .targetTriple = options.target_triple(),
                                .targetCpu = options.target_cpu(),
                                .targetFeatures = options.target_features(),
                                .timeNodes = options.time_nodes(),
                                .plain = options.plain(),
                                .callMemrefs = options.call_memrefs()})))
    return failure();
  return checkPipelineAnchors(pipeline, &context);
}

LogicalResult Compilation::shrinkModule(v1::ShrinkReport &report) {
  for (const std::string &pass : splitPipeline(pipeline)) {
    report.add_passes(pass);
    report.add_nested_passes(nestForModule(pass, &context));
  }
  if (reproducer.get().ByteSizeLong() > 0)
    *report.mutable_replay() = reproducer.get();
  manager.clear();
  return shrink(*module, options.shrink(), report);
}

LogicalResult Compilation::runPipeline() {
  if (reproducer.allowsThreads())
    if (llvm::ThreadPoolInterface *pool = host.getThreadPool())
      context.setThreadPool(*pool);
  manager.enableVerifier(!options.verify_only_at_end());
  watchPasses(manager, host.getCrashPage());
  releaseFilesBetweenPasses(manager, host);
  reporter.follow(manager);
  explainInvalidIr(manager);
  if (runsInSteps(options))
    steps.emplace(
        *module,
        [this](raw_ostream &stream, bool isValid) {
          printModule(*module, options, resources, stream, isValid);
        },
        [this]() -> OpPassManager & { return getExportPasses(); }, options,
        host, reporter);
  if (failed(steps ? steps->runPipeline(manager, reproducer.get())
                   : manager.run(*module)))
    return failure();
  return options.verify_only_at_end() ? verifyAfterPipeline(*module)
                                      : success();
}

LogicalResult Compilation::runLowerWith() {
  StringRef text = options.lower_with();
  reporter.addSource(pipelineSourceName, text);
  PassManager passes(&context, ModuleOp::getOperationName());
  if (failed(buildPipeline(text, toolchain.catalogue, passes)) ||
      failed(checkPipelineAnchors(text, &context)))
    return failure();
  if (options.plain()) {
    passes.clear();
    if (failed(buildPipeline(notePortsIn(text), toolchain.catalogue, passes)))
      return failure();
  }
  watchPasses(passes, host.getCrashPage());
  reporter.follow(passes);
  explainInvalidIr(passes);
  return passes.run(*module);
}

OpPassManager &Compilation::getExportPasses() {
  if (!std::exchange(askedForExportPasses, true) && exporter &&
      exporter->addPasses)
    exporter->addPasses(*module, exportPasses);
  return exportPasses;
}

LogicalResult Compilation::runExportPasses() {
  // Invalid IR here means that the module cannot be exported, and no pass of
  // the user's is to blame, so it gets this code and no `explainInvalidIr`.
  ScopedErrorCode code(&context, exporter->errorCode);
  watchPasses(exportPasses, host.getCrashPage());
  releaseFilesBetweenPasses(exportPasses, host);
  reporter.follow(exportPasses);
  return check(steps ? steps->runLaterPasses(exportPasses)
                     : exportPasses.run(*module));
}

LogicalResult Compilation::writeOutput(raw_ostream &output) {
  host.getCrashPage().stage = CrashPage::Stage::Printing;
  if (exporter)
    return exporter->write(*module, output);
  ReleasingStream stream(output, host);
  return writeMlir(*module, options, resources, stream);
}

LogicalResult Compilation::run(CompileResult &result) {
  host.getCrashPage().stage = {};
  if (failed(findExporter()) || failed(check(reproducer.report(&context))) ||
      failed(check(buildPasses())))
    return failure();

  v1::Timings &timings = result.timings;
  Stopwatch stopwatch;
  if (failed(check(readModule())))
    return failure();
  timings.set_parse_ms(stopwatch.lap());

  if (options.has_shrink() &&
      failed(check(shrinkModule(result.shrink.emplace()))))
    return failure();
  stopwatch.lap();

  if (failed(check(runPipeline())))
    return failure();
  timings.set_passes_ms(stopwatch.lap());

  host.getCrashPage().stage = CrashPage::Stage::Printing;
  // A recorded format is made to see whether that fails, but the client gets
  // the text that it asked for.
  bool isTrial = options.emit() != settings.options().emit();
  if (isTrial)
    printResult(*module, options, resources, host.getOutput());
  double printMs = stopwatch.lap();

  if (exporter && !options.lower_with().empty() &&
      failed(check(runLowerWith())))
    return failure();

  if (!getExportPasses().empty()) {
    if (failed(runExportPasses()))
      return failure();
    timings.set_passes_ms(timings.passes_ms() + stopwatch.lap());
  }

  if (failed(check(writeOutput(isTrial ? llvm::nulls() : host.getOutput()))))
    return failure();
  timings.set_print_ms(printMs + stopwatch.lap());
  return success();
}

static CompileResult runReproducerJob(const Toolchain &toolchain,
                                      const v1::CompileRequest &settings,
                                      StringRef input, CompileHost &host) {
  std::optional<std::string> restored;
  if (llvm::Error error = restoreConstants(input, host).moveInto(restored)) {
    v1::Diagnostic diagnostic;
    diagnostic.set_severity(v1::SEVERITY_ERROR);
    diagnostic.set_message(toValidUtf8(toString(std::move(error))));
    host.report(std::move(diagnostic));
    return {.succeeded = false};
  }
  return {.succeeded = true,
          .reproducer = writeReproducer(toolchain.registry, settings,
                                        restored ? *restored : input, host)};
}

CompileResult mlird::compile(const Toolchain &toolchain,
                             const v1::CompileRequest &settings,
                             StringRef input, CompileHost &host) {
  if (settings.options().has_reproducer())
    return runReproducerJob(toolchain, settings, input, host);
  // The constructor looks for a reproducer's record in the input.
  host.getCrashPage().stage = CrashPage::Stage::Reading;
  auto compilation =
      std::make_shared<Compilation>(toolchain, settings, input, host);
  CompileResult result = {.state = compilation};
  result.succeeded = succeeded(compilation->run(result));
  return result;
}
