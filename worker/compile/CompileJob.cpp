//===- CompileJob.cpp - Import, verify, run passes, print -----------------===//

#include "worker/compile/CompileJob.h"

#include "worker/compile/Diagnostics.h"
#include "worker/compile/Input.h"
#include "worker/compile/InvalidIr.h"
#include "worker/compile/PassWatch.h"
#include "worker/compile/Pipeline.h"
#include "worker/compile/Replay.h"
#include "worker/compile/Script.h"
#include "worker/compile/Steps.h"
#include "worker/process/Job.h"
#include "worker/reduce/Shrink.h"

#include "mlir/Bytecode/BytecodeWriter.h"
#include "proto/OutputFormats.h"
#include "proto/Replay.h"
#include "support/DiagnosticCode.h"
#include "support/Stopwatch.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace mlird;

/// Gives null for MLIR's own formats.
static FailureOr<const Exporter *> findExporter(v1::OutputFormat format,
                                                ArrayRef<Exporter> exporters,
                                                MLIRContext *context) {
  if (format == v1::OUTPUT_FORMAT_MLIR || format == v1::OUTPUT_FORMAT_BYTECODE)
    return nullptr;
  StringRef name = describe(format).name;
  for (const Exporter &exporter : exporters)
    if (exporter.format == name)
      return &exporter;
  return emitError(UnknownLoc::get(context))
         << "this toolchain cannot emit " << name;
}

static void printModule(ModuleOp module, const v1::CompileOptions &options,
                        FallbackAsmResourceMap &resources, raw_ostream &output,
                        bool isValid = true) {
  OpPrintingFlags flags;
  flags.assumeVerified()
      .enableDebugInfo(options.print_locations())
      .printGenericOpForm(options.print_generic() || !isValid);
  AsmState state(module, flags, /*locationMap=*/nullptr, &resources);
  module->print(output, state);
  output << '\n'; // As mlir-opt does.
}

static LogicalResult writeMlir(ModuleOp module,
                               const v1::CompileOptions &options,
                               FallbackAsmResourceMap &resources,
                               raw_ostream &output) {
  if (options.emit() == v1::OUTPUT_FORMAT_BYTECODE)
    return writeBytecodeToFile(module, output, BytecodeWriterConfig(resources));
  printModule(module, options, resources, output);
  return success();
}

/// Hands the passes what the request has for them beside the input.
static LogicalResult prepareModule(ModuleOp module, const Exporter *exporter,
                                   const v1::CompileOptions &options, Job &job,
                                   DiagnosticReporter &reporter) {
  if (!options.transform_script().empty() &&
      failed(loadScript(options.transform_script(), module, job, reporter)))
    return failure();
  if (!exporter || !exporter->prepare)
    return success();
  return exporter->prepare(module,
                           {.inputName = job.getSettings().input_name(),
                            .symbolPrefix = options.symbol_prefix(),
                            .targetTriple = options.target_triple(),
                            .targetCpu = options.target_cpu(),
                            .targetFeatures = options.target_features()});
}

static void describePipeline(StringRef pipeline, MLIRContext *context,
                             v1::ShrinkReport &report) {
  for (const std::string &pass : splitPipeline(pipeline)) {
    report.add_passes(pass);
    report.add_nested_passes(nestForModule(pass, context));
  }
}

