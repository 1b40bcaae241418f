//===- LowerToLLVM.cpp - Lowers any input to the LLVM dialect -------------===//

#include "passes/LowerToLLVM.h"

#include "passes/Passes.h"
#include "passes/codegen/Pipelines.h"
#include "passes/codegen/Target/Checking.h"
#include "passes/codegen/Target/Settings.h"
#include "passes/codegen/ToLLVM/Steps.h"
#include "passes/plain/Pipeline.h"
#include "support/DiagnosticCode.h"

#include "mlir/Pass/PassRegistry.h"

using namespace mlir;

namespace mlird {

#define GEN_PASS_DEF_LOWERTOLLVMPASS
#include "passes/Passes.h.inc"

static void addInputStage(OpPassManager &passes) {
  // First, so that an unknown target is reported before any work is done.
  passes.addPass(codegen::createSetTargetPass());
  passes.addPass(codegen::createClassifyMemrefsPass());
  passes.addPass(createLowerToLinalgPass());
}

static void addStages(OpPassManager &passes,
                      const LowerToLLVMPassOptions &options) {
  addInputStage(passes);
  codegen::addPrepareStage(passes);
  codegen::addGraphStage(passes, options.fuse);
  codegen::addMemoryStage(passes);
  codegen::addKernelsStage(
      passes, {.reassociate = options.reassociate, .remarks = options.remarks});
  codegen::addToLLVMStage(passes);
}

static void addPlainPath(OpPassManager &passes) {
  passes.addPass(codegen::createSetTargetPass());
  passes.addPass(createLowerToLinalgPass());
  plain::addSteps(passes);
}

namespace {

/// A pass and not a pipeline, since it leaves a lowered module as it is.
struct LowerToLLVM : impl::LowerToLLVMPassBase<LowerToLLVM> {
  using Base::Base;

  void getDependentDialects(DialectRegistry &registry) const override {
    OpPassManager passes(ModuleOp::getOperationName());
    addStages(passes, {});
    passes.getDependentDialects(registry);
  }

  void runOnOperation() override {
    if (failed(lower(getOperation())))
      signalPassFailure();
  }

  LogicalResult lower(ModuleOp module) {
    ScopedErrorCode code(&getContext(), ErrorCode::CannotMakeNative);
    if (failed(codegen::setTarget(module, targetTriple, targetCpu)))
      return failure();
    if (!codegen::findUnloweredOp(module))
      return success();
    OpPassManager passes(ModuleOp::getOperationName());
    addStages(passes,
              {.reassociate = reassociate, .fuse = fuse, .remarks = remarks});
    return runPipeline(passes, module);
  }
};

} // namespace

void addStepsToLLVM(ModuleOp module, OpPassManager &passes) {
  if (!module->hasAttr(codegen::plainAttribute)) {
    if (codegen::findUnloweredOp(module))
      addStages(passes, {});
  } else if (!plain::addStepsForLibrary(module, passes)) {
    addPlainPath(passes);
  }
}

void registerPipelines() {
  PassPipelineRegistration<>(
      "plain-to-llvm",
      "Lower any input to the LLVM dialect with checks and no optimization",
      addPlainPath);
  PassPipelineRegistration<>(
      "codegen-input",
      "Note the target, and lower any front end to upstream dialects",
      addInputStage);
}

} // namespace mlird
