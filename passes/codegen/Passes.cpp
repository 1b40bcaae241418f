//===- Passes.cpp - The steps of lower-to-llvm ----------------------------===//

#include "passes/codegen/Passes.h"

#include "passes/codegen/Graph/Steps.h"
#include "passes/codegen/Kernels/Steps.h"
#include "passes/codegen/Library/Steps.h"
#include "passes/codegen/Memory/Memrefs.h"
#include "passes/codegen/Memory/Steps.h"
#include "passes/codegen/Pipelines.h"
#include "passes/codegen/Target/Settings.h"
#include "passes/codegen/ToLLVM/Steps.h"
#include "passes/workarounds/StepPass.h"

using namespace mlir;

namespace mlird::codegen {

#define GEN_PASS_DEF_ADDINSTANCESPASS
#define GEN_PASS_DEF_BUFFERIZEPASS
#define GEN_PASS_DEF_CHOOSELAYOUTSPASS
#define GEN_PASS_DEF_CLASSIFYMEMREFSPASS
#define GEN_PASS_DEF_CLONEFORCPUSPASS
#define GEN_PASS_DEF_DECLAREGLOBALACCESSPASS
#define GEN_PASS_DEF_DECOMPOSETENSOROPSPASS
#define GEN_PASS_DEF_DEFINEGLOBALACCESSPASS
#define GEN_PASS_DEF_EVALUATECONSTANTSPASS
#define GEN_PASS_DEF_EXPANDMATHPASS
#define GEN_PASS_DEF_EXPANDSTRIDEDCOPIESPASS
#define GEN_PASS_DEF_EXPORTENTRYPOINTSPASS
#define GEN_PASS_DEF_FLATTENCONSTANTSPASS
#define GEN_PASS_DEF_FUSEELEMENTWISEPASS
#define GEN_PASS_DEF_GROUPKERNELSPASS
#define GEN_PASS_DEF_GUARDALLOCATIONSPASS
#define GEN_PASS_DEF_JOINELEMENTWISEPASS
#define GEN_PASS_DEF_LOWERASSERTIONSPASS
#define GEN_PASS_DEF_LOWERDEALLOCATIONSPASS
#define GEN_PASS_DEF_LOWERGATHERSPASS
#define GEN_PASS_DEF_LOWERSPECIALMATHPASS
#define GEN_PASS_DEF_LOWERTINYFLOATSPASS
#define GEN_PASS_DEF_MARKENTRYPOINTSPASS
#define GEN_PASS_DEF_MERGEEQUALOPSPASS
#define GEN_PASS_DEF_NARROWPRODUCTSPASS
#define GEN_PASS_DEF_NORMALIZECONTROLFLOWPASS
#define GEN_PASS_DEF_OUTLINEKERNELSPASS
#define GEN_PASS_DEF_PACKWEIGHTSPASS
#define GEN_PASS_DEF_PLACERESULTSPASS
#define GEN_PASS_DEF_PLANSCRATCHPASS
#define GEN_PASS_DEF_PREPARECONSTANTSPASS
#define GEN_PASS_DEF_SETTARGETPASS
#define GEN_PASS_DEF_SHARELOOPSPASS
#define GEN_PASS_DEF_SPLITLONGFUNCTIONSPASS
#define GEN_PASS_DEF_TILEROWSPASS
#define GEN_PASS_DEF_TIMENODESPASS
#define GEN_PASS_DEF_UNWRAPSCALARSPASS
#define GEN_PASS_DEF_VECTORIZEREDUCTIONSPASS
#define GEN_PASS_DEF_WIDENFACTORSPASS
#define GEN_PASS_DEF_WRAPENTRYPOINTSPASS
#include "passes/codegen/Passes.h.inc"

namespace {

// The first two run ahead of the front ends, so they take any dialect.

struct SetTarget : impl::SetTargetPassBase<SetTarget> {
  using Base::Base;