void mlird::runCompileJob(Job &job, const Toolchain &toolchain) {
  const v1::CompileRequest &settings = job.getSettings();
  v1::Timings &timings = *job.getSummary().mutable_timings();
  Stopwatch stopwatch;

  job.getCrashPage().stage = CrashPage::Stage::Reading;
  ReplayReader reproducer(job.getInput(), !settings.pipeline().empty(),
                          toolchain.registry);
  const v1::Replay &recorded = reproducer.get();
  const std::string &pipeline =
      settings.pipeline().empty() ? recorded.pipeline() : settings.pipeline();
  v1::CompileOptions options =
      replay::combine(recorded.options(), settings.options());
  if (options.has_shrink())
    options.set_emit(settings.options().emit());
  for (const v1::File &file : recorded.files())
    job.getFiles().add(file.name(), file.content());
  job.getCrashPage().stage = {};

  // No dialect is loaded ahead: `canonicalize` takes patterns from each loaded
  // one, so the answer would depend on more than the request.
  MLIRContext context(toolchain.registry, MLIRContext::Threading::DISABLED);
  context.allowUnregisteredDialects(options.allow_unregistered_dialects());
  context.printOpOnDiagnostic(false);
  DiagnosticReporter reporter(context, job, options.warnings_as_errors());
  auto endStep = [&](bool worked) {
    if (worked && !reporter.hasErrors())
      return stopwatch.lap();
    if (!reporter.hasErrors())
      emitError(UnknownLoc::get(&context), "MLIR failed without a message");
    job.finish(EXIT_FAILURE);
  };

  FailureOr<const Exporter *> exporter =
      findExporter(options.emit(), toolchain.exporters, &context);
  endStep(succeeded(exporter) && succeeded(reproducer.report(&context)));

  auto manager = PassManager::on<ModuleOp>(&context);
  reporter.addSource(pipelineSourceName, pipeline);
  auto build = [&](StringRef passes) {
    constexpr StringLiteral interpreter = "transform-interpreter";
    if (!options.transform_script().empty() &&
        !StringRef(pipeline).contains(interpreter))
      endStep(
          succeeded(buildPipeline(interpreter, toolchain.catalogue, manager)));
    endStep(succeeded(buildPipeline(passes, toolchain.catalogue, manager)));
  };
  build(pipeline);
  bool inSteps = options.trace() || options.time_passes();
  if (inSteps) {
    // Only now, so that a mistake is shown in the text that the user wrote.
    manager.clear();
    build("builtin.module(" + llvm::join(splitPipeline(pipeline), ",") + ")");
  }

  job.getCrashPage().stage = CrashPage::Stage::Reading;
  FallbackAsmResourceMap resources;
  ParserConfig config(&context, /*verifyAfterParse=*/false, &resources);
  ReplayReader::skipRecord(config);
  OwningOpRef<ModuleOp> module =
      readInput(job, config, toolchain.importers, reporter);
  timings.set_parse_ms(endStep(
      module &&
      succeeded(prepareModule(*module, *exporter, options, job, reporter)) &&
      succeeded(checkPipelineAnchors(pipeline, &context))));

  if (options.has_shrink()) {
    v1::ShrinkReport &report = *job.getSummary().mutable_shrink();
    describePipeline(pipeline, &context, report);
    if (recorded.ByteSizeLong() > 0)
      *report.mutable_replay() = recorded;
    manager.clear();
    endStep(succeeded(shrink(*module, options.shrink(), report)));
  }

  if (job.getThreadCount() > 1 && reproducer.allowsThreads())
    context.setThreadPool(job.getThreadPool());
  manager.enableVerifier(!options.verify_only_at_end());
  watchPasses(manager, job);
  reporter.follow(manager);
  explainInvalidIr(manager);
  auto print = [&](raw_ostream &stream, bool isValid) {
    printModule(*module, options, resources, stream, isValid);
  };
  // The exporter's passes have a run of their own. A run first loads the
  // dialects of all its passes, which would change what `canonicalize` does.
  auto exportPasses = PassManager::on<ModuleOp>(&context);
  bool isListed = false;
  auto getExportPasses = [&]() -> OpPassManager & {
    if (!std::exchange(isListed, true) && *exporter && (*exporter)->addPasses)
      (*exporter)->addPasses(*module, exportPasses);
    return exportPasses;
  };
  StepRunner steps(*module, print, getExportPasses, options, job, reporter);
  LogicalResult ran =
      inSteps ? steps.runPipeline(manager, recorded) : manager.run(*module);
  timings.set_passes_ms(
      endStep(succeeded(ran) && (!options.verify_only_at_end() ||
                                 succeeded(verifyAfterPipeline(*module)))));

  job.getCrashPage().stage = CrashPage::Stage::Printing;
  // A recorded format is made to see whether that fails, but the client gets
  // the text that it asked for.
  bool isTrial = options.emit() != settings.options().emit();
  if (isTrial)
    print(job.getOutput(), /*isValid=*/true);
  double printMs = stopwatch.lap();

  if (!getExportPasses().empty()) {
    // Invalid IR here means that the module cannot be exported, and no pass of
    // the user's is to blame, so it gets this code and no `explainInvalidIr`.
    ScopedErrorCode code(&context, (*exporter)->errorCode);
    watchPasses(exportPasses, job);
    reporter.follow(exportPasses);
    ran = inSteps ? steps.runLaterPasses(exportPasses)
                  : exportPasses.run(*module);
    timings.set_passes_ms(timings.passes_ms() + endStep(succeeded(ran)));
    job.getCrashPage().stage = CrashPage::Stage::Printing;
  }

  raw_ostream &output = isTrial ? llvm::nulls() : job.getOutput();
  printMs += endStep(
      succeeded(*exporter ? (*exporter)->write(*module, output)
                          : writeMlir(*module, options, resources, output)));
  timings.set_print_ms(printMs);
  job.finish(EXIT_SUCCESS);
}
