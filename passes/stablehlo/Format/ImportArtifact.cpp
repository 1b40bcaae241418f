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

/// Without the third number, which changes no encoding. Empty if `text` is no
/// version.
static VersionTuple parseRelease(StringRef text) {
  VersionTuple release;
  if (release.tryParse(text))
    return {};
  return VersionTuple(release.getMajor(), release.getMinor().value_or(0));
}

/// Known ops are no proof that a later release is read right, since encodings
/// have changed under the same codes before, as that of bools did.
static LogicalResult checkRelease(StringRef producer, Location file) {
  if (!producer.consume_front(producerPrefix) ||
      parseRelease(producer) <= parseRelease(newestRelease))
    return success();
  return emitError(file)
         << "the artifact is too new: it is for StableHLO " << producer
         << ", and mlird reads up to " << newestRelease
         << "; update mlird, or serialize the program for that version, "
            "as with stablehlo.serialize_portable_artifact_str("
            "exported.mlir_module(), \""
         << newestRelease << "\")";
}

static void reportProblem(const Progress::Problem &problem, Location file) {
  if (problem.isUnknown)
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
  if (failed(checkRelease(container.producer, file)))
    return nullptr;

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
    reportProblem(progress.getProblem(), file);
    return nullptr;
  }
  if (failed(verify(*module)))
    return nullptr;
  restoreChloOps(*module);
  return module;
}