  void runOnOperation() override {
    if (failed(setTarget(getOperation(), targetTriple, targetCpu)))
      signalPassFailure();
  }
};

struct ClassifyMemrefs : impl::ClassifyMemrefsPassBase<ClassifyMemrefs> {
  void runOnOperation() override { noteMemrefs(getOperation()); }
};

struct LowerDeallocations
    : impl::LowerDeallocationsPassBase<LowerDeallocations> {
  void runOnOperation() override {
    auto lower = [&](ModuleOp module) {
      OpPassManager passes(ModuleOp::getOperationName());
      addDeallocationPasses(passes, getMemrefs(module) == Memrefs::Unfreed);
      forgetMemrefs(module);
      return runPipeline(passes, module);
    };
    if (failed(workarounds::runStep(getOperation(), lower)))
      signalPassFailure();
  }
};

struct VectorizeReductions
    : impl::VectorizeReductionsPassBase<VectorizeReductions> {
  using Base::Base;

  void runOnOperation() override {
    auto vectorize = [&](ModuleOp module) {
      return vectorizeReductions(module, reassociate, remarks);
    };
    if (failed(workarounds::runStep(getOperation(), vectorize)))
      signalPassFailure();
  }
};

} // namespace
} // namespace mlird::codegen

namespace mlird::workarounds {

using namespace codegen;
namespace base = codegen::impl;

template struct StepPass<base::PrepareConstantsPassBase, prepareConstants>;
template struct StepPass<base::DecomposeTensorOpsPassBase, decomposeTensorOps>;
template struct StepPass<base::MergeEqualOpsPassBase, mergeEqualOps>;
template struct StepPass<base::FuseElementwisePassBase, fuseElementwise>;
template struct StepPass<base::DeclareGlobalAccessPassBase,
                         declareGlobalAccess>;
template struct StepPass<base::NormalizeControlFlowPassBase,
                         normalizeControlFlow>;
template struct StepPass<base::BufferizePassBase, bufferize>;
template struct StepPass<base::DefineGlobalAccessPassBase, defineGlobalAccess>;
template struct StepPass<base::ExpandStridedCopiesPassBase,
                         expandStridedCopies>;
template struct StepPass<base::TimeNodesPassBase, timeNodes>;
template struct StepPass<base::OutlineKernelsPassBase, outlineKernels>;
template struct StepPass<base::MarkEntryPointsPassBase, markEntryPoints>;
template struct StepPass<base::WrapEntryPointsPassBase, wrapEntryPoints>;
template struct StepPass<base::LowerTinyFloatsPassBase, lowerTinyFloats>;
template struct StepPass<base::LowerSpecialMathPassBase, lowerSpecialMath>;
template struct StepPass<base::SplitLongFunctionsPassBase, splitLongFunctions>;
template struct StepPass<base::LowerAssertionsPassBase, lowerAssertions>;
template struct StepPass<base::FlattenConstantsPassBase, flattenConstants>;
template struct StepPass<base::ExportEntryPointsPassBase, exportEntryPoints>;
template struct StepPass<base::GuardAllocationsPassBase, guardAllocations>;
template struct StepPass<base::PlanScratchPassBase, planScratch>;
template struct StepPass<base::AddInstancesPassBase, addInstances>;
template struct StepPass<base::NarrowProductsPassBase, narrowProducts>;
template struct StepPass<base::ChooseLayoutsPassBase, chooseLayouts>;
template struct StepPass<base::EvaluateConstantsPassBase, evaluateConstants>;
template struct StepPass<base::WidenFactorsPassBase, widenFactors>;
template struct StepPass<base::PackWeightsPassBase, packWeights>;
template struct StepPass<base::UnwrapScalarsPassBase, unwrapScalars>;
template struct StepPass<base::JoinElementwisePassBase, joinElementwise>;
template struct StepPass<base::TileRowsPassBase, tileRows>;
template struct StepPass<base::PlaceResultsPassBase, placeResults>;
template struct StepPass<base::GroupKernelsPassBase, groupKernels>;
template struct StepPass<base::CloneForCpusPassBase, cloneForCpus>;
template struct StepPass<base::LowerGathersPassBase, lowerGathers>;
template struct StepPass<base::ExpandMathPassBase, expandMath>;
template struct StepPass<base::ShareLoopsPassBase, shareLoops>;

} // namespace mlird::workarounds
