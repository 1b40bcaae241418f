//===- InProcess.cpp - Compiling without a job's process ------------------===//

#include "tests/unit/worker/InProcess.h"

#include "worker/compile/Catalogue.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Transform/IR/TransformDialect.h"
#include "mlir/Dialect/Transform/Transforms/Passes.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Transforms/Passes.h"

using namespace mlir;
using namespace mlird;
using namespace mlird::test;

namespace {
struct Misbehave : PassWrapper<Misbehave, OperationPass<func::FuncOp>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(Misbehave)
  Misbehave() = default;
  Misbehave(const Misbehave &other) : PassWrapper(other) {}
  StringRef getArgument() const override { return "misbehave"; }

  void runOnOperation() override {
    if (kind == "warn")
      getOperation().emitWarning("a warning");
    if (kind == "error")
      getOperation().emitError("an error");
    if (kind == "error" || kind == "fail")
      signalPassFailure();
    if (kind == "break")
      getOperation().front().getTerminator()->erase();
  }

  Option<std::string> kind{*this, "kind"};
};
} // namespace

static OwningOpRef<ModuleOp> importInclude(llvm::MemoryBufferRef input,
                                           MLIRContext *context,
                                           FileReader readFile) {
  std::optional<StringRef> text = readFile(input.getBuffer().split(' ').second);
  if (text)
    return parseSourceString<ModuleOp>(*text, context);
  emitError(UnknownLoc::get(context), "no such file");
  return nullptr;
}

/// Folds the module, and writes the symbol prefix and the names of its ops.
static Exporter makeExporter() {
  return {.format = "llvm",
          .write =
              [](ModuleOp module, raw_ostream &output) {
                output << module.getName().value_or("");
                module.walk(
                    [&](Operation *op) { output << ' ' << op->getName(); });
                return success();
              },
          .prepare =
              [](ModuleOp module, const ExportOptions &options) {
                module.setName(options.symbolPrefix);
                return success();
              },
          .addPasses =
              [](ModuleOp, OpPassManager &passes) {
                passes.addPass(createCanonicalizerPass());
              }};
}

static v1::ListPassesResponse registerPasses() {
  registerCanonicalizerPass();
  registerCSEPass();
  registerSymbolDCEPass();
  transform::registerInterpreterPass();
  PassRegistration<Misbehave>();
  return listPasses().value();
}

bool InProcess::run(StringRef text, StringRef pipeline) {
  static const v1::ListPassesResponse catalogue = registerPasses();
  DialectRegistry registry;
  registry.insert<arith::ArithDialect, func::FuncDialect,
                  transform::TransformDialect>();
  Importer importer = {
      .matches = [](StringRef input) { return input.starts_with("include "); },
      .import = importInclude};
  input = text.str();
  settings.set_input_name("in.mlir");
  settings.set_pipeline(pipeline.str());
  result = compile({registry, importer, makeExporter(), catalogue}, settings,
                   input, *this);
  return result.succeeded;
}

std::optional<StringRef> InProcess::findFile(StringRef name) {
  auto file = files.find(name.str());
  if (file == files.end())
    return std::nullopt;
  return file->second;
}

std::optional<StringRef> InProcess::readFile(StringRef name) {
  std::optional<StringRef> content = findFile(name);
  if (!content)
    missingFiles.push_back(name.str());
  return content;
}
