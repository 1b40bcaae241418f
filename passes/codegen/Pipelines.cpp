//===- Pipelines.cpp - The stages of lower-to-llvm ------------------------===//

#include "passes/codegen/Pipelines.h"

#include "passes/workarounds/Passes.h"

#include "mlir/Conversion/AffineToStandard/AffineToStandard.h"
#include "mlir/Conversion/BufferizationToMemRef/BufferizationToMemRef.h"
#include "mlir/Conversion/ComplexToStandard/ComplexToStandard.h"
#include "mlir/Conversion/ControlFlowToSCF/ControlFlowToSCF.h"
#include "mlir/Conversion/ConvertToLLVM/ToLLVMPass.h"
#include "mlir/Conversion/FuncToLLVM/ConvertFuncToLLVMPass.h"
#include "mlir/Conversion/MathToFuncs/MathToFuncs.h"
#include "mlir/Conversion/MathToLLVM/MathToLLVM.h"
#include "mlir/Conversion/MathToLibm/MathToLibm.h"
#include "mlir/Conversion/MemRefToLLVM/MemRefToLLVM.h"
#include "mlir/Conversion/ReconcileUnrealizedCasts/ReconcileUnrealizedCasts.h"
#include "mlir/Conversion/SCFToControlFlow/SCFToControlFlow.h"
#include "mlir/Conversion/VectorToLLVM/ConvertVectorToLLVMPass.h"
#include "mlir/Conversion/VectorToSCF/VectorToSCF.h"
#include "mlir/Dialect/Affine/Transforms/Passes.h"
#include "mlir/Dialect/Bufferization/Transforms/Passes.h"
#include "mlir/Dialect/Linalg/Passes.h"
#include "mlir/Dialect/Math/Transforms/Passes.h"
#include "mlir/Dialect/Vector/Transforms/Passes.h"
#include "mlir/Pass/PassRegistry.h"
#include "mlir/Transforms/Passes.h"

using namespace mlir;

