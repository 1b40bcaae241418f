//===- Passes.cpp - The passes of the plain path, and their order ---------===//

#include "passes/plain/Passes.h"

#include "passes/codegen/Library/Description.h"
#include "passes/codegen/Passes.h"
#include "passes/codegen/ToLLVM/Steps.h"
#include "passes/plain/Builder.h"
#include "passes/plain/Pipeline.h"
#include "passes/plain/Steps.h"
#include "passes/workarounds/Passes.h"
#include "passes/workarounds/StepPass.h"

#include "mlir/Transforms/Passes.h"

using namespace mlir;

namespace mlird::plain {

#define GEN_PASS_DEF_CHECKARITHMETICPASS
#define GEN_PASS_DEF_CONVERTPASS
#define GEN_PASS_DEF_EXPANDOPSPASS
#define GEN_PASS_DEF_FREEMEMORYPASS
#define GEN_PASS_DEF_LOWERBUFFERSPASS
#define GEN_PASS_DEF_LOWERCONTROLFLOWPASS
#define GEN_PASS_DEF_LOWERGLOBALSPASS
#define GEN_PASS_DEF_LOWERSCALARSPASS
#define GEN_PASS_DEF_MAKELIBRARYPASS
#define GEN_PASS_DEF_MARKENTRYPOINTSPASS
#define GEN_PASS_DEF_NOTEPORTSPASS
#include "passes/plain/Passes.h.inc"

namespace {
struct NotePorts : impl::NotePortsPassBase<NotePorts> {
  void runOnOperation() override {
    notePorts(getOperation());
    // It runs before each of the user's passes, and need not be verified.
    markAllAnalysesPreserved();
  }
};
} // namespace

} // namespace mlird::plain

namespace mlird::workarounds {
using namespace plain;
template struct StepPass<plain::impl::MarkEntryPointsPassBase, markEntryPoints>;
template struct StepPass<plain::impl::LowerGlobalsPassBase, lowerGlobals>;
template struct StepPass<plain::impl::ExpandOpsPassBase, expandOps>;
template struct StepPass<plain::impl::FreeMemoryPassBase, freeMemory>;
template struct StepPass<plain::impl::LowerBuffersPassBase, lowerBuffers>;
template struct StepPass<plain::impl::LowerScalarsPassBase, lowerScalars>;
template struct StepPass<plain::impl::LowerControlFlowPassBase,
                         lowerControlFlow>;
template struct StepPass<plain::impl::ConvertPassBase, convertToLLVM>;
template struct StepPass<plain::impl::CheckArithmeticPassBase, checkArithmetic>;
template struct StepPass<plain::impl::MakeLibraryPassBase, makeLibrary>;
} // namespace mlird::workarounds

namespace mlird::plain {

/// No pass here may fold. Most of upstream's do, also those that only convert.
void addSteps(OpPassManager &passes) {
  passes.addPass(workarounds::createCheckDimOpsPass());
  passes.addPass(createMarkEntryPointsPass());
  // So that a function which nothing calls causes no error.
  passes.addPass(createSymbolDCEPass());
  passes.addPass(createLowerGlobalsPass());
  // After the globals, whose first values have become constants.
  passes.addPass(codegen::createPrepareConstantsPass());
  passes.addPass(workarounds::createDefuseScalarFoldersPass());
  passes.addPass(codegen::createNormalizeControlFlowPass());
  passes.addPass(createExpandOpsPass());
  passes.addPass(codegen::createGuardAllocationsPass());
  // After the last step that makes tensors, and while they are still values.
  passes.addPass(createFreeMemoryPass());
  passes.addPass(createLowerBuffersPass());
  passes.addPass(createLowerScalarsPass());
  passes.addPass(createLowerControlFlowPass());
  passes.addPass(createConvertPass());
  // Before the runtime is added, which is not to be checked.
  passes.addPass(createCheckArithmeticPass());
  passes.addPass(createMakeLibraryPass());
  passes.addPass(codegen::createFlattenConstantsPass());
}

bool addStepsForLibrary(ModuleOp module, OpPassManager &passes) {
  if (codegen::getDescriptionText(module).empty() ||
      codegen::findUnloweredOp(module))
    return false;
  if (!module.lookupSymbol(unsetByteName))
    passes.addPass(createMakeLibraryPass());
  return true;
}

} // namespace mlird::plain
