//===- ImportArtifact.cpp - Reading a portable artifact -------------------===//

#include "passes/stablehlo/Format/Files.h"

#include "passes/stablehlo/Format/Composites.h"
#include "passes/stablehlo/Format/Operators.h"
#include "passes/stablehlo/Format/Regions.h"
#include "passes/stablehlo/IR/Dialect.h"
#include "passes/stablehlo/IR/Sdy.h"

#include "mlir/Bytecode/BytecodeReader.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/Verifier.h"
#include "llvm/Support/VersionTuple.h"

using namespace mlir;
using namespace mlird::stablehlo::bytecode;
using llvm::VersionTuple;

static constexpr StringLiteral producerPrefix = "StableHLO_v";

bool mlird::stablehlo::looksLikeArtifact(StringRef bytes) {
  if (!isBytecode({bytes, ""}))
    return false;
  if (bytes.substr(5).starts_with(producerPrefix))
    return true;
  // The first releases did not name themselves.
  Progress progress(bytes.size());
  return llvm::any_of(Container(bytes, progress).opNames,
                      [](const OpName &op) { return op.dialect == "vhlo"; });
}

/// Empty if `text` is no version.
static VersionTuple parseRelease(StringRef text) {
  VersionTuple release;
  return release.tryParse(text) ? VersionTuple() : release;
}

static void reportProblem(const Progress::Problem &problem,
                          const VersionTuple &release, Location file) {
  if (release > parseRelease(newestRelease))
    emitError(file) << "the artifact is too new: it is for StableHLO "
                    << release.getAsString() << ", and mlird reads up to "
                    << newestRelease << " (" << problem.text
                    << (problem.isUnknown ? " is unknown" : "")
                    << "); update mlird, or serialize the program for version "
                    << newestRelease
                    << ", as with stablehlo.serialize_portable_artifact_str("
                       "exported.mlir_module(), \""
                    << newestRelease << "\")";
  else if (problem.isUnknown)
    emitError(file) << "the StableHLO artifact has " << problem.text
                    << ", which mlird cannot read; if it is not damaged, send "
                       "its text, as from Exported.mlir_module()";
  else
    emitError(file) << "the StableHLO artifact is truncated or damaged ("
                    << problem.text << "); copy or export it again";
}

OwningOpRef<ModuleOp>
mlird::stablehlo::importArtifact(llvm::MemoryBufferRef artifact,
                                 MLIRContext *context) {
  Location file = FileLineColLoc::get(context, artifact.getBufferIdentifier(),
                                      /*line=*/0, /*column=*/0);
  context->loadDialect<func::FuncDialect, sdy::SdyDialect, StablehloDialect>();
  Progress progress(artifact.getBufferSize());
  Container container(artifact.getBuffer(), progress);
  StringRef producer = container.producer;
  VersionTuple release =
      parseRelease(producer.consume_front(producerPrefix) ? producer : "");
  VersionTuple newest = parseRelease(newestRelease);
  if (release.getMajor() > newest.getMajor())
    progress.meetUnknown("its major version");

  OwningOpRef<ModuleOp> module;
  {
    // The parsers and verifiers of attributes know nothing of this file.
    ScopedDiagnosticHandler quiet(context, [&](Diagnostic &diagnostic) {
      progress.require(false, diagnostic.str());
    });
    Entries entries(container, progress, context);
    module = readModule(entries, file);
  }
  if (!module) {
    reportProblem(progress.getProblem(), release, file);
    return nullptr;
  }
  // What a release has defined never changes, so a later one's file that uses
  // nothing new means the same.
  if (release > newest)
    emitWarning(file) << "the artifact is for StableHLO "
                      << release.getAsString()
                      << ", which is too new for mlird to know; it is read as "
                      << newestRelease << ", since it uses nothing newer";
  if (failed(verify(*module)))
    return nullptr;
  restoreChloOps(*module);
  return module;
}
