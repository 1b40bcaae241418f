//===- Canonicalize.cpp - The patterns that are trusted -------------------===//

#include "passes/workarounds/Workarounds.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

using namespace mlir;

namespace mlird::workarounds {

/// An op's patterns may be added here once the random programs of
/// tests/passes/codegen cover them.
static RewritePatternSet getTrustedPatterns(MLIRContext *context) {
  RewritePatternSet patterns(context);
  cf::AssertOp::getCanonicalizationPatterns(patterns, context);
  func::CallIndirectOp::getCanonicalizationPatterns(patterns, context);
  tensor::DimOp::getCanonicalizationPatterns(patterns, context);
  scf::ExecuteRegionOp::getCanonicalizationPatterns(patterns, context);
  // These drop the state that a loop only hands on, which it would have to own.
  for (StringRef name :
       {scf::ForOp::getOperationName(), scf::WhileOp::getOperationName(),
        scf::IfOp::getOperationName(), scf::IndexSwitchOp::getOperationName()})
    populateRegionBranchOpInterfaceCanonicalizationPatterns(patterns, name);
  // Nothing lowers the shape dialect, so it compiles only where it folds away.
  for (RegisteredOperationName name :
       context->getRegisteredOperationsByDialect("shape"))
    name.getCanonicalizationPatterns(patterns, context);
  return patterns;
}

LogicalResult canonicalize(ModuleOp module) {
  GreedyRewriteConfig config;
  config.setUseTopDownTraversal().setRegionSimplificationLevel(
      GreedySimplifyRegionLevel::Normal);
  // The module is as good if the patterns do not converge.
  (void)applyPatternsGreedily(module, getTrustedPatterns(module.getContext()),
                              config);
  return success();
}

} // namespace mlird::workarounds
