//===- Optimize.cpp - The tfl-optimize pass -------------------------------===//

#include "passes/tflite/IR/Sparsity.h"
#include "passes/tflite/IR/States.h"
#include "passes/tflite/Passes.h"
#include "passes/tflite/Transforms/Rewrites.h"

#include "mlir/IR/RegionKindInterface.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

#include <map>

using namespace mlir;

namespace mlird::tflite {

#define GEN_PASS_DEF_OPTIMIZEPASS
#include "passes/tflite/Passes.h.inc"

namespace {

/// Tried in this order on each op, with the remark that each gives.
constexpr std::pair<Rewrite *, StringLiteral> rewrites[] = {
    {dropIdentity, "dropped, as it changes nothing"},
    {foldConstant, "folded to a constant"},
    {simplifyTranspose, "simplified a transpose"},
    {simplifyReshape, "simplified a reshape"},
    {convertStridedSlice, "turned into a slice or a reshape"},
    {mergeSlices, "merged two slices"},
    {dropBroadcast, "left a broadcast to the op itself"},
    {recognizeCompound, "replaced several ops with one"},
    {convertMatmulToFullyConnected, "turned into fully_connected"},
    {fuseIntoPrecedingLayer, "fused into the layer before it"},
    {fuseIntoFollowingLayer, "absorbed a constant scale or offset"},
    {fusePadding, "absorbed a pad"},
    {mergeConstantSteps, "merged two constants"},
    {mergeClamps, "turned into an activation"},
    {fuseActivation, "fused as an activation"},
    {absorbTransposeIntoMatmul, "absorbed a transpose into a product"},
    {absorbReshapeIntoMatmul, "absorbed a reshape into a product"},
    {absorbReshapeIntoReduction, "absorbed into a reduction"},
    {cancelAcrossElementwise, "cancelled across elementwise ops"},
    {shareLayoutChange, "moved its operands' layout change to its result"},
};

/// The op in a control node stays, since other ops wait for it. The two tf ops
/// are what TensorFlow leaves of a gelu. An op that computes a state stays too:
/// a constant in its place would keep its value from call to call.
bool isRemovable(Operation *op) {
  bool isPure =
      isConstant(op) || isNamed(op, "tf.Erf") || isNamed(op, "tf.Erfc") ||
      (op->getName().getDialectNamespace() == "tfl" && !op->getNumRegions() &&
       isMemoryEffectFree(op) && llvm::none_of(op->getUses(), isState));
  return isPure && op->getNumResults() &&
         !isa<ControlNodeOp>(op->getParentOp());
}

/// Erases `op` if it is dead, and what dies with it. That cannot wait, because
/// rewrites count uses.
bool eraseIfDead(Operation *op, RewriterBase &rewriter) {
  if (!op->use_empty() || !isRemovable(op))
    return false;
  llvm::SmallSetVector<Operation *, 8> candidates;
  candidates.insert(op);
  while (!candidates.empty()) {
    Operation *next = candidates.pop_back_val();
    if (!next->use_empty() || !isRemovable(next))
      continue;
    for (Value operand : next->getOperands())
      if (Operation *producer = operand.getDefiningOp())
        candidates.insert(producer);
    rewriter.eraseOp(next);
  }
  return true;
}

struct ApplyRewrites : RewritePattern {
  ApplyRewrites(MLIRContext *context, bool remarks, DenseSet<Location> &warned,
                Hazards &hazards)
      : RewritePattern(MatchAnyOpTypeTag(), /*benefit=*/1, context),
        remarks(remarks), warned(warned), hazards(hazards) {}

