//===- Canonicalize.cpp - The patterns that are trusted -------------------===//

#include "passes/workarounds/Workarounds.h"

#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/Dialect/Vector/Transforms/LoweringPatterns.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

using namespace mlir;

namespace mlird::workarounds {
namespace {

/// The driver's own folding cannot leave an op out.
struct FoldTrustedOps : RewritePattern {
  explicit FoldTrustedOps(MLIRContext *context)
      : RewritePattern(MatchAnyOpTypeTag(), /*benefit=*/2, context) {}

  LogicalResult matchAndRewrite(Operation *op,
                                PatternRewriter &rewriter) const override {
    SmallVector<Value> results;
    if (op->hasTrait<OpTrait::ConstantLike>() || !foldsExactly(op) ||
        failed(rewriter.tryFold(op, results)))
      return failure();
    if (results.empty())
      rewriter.modifyOpInPlace(op, [] {}); // The folder has changed it.
    else
      rewriter.replaceOp(op, results);
    return success();
  }
};

} // namespace

///   scf.if %true { ops }   =>   ops
static LogicalResult inlineTakenBranch(scf::IfOp branch,
                                       PatternRewriter &rewriter) {
  std::optional<int64_t> condition = getConstantIntValue(branch.getCondition());
  if (!condition)
    return failure();
  Block *taken = *condition ? branch.thenBlock() : branch.elseBlock();
  if (!taken) {
    rewriter.eraseOp(branch);
    return success();
  }
  Operation *exit = taken->getTerminator();
  rewriter.inlineBlockBefore(taken, branch);
  rewriter.replaceOp(branch, exit->getOperands());
  rewriter.eraseOp(exit);
  return success();
}

bool foldsExactly(Operation *op) {
  if (isa<math::Atan2Op>(op))
    return !llvm::all_of(op->getOperands(), [](Value operand) {
      // A constant of several elements may have a zero among them.
      return isa<ShapedType>(operand.getType()) ||
             matchPattern(operand, m_AnyZeroFloat());
    });
  if (isa_and_present<complex::ComplexDialect>(op->getDialect()))
    return isa<complex::CreateOp, complex::ReOp, complex::ImOp>(op);
  return !isa<vector::TransferWriteOp>(op) &&
         !isa_and_present<vector::MaskOp>(op->getParentOp());
}

/// An op's patterns may be added here once the random programs of
/// tests/passes/codegen cover them.
static RewritePatternSet getTrustedPatterns(MLIRContext *context) {
  RewritePatternSet patterns(context);
  patterns.add<FoldTrustedOps>(context).add(inlineTakenBranch);
  vector::populateVectorMaskLoweringPatternsForSideEffectingOps(patterns);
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
  config.enableFolding(false)
      .setUseTopDownTraversal()
      .setRegionSimplificationLevel(GreedySimplifyRegionLevel::Normal);
  // The module is as good if the patterns do not converge.
  (void)applyPatternsGreedily(module, getTrustedPatterns(module.getContext()),
                              config);
  return success();
}

} // namespace mlird::workarounds
