//===- Pipeline.cpp - Builds the passes of lower-to-llvm ------------------===//

#include "passes/codegen/Pipeline.h"

#include "mlir/Pass/PassRegistry.h"

using namespace mlir;

namespace mlird::codegen {
namespace {

struct StepPass : PassWrapper<StepPass, OperationPass<ModuleOp>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(StepPass)

  StepPass(StringRef name, Step step) : name(name), step(std::move(step)) {}

  StringRef getName() const override { return name; }
  StringRef getArgument() const override { return name; }

  void runOnOperation() override {
    if (failed(step(getOperation())))
      signalPassFailure();
  }

  StringRef name;
  Step step;
};

} // namespace

void addPasses(OpPassManager &passes, StringRef text) {
  std::string error;
  llvm::raw_string_ostream stream(error);
  if (failed(parsePassPipeline(text, passes, stream)))
    addStep(passes, "missing-pass", [error](ModuleOp module) -> LogicalResult {
      return emitError(module.getLoc())
             << "this toolchain cannot make native code: " << error;
    });
}

void addStep(OpPassManager &passes, StringRef name, Step step) {
  passes.addPass(std::make_unique<StepPass>(name, std::move(step)));
}

} // namespace mlird::codegen
