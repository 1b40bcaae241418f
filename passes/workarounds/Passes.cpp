//===- Passes.cpp - Workarounds as passes ---------------------------------===//

#include "passes/workarounds/Passes.h"

#include "passes/workarounds/StepPass.h"

using namespace mlir;

namespace mlird::workarounds {

#define GEN_PASS_DEF_CANONICALIZEPASS
#define GEN_PASS_DEF_CHECKDIMOPSPASS
#define GEN_PASS_DEF_DEFUSESCALARFOLDERSPASS
#define GEN_PASS_DEF_EXPANDSCALAROPSPASS
#define GEN_PASS_DEF_FREEBUFFERSEARLYPASS
#define GEN_PASS_DEF_FREEINDEFAULTSPACEPASS
#define GEN_PASS_DEF_LOWERALLOCASCOPESPASS
#define GEN_PASS_DEF_LOWEREXPM1PASS
#define GEN_PASS_DEF_LOWERVIEWSPASS
#define GEN_PASS_DEF_REFUSEMISCOMPILEDOPSPASS
#define GEN_PASS_DEF_REFUSEUNKNOWNDIALECTSPASS
#define GEN_PASS_DEF_REPAIRCONTROLFLOWPASS
#include "passes/workarounds/Passes.h.inc"

static LogicalResult checkAllDimOps(ModuleOp module) {
  return checkDimOps(module, ErrorCode::CannotMakeNative);
}

template struct StepPass<impl::RefuseUnknownDialectsPassBase,
                         refuseUnknownDialects>;
template struct StepPass<impl::CheckDimOpsPassBase, checkAllDimOps>;
template struct StepPass<impl::RefuseMiscompiledOpsPassBase,
                         refuseMiscompiledOps>;
template struct StepPass<impl::RepairControlFlowPassBase, repairControlFlow>;
template struct StepPass<impl::DefuseScalarFoldersPassBase,
                         defuseScalarFolders>;
template struct StepPass<impl::ExpandScalarOpsPassBase, expandScalarOps>;
template struct StepPass<impl::CanonicalizePassBase, canonicalize>;
template struct StepPass<impl::FreeBuffersEarlyPassBase, freeBuffersEarly>;
template struct StepPass<impl::LowerViewsPassBase, lowerViews>;
template struct StepPass<impl::LowerExpm1PassBase, lowerExpm1>;
template struct StepPass<impl::FreeInDefaultSpacePassBase, freeInDefaultSpace>;
template struct StepPass<impl::LowerAllocaScopesPassBase, lowerAllocaScopes>;

} // namespace mlird::workarounds
