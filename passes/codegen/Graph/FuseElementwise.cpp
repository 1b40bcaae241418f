//===- FuseElementwise.cpp - Merges producers into users ------------------===//

#include "passes/codegen/Graph/Steps.h"

#include "mlir/Dialect/Linalg/Transforms/Transforms.h"

using namespace mlir;
using linalg::GenericOp;

namespace mlird::codegen {

/// Each fusion copies both bodies, so a bound keeps the time linear.
constexpr size_t maxFusedBodyOps = 48;
/// More streams than this defeat the prefetcher and LLVM's alias checks.
constexpr unsigned maxFusedOperands = 10;

static size_t countBodyOps(GenericOp op) {
  return op.getBody()->getOperations().size();
}

/// The producer's body must run once at each of its points, as before. So a
/// user that broadcasts, or sits in a loop or behind a guard, is left alone.
static bool shouldFuse(GenericOp user, OpOperand *operand) {
  auto producer = operand->get().getDefiningOp<GenericOp>();
  return producer && producer->getNumResults() == 1 && producer->hasOneUse() &&
         producer->getBlock() == user->getBlock() &&
         user.getMatchingIndexingMap(operand).isPermutation() &&
         !llvm::is_contained(user.getStaticLoopRanges(), 0) &&
         !producer.payloadUsesValueFromOperand(producer.getDpsInitOperand(0)) &&
         countBodyOps(producer) + countBodyOps(user) <= maxFusedBodyOps &&
         producer.getNumDpsInputs() + user->getNumOperands() <=
             maxFusedOperands &&
         isMemoryEffectFree(producer) &&
         linalg::areElementwiseOpsFusable(operand);
}

/// Returns the op that replaces `user` and one of its producers, if any.
static GenericOp fuseOneProducer(RewriterBase &rewriter, GenericOp user) {
  // An operand that is read twice, as in x * x, becomes one use.
  rewriter.setInsertionPoint(user);
  user = linalg::deduplicateOperandsAndRemoveDeadResults(
             rewriter, user, /*removeOutputs=*/false)
             .value_or(user);
  for (OpOperand *operand : user.getDpsInputOperands()) {
    if (!shouldFuse(user, operand))
      continue;
    Operation *producer = operand->get().getDefiningOp();
    rewriter.setInsertionPoint(user);
    FailureOr<linalg::ElementwiseOpFusionResult> fusion =
        linalg::fuseElementwiseOps(rewriter, operand);
    if (failed(fusion))
      continue;
    // The producer's result comes first, where it is kept.
    auto fused = cast<GenericOp>(fusion->fusedOp);
    // A kernel is named after all the nodes in it.
    fused->setLoc(rewriter.getFusedLoc({user.getLoc(), producer->getLoc()}));
    rewriter.replaceOp(user,
                       fused.getResults().take_back(user->getNumResults()));
    rewriter.eraseOp(producer);
    return fused;
  }
  return {};
}

LogicalResult fuseElementwise(ModuleOp module) {
  // A step replaces its op and erases earlier ones, which the walk allows.
  IRRewriter rewriter(module.getContext());
  module.walk([&](linalg::LinalgOp op) {
    if (!op.hasPureTensorSemantics() || isa<linalg::FillOp>(op))
      return;
    rewriter.setInsertionPoint(op);
    auto user = dyn_cast<GenericOp>(op.getOperation());
    if (!user)
      user = linalg::generalizeNamedOp(rewriter, op).value_or(GenericOp());
    while (user)
      user = fuseOneProducer(rewriter, user);
  });
  return success();
}

} // namespace mlird::codegen