namespace mlird::codegen {
namespace {

struct GraphOptions : PassPipelineOptions<GraphOptions> {
  Option<bool> fuse{
      *this, "fuse", llvm::cl::init(true),
      llvm::cl::desc("Fuse elementwise ops into the ops that use them")};
};

struct KernelsOptions : PassPipelineOptions<KernelsOptions> {
  Option<bool> reassociate{
      *this, "reassociate", llvm::cl::init(true),
      llvm::cl::desc("Allow floating-point sums to be added in any order")};
  Option<bool> remarks{
      *this, "remarks", llvm::cl::init(false),
      llvm::cl::desc(
          "Emit a remark for each op that is not vectorized, saying why")};
};

} // namespace

/// An inliner that does not canonicalize. Upstream's overload for that leaves
/// the option as it was, so a reproducer would name another pass.
static std::unique_ptr<Pass> createPlainInlinerPass() {
  std::unique_ptr<Pass> inliner = createInlinerPass();
  if (failed(inliner->initializeOptions(
          "default-pipeline=", [](const Twine &) { return failure(); })))
    llvm::reportFatalInternalError(
        "the inliner has no option default-pipeline");
  return inliner;
}

void addPrepareStage(OpPassManager &passes) {
  // What these two refuse would crash the passes after them.
  passes.addPass(workarounds::createRefuseUnknownDialectsPass());
  passes.addPass(workarounds::createCheckDimOpsPass());
  // Before any step adds a function of its own.
  passes.addPass(createMarkEntryPointsPass());
  passes.addPass(createDeclareGlobalAccessPass());
  // After the globals, some of which have become constants.
  passes.addPass(createPrepareConstantsPass());
  // Before inlining, since only a function of one block fits into a loop.
  passes.addPass(createLiftControlFlowToSCFPass());
  passes.addPass(createPlainInlinerPass());
  passes.addPass(createSymbolDCEPass());
  // After the unused functions are gone, so that they cause no errors.
  passes.addPass(workarounds::createRefuseMiscompiledOpsPass());
  passes.addPass(workarounds::createRepairControlFlowPass());
  passes.addPass(createDecomposeTensorOpsPass());
  // Before the first dialect conversion or greedy rewrite, since both fold.
  passes.addPass(workarounds::createDefuseScalarFoldersPass());
  // Before the next, which would make a loop of a select of whole tensors.
  passes.addPass(createNormalizeControlFlowPass());
  passes.addPass(createConvertElementwiseToLinalgPass());
  // Only now are these ops on scalars, whatever the shapes of the tensors.
  passes.addPass(workarounds::createExpandScalarOpsPass());
}

void addGraphStage(OpPassManager &passes, bool fuse) {
  passes.addPass(workarounds::createCanonicalizePass());
  // Before fusion, which would hide that two ops are equal.
  passes.addPass(createMergeEqualOpsPass());
  // Before constants are evaluated, which would store weights as i32.
  passes.addPass(createNarrowProductsPass());
  passes.addPass(createChooseLayoutsPass());
  // After the layouts, which take in the transposes of weights without a copy.
  passes.addPass(createEvaluateConstantsPass());
  passes.addPass(createWidenFactorsPass());
  passes.addPass(createUnwrapScalarsPass());
  if (fuse)
    passes.addPass(createFuseElementwisePass());
  passes.addPass(createPackWeightsPass());
  if (fuse)
    passes.addPass(createJoinElementwisePass());
  if (fuse)
    passes.addPass(createTileRowsPass());
  // Last, since it ties ops to slices.
  passes.addPass(createPlaceResultsPass());
}

void addDeallocationPasses(OpPassManager &passes, bool hasUnfreedMemrefs) {
  if (hasUnfreedMemrefs) {
    // The simplification crashes if it finds anything else to erase.
    passes.addPass(workarounds::createCanonicalizePass());
    passes.addPass(bufferization::createBufferDeallocationSimplificationPass());
  }
  passes.addPass(bufferization::createLowerDeallocationsPass());
  if (hasUnfreedMemrefs) {
    // A free can move only once its constant condition is folded away.
    passes.addPass(workarounds::createCanonicalizePass());
    passes.addPass(workarounds::createFreeBuffersEarlyPass());
  }
}

void addMemoryStage(OpPassManager &passes) {
  passes.addPass(createBufferizePass());
  passes.addPass(createLowerDeallocationsPass());
  // After deallocation, which must not see the buffers that globals keep.
  passes.addPass(createDefineGlobalAccessPass());
  // After the accessors have bodies, or they would be taken for C functions.
  passes.addPass(createWrapEntryPointsPass());
  // Turns the clones of the steps above into copies, which the next expands.
  passes.addPass(createConvertBufferizationToMemRefPass());
  passes.addPass(createExpandStridedCopiesPass());
}

void addKernelsStage(OpPassManager &passes,
                     const VectorizeReductionsPassOptions &options) {
  passes.addPass(createGroupKernelsPass());
  // While a kernel is one op, and has the location of its own node.
  passes.addPass(createTimeNodesPass());
  // Early, so that ops that are alike are vectorized once.
  passes.addPass(createOutlineKernelsPass());
  passes.addPass(createCloneForCpusPass());
  // It frees what it allocates, so it comes after deallocation.
  passes.addPass(createVectorizeReductionsPass(options));
  passes.addPass(createLowerGathersPass());
  passes.addPass(createConvertLinalgToLoopsPass());
  // After the kernels, which count a function as one op.
  if (options.reassociate)
    passes.addPass(createExpandMathPass());
  passes.addPass(createShareLoopsPass());
  passes.addNestedPass<func::FuncOp>(vector::createLowerVectorMaskPass());
  passes.addNestedPass<func::FuncOp>(
      vector::createLowerVectorMultiReductionPass());
  passes.addPass(createConvertVectorToSCFPass(
      VectorTransferToSCFOptions().enableFullUnroll()));
}

/// Nothing canonicalizes here, since that would drop the roundings between ops
/// on narrow floats.
void addToLLVMStage(OpPassManager &passes) {
  passes.addPass(workarounds::createLowerViewsPass());
  passes.addNestedPass<func::FuncOp>(affine::createAffineExpandIndexOpsPass());
  passes.addPass(createLowerAffinePass());
  passes.addPass(createConvertComplexToStandardPass());
  passes.addPass(math::createMathExtendToSupportedTypes());
  // After the extension, whose casts it lowers too.
  passes.addPass(createLowerTinyFloatsPass());
  // Each of these takes the math ops that those before it have left.
  passes.addPass(createLowerSpecialMathPass());
  passes.addPass(workarounds::createLowerExpm1Pass());
  passes.addPass(createConvertMathToFuncs());
  passes.addPass(createConvertMathToLLVMPass({.approximateLog1p = false}));
  passes.addPass(createConvertMathToLibmPass());
  passes.addPass(workarounds::createFreeInDefaultSpacePass());
  passes.addPass(workarounds::createLowerAllocaScopesPass());
  passes.addPass(createGuardAllocationsPass());
  // After the last step that allocates, and before the next hides lifetimes.
  passes.addPass(createPlanScratchPass());
  // As late as loops are still single ops, so that it sees their full size.
  passes.addPass(createSplitLongFunctionsPass());
  // For the frames of the functions that were split.
  passes.addPass(createPlanScratchPass());
  // In this order, the first has no blocks to compare with each other.
  passes.addPass(
      createConvertVectorToLLVMPass({.force32BitVectorIndices = false}));
  passes.addPass(createSCFToControlFlowPass());
  // It splits blocks, which the regions of scf do not allow.
  passes.addPass(createLowerAssertionsPass());
  // convert-to-llvm would do these too, but searches the module for each call.
  passes.addPass(
      createFinalizeMemRefToLLVMConversionPass({.useGenericFunctions = true}));
  passes.addPass(createConvertFuncToLLVMPass());
  passes.addPass(createConvertToLLVMPass());
  passes.addPass(createReconcileUnrealizedCastsPass());
  passes.addPass(createFlattenConstantsPass());
  passes.addPass(createExportEntryPointsPass());
  // Once the functions that C calls are known.
  passes.addPass(createAddInstancesPass());
}

void registerPipelines() {
  PassPipelineRegistration<>(
      "codegen-prepare",
      "Leave linalg on tensors in structured control flow, with calls inlined",
      addPrepareStage);
  PassPipelineRegistration<GraphOptions>(
      "codegen-graph", "Simplify and fuse the ops on tensors",
      [](OpPassManager &passes, const GraphOptions &options) {
        addGraphStage(passes, options.fuse);
      });
  PassPipelineRegistration<>(
      "codegen-memory",
      "Replace tensors with buffers, and wrap the entry points for C",
      addMemoryStage);
  PassPipelineRegistration<KernelsOptions>(
      "codegen-kernels", "Turn linalg ops into loops on scalars and vectors",
      [](OpPassManager &passes, const KernelsOptions &options) {
        addKernelsStage(passes, {.reassociate = options.reassociate,
                                 .remarks = options.remarks});
      });
  PassPipelineRegistration<>("codegen-to-llvm",
                             "Convert loops on buffers to the LLVM dialect",
                             addToLLVMStage);
}

} // namespace mlird::codegen