  LogicalResult matchAndRewrite(Operation *op,
                                PatternRewriter &rewriter) const override {
    if (eraseIfDead(op, rewriter))
      return success();
    // Outside a function, an op may use its own result.
    if (!op->getNumOperands() || getKind(op).empty() || !isRemovable(op) ||
        mayBeGraphRegion(*op->getParentRegion()))
      return failure();
    Editor editor(rewriter, op, warned, hazards);
    for (auto [rewrite, remark] : rewrites) {
      Value replacement = rewrite(op, editor);
      if (!replacement)
        continue;
      if (remarks)
        emitRemark(op->getLoc()) << op->getName() << ": " << remark;
      if (Attribute notes = op->getDiscardableAttr(resultNotes);
          notes && replacement.use_empty())
        replacement.getDefiningOp()->setDiscardableAttr(resultNotes, notes);
      rewriter.replaceAllOpUsesWith(op, replacement);
      eraseIfDead(op, rewriter);
      return success();
    }
    return failure();
  }

  bool remarks;
  DenseSet<Location> &warned;
  Hazards &hazards;
};

/// What makes two ops the same. Empty for an op that must stay apart: elided
/// constants all look alike, and an op with state may write to a constant.
std::vector<const void *> getIdentity(Operation *op) {
  if (!isRemovable(op) || isSparseConstant(op))
    return {};
  if (isConstant(op)) {
    DenseElementsAttr elements = getFixedElements(op->getResult(0));
    if (!elements || !llvm::all_of(op->getUsers(), isRemovable))
      return {};
    return {elements.getAsOpaquePointer(),
            op->getResult(0).getType().getAsOpaquePointer(),
            op->getDiscardableAttr(resultNotes).getAsOpaquePointer()};
  }
  std::vector<const void *> identity = {
      op->getName().getAsOpaquePointer(),
      op->getPropertiesAsAttribute().getAsOpaquePointer(),
      op->getAttrDictionary().getAsOpaquePointer()};
  for (Type type : op->getResultTypes())
    identity.push_back(type.getAsOpaquePointer());
  for (Value operand : op->getOperands())
    identity.push_back(operand.getAsOpaquePointer());
  return identity;
}

bool mergeDuplicates(ModuleOp module, bool remarks) {
  bool changed = false;
  module.walk([&](Block *block) {
    std::map<std::vector<const void *>, Operation *> seen;
    for (Operation &op : llvm::make_early_inc_range(*block)) {
      std::vector<const void *> identity = getIdentity(&op);
      if (identity.empty())
        continue;
      auto [first, isNew] = seen.try_emplace(std::move(identity), &op);
      if (isNew)
        continue;
      if (remarks && op.getNumOperands())
        emitRemark(op.getLoc()) << op.getName() << ": merged with an equal op";
      op.replaceAllUsesWith(first->second);
      op.erase();
      changed = true;
    }
  });
  return changed;
}

/// Counts the tfl ops that do work.
int64_t countOps(ModuleOp module) {
  int64_t count = 0;
  module.walk([&](Operation *op) {
    count += op->getName().getDialectNamespace() == "tfl" && !isConstant(op) &&
             !isSparseConstant(op) && !isNamed(op, "tfl.no_value") &&
             !isa<YieldOp>(op);
  });
  return count;
}

struct OptimizePass : impl::OptimizePassBase<OptimizePass> {
  using OptimizePassBase::OptimizePassBase;

  void runOnOperation() override {
    ModuleOp module = getOperation();
    int64_t before = countOps(module);
    DenseSet<Location> warned;
    Hazards hazards(fastMath);
    RewritePatternSet set(&getContext());
    set.add<ApplyRewrites>(&getContext(), remarks, warned, hazards);
    FrozenRewritePatternSet patterns(std::move(set));
    GreedyRewriteConfig config;
    config.setUseTopDownTraversal(true)
        .setRegionSimplificationLevel(GreedySimplifyRegionLevel::Disabled)
        .setMaxIterations(GreedyRewriteConfig::kNoLimit)
        .enableFolding(false)
        .enableConstantCSE(false);
    do {
      if (failed(applyPatternsGreedily(module, patterns, config)))
        return signalPassFailure();
    } while (mergeDuplicates(module, remarks));
    if (remarks)
      emitRemark(module.getLoc())
          << before << " ops before, " << countOps(module) << " after";
  }
};

} // namespace
} // namespace mlird::tflite
