//===- MergeEqualOps.cpp - CSE in linear time -----------------------------===//

#include "passes/codegen/Graph/Steps.h"

#include "mlir/IR/Dominance.h"
#include "mlir/Transforms/CSE.h"

using namespace mlir;

namespace mlird::codegen {

constexpr StringLiteral hashName = "mlird.body_hash";

/// Covers the ops in the regions of `op`, and the values that they capture.
static int64_t hashRegions(Operation *op) {
  auto hashIfCaptured = [&](Value value) {
    bool isInner = op->isAncestor(value.getParentRegion()->getParentOp());
    return isInner ? llvm::hash_code(0) : hash_value(value);
  };
  llvm::hash_code hash = 0;
  for (Region &region : op->getRegions())
    for (Operation &inner : region.getOps())
      hash =
          llvm::hash_combine(hash, OperationEquivalence::computeHash(
                                       &inner, hashIfCaptured,
                                       OperationEquivalence::ignoreHashValue,
                                       OperationEquivalence::IgnoreLocations));
  return static_cast<int64_t>(size_t(hash));
}

LogicalResult mergeEqualOps(ModuleOp module) {
  IRRewriter rewriter(module.getContext());
  module.walk([&](Operation *op) {
    if (op->getNumRegions() != 0 && op->getNumResults() != 0)
      op->setDiscardableAttr(hashName,
                             rewriter.getI64IntegerAttr(hashRegions(op)));
  });
  DominanceInfo dominance(module);
  eliminateCommonSubExpressions(rewriter, dominance, module);
  module.walk([](Operation *op) { op->removeDiscardableAttr(hashName); });
  return success();
}

} // namespace mlird::codegen
