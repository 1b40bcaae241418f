//===- CompileJob.cpp - Import, verify, run passes, print -----------------===//

#include "worker/compile/CompileJob.h"

#include "worker/compile/Diagnostics.h"
#include "worker/compile/Input.h"
#include "worker/compile/PassWatch.h"
#include "worker/compile/Pipeline.h"
#include "worker/compile/Script.h"
#include "worker/compile/Shrink.h"
#include "worker/compile/Steps.h"
#include "worker/process/Job.h"

#include "mlir/Bytecode/BytecodeWriter.h"
#include "proto/OutputFormats.h"
#include "proto/Stopwatch.h"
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
                        FallbackAsmResourceMap &resources,
                        raw_ostream &output) {
  OpPrintingFlags flags;
  flags.assumeVerified()
      .enableDebugInfo(options.print_locations())
      .printGenericOpForm(options.print_generic());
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
                                   Job &job, DiagnosticReporter &reporter) {
  const v1::CompileOptions &options = job.getSettings().options();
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

void mlird::runCompileJob(Job &job, const Toolchain &toolchain) {
  const v1::CompileRequest &settings = job.getSettings();
  v1::Timings &timings = *job.getSummary().mutable_timings();
  Stopwatch stopwatch;

  // No dialect is loaded ahead: `canonicalize` takes patterns from each loaded
  // one, so the answer would depend on more than the request.
  MLIRContext context(toolchain.registry, MLIRContext::Threading::DISABLED);
  context.allowUnregisteredDialects(
      settings.options().allow_unregistered_dialects());
  context.printOpOnDiagnostic(false);
  DiagnosticReporter reporter(context, job);
  auto endStep = [&](bool worked) {
    if (worked && !reporter.hasErrors())
      return stopwatch.lap();
    if (!reporter.hasErrors())
      emitError(UnknownLoc::get(&context), "MLIR failed without a message");
    job.finish(EXIT_FAILURE);
  };

  FailureOr<const Exporter *> exporter =
      findExporter(settings.options().emit(), toolchain.exporters, &context);
  endStep(succeeded(exporter));

  auto manager = PassManager::on<ModuleOp>(&context);
  reporter.addSource(pipelineSourceName, settings.pipeline());
  auto build = [&](StringRef pipeline) {
    constexpr StringLiteral interpreter = "transform-interpreter";
    if (!settings.options().transform_script().empty() &&
        !StringRef(settings.pipeline()).contains(interpreter))
      endStep(
          succeeded(buildPipeline(interpreter, toolchain.catalogue, manager)));
    endStep(succeeded(buildPipeline(pipeline, toolchain.catalogue, manager)));
  };
  build(settings.pipeline());
  bool inSteps = settings.options().trace() || settings.options().time_passes();
  if (inSteps) {
    // Only now, so that a mistake is shown in the text that the user wrote.
    manager.clear();
    build("builtin.module(" +
          llvm::join(splitPipeline(settings.pipeline()), ",") + ")");
  }

  job.getCrashPage().stage = CrashPage::Stage::Reading;
  FallbackAsmResourceMap resources;
  ParserConfig config(&context, /*verifyAfterParse=*/false, &resources);
  OwningOpRef<ModuleOp> module =
      readInput(job, config, toolchain.importers, reporter);
  timings.set_parse_ms(endStep(
      module && succeeded(prepareModule(*module, *exporter, job, reporter)) &&
      succeeded(checkPipelineAnchors(settings.pipeline(), &context))));

  if (settings.options().has_shrink()) {
    v1::ShrinkReport &report = *job.getSummary().mutable_shrink();
    for (const std::string &pass : splitPipeline(settings.pipeline()))
      report.add_passes(pass);
    manager.clear();
    endStep(succeeded(shrink(*module, settings.options().shrink(), report)));
  }

  if (job.getThreadCount() > 1)
    context.setThreadPool(job.getThreadPool());
  watchPasses(manager, job);
  reporter.follow(manager);
  auto print = [&](raw_ostream &stream) {
    printModule(*module, settings.options(), resources, stream);
  };
  timings.set_passes_ms(endStep(
      succeeded(inSteps ? runInSteps(manager, *module, print, job, reporter)
                        : manager.run(*module))));

  job.getCrashPage().stage = CrashPage::Stage::Printing;
  timings.set_print_ms(
      endStep(succeeded(*exporter ? (*exporter)->write(*module, job.getOutput())
                                  : writeMlir(*module, settings.options(),
                                              resources, job.getOutput()))));
  job.finish(EXIT_SUCCESS);
}
