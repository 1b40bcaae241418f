//===- Tiling.cpp - Carries out a fusion plan -----------------------------===//

#include "passes/tiling/Tiling.h"

#include "passes/tiling/FusionPlan.h"
#include "passes/workarounds/Workarounds.h"

#include "mlir/Dialect/SCF/Transforms/TileUsingInterface.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

#include <deque>

using namespace mlir;

namespace mlird::tiling {
namespace {

Value getInit(OpResult result) {
  return cast<DestinationStyleOpInterface>(result.getOwner())
      .getTiedOpOperand(result)
      ->get();
}

Value castTo(OpBuilder &builder, Type type, Value value) {
  if (value.getType() == type)
    return value;
  return tensor::CastOp::create(builder, value.getLoc(), type, value);
}

/// Replaces slices of producers by the producers' tiles:
///
///   %p = exp(%x)                    scf.for %i {
///   scf.for %i {                      %s = tensor.extract_slice %x[%i]
///     %s = extract_slice %p[%i]  =>   %t = exp(%s)
///     neg(%s)                         neg(%t)
///   }                               }
///
/// Upstream's driver copies a producer for each slice of it. Here a tile waits
/// for all of its slices, and is computed at the first.
class Fuser {
public:
  Fuser(RewriterBase &rewriter, ArrayRef<PlannedTile> plan,
        MutableArrayRef<LoopLikeOpInterface> loops)
      : rewriter(rewriter), plan(plan), loops(loops), slices(plan.size()) {
    for (const PlannedTile &tile : plan)
      planned.insert(tile.op);
  }

  LogicalResult run(Operation *tiledRoot) {
    llvm::append_range(returned, plan.front().op->getResults());
    collectSlices(plan.front(), tiledRoot);
    for (; !ready.empty(); ready.pop_front())
      if (failed(fuse(ready.front())))
        return plan[ready.front()].op->emitOpError("could not be fused");
    // [tiled-pad-type] The loops of a pad start from a new tensor, whose type
    // has the sizes that fold to constants.
    rewriter.setInsertionPointAfter(loops.front());
    for (auto [value, result] :
         llvm::zip_equal(returned, loops.front()->getResults()))
      rewriter.replaceUsesWithIf(
          value, castTo(rewriter, value.getType(), result),
          [&](OpOperand &use) {
            return runsAfter(use.getOwner(), loops.front());
          });
    return success();
  }

private:
  struct Slice {
    tensor::ExtractSliceOp op;
    OpResult of;
  };

  void collectSlices(const PlannedTile &tile, Operation *tiled) {
    for (auto [number, source] : llvm::enumerate(tile.sources)) {
      if (!source)
        continue;
      slices[*source].push_back(
          {tiled->getOperand(number).getDefiningOp<tensor::ExtractSliceOp>(),
           cast<OpResult>(tile.op->getOperand(number))});
      if (slices[*source].size() == plan[*source].uses)
        ready.push_back(*source);
    }
  }

  LogicalResult fuse(unsigned number) {
    MutableArrayRef<Slice> all = slices[number];
    if (llvm::any_of(all, [](const Slice &slice) { return !slice.op; }))
      return failure();
    llvm::sort(all, [](const Slice &a, const Slice &b) {
      return a.op->isBeforeInBlock(b.op);
    });
    std::optional<scf::SCFFuseProducerOfSliceResult> fused =
        scf::tileAndFuseProducerOfSlice(rewriter, all.front().op, loops);
    if (!fused)
      return failure();
    Operation *tiled = fused->tiledOps.front();
    for (const Slice &slice : all.drop_front())
      share(slice, tiled->getResult(slice.of.getResultNumber()));
    if (plan[number].yielded &&
        failed(yield(plan[number], all.front(), *fused)))
      return failure();
    collectSlices(plan[number], tiled);
    return success();
  }

  /// Gives the users of `slice` a tile that was computed for another.
  void share(Slice slice, Value tile) {
    rewriter.setInsertionPoint(slice.op);
    rewriter.replaceAllUsesWith(slice.op.getResult(),
                                castTo(rewriter, slice.op.getType(), tile));

    // A tensor that the loops carry is now overwritten without being read, so
    // it need not start as the producer's result.
    for (auto [carried, init] :
         llvm::zip_equal(loops.back().getRegionIterArgs(),
                         loops.front().getInitsMutable())) {
      if (carried != slice.op.getSource())
        continue;
      Value start = init.get();
      while (planned.contains(start.getDefiningOp()))
        start = getInit(cast<OpResult>(start));
      rewriter.modifyOpInPlace(loops.front(), [&] { init.set(start); });
    }
  }

  LogicalResult yield(const PlannedTile &tile, const Slice &slice,
                      const scf::SCFFuseProducerOfSliceResult &fused) {
    Operation *tiled = fused.tiledOps.front();
    SmallVector<Value> before(tiled->getOperands());
    if (failed(scf::yieldReplacementForFusedProducer(rewriter, slice.op, fused,
                                                     loops)))
      return failure();
    llvm::append_range(returned, tile.op->getResults());

    // The tile now writes to what the loops carry. The slices that it wrote to
    // are fused all the same, or they would keep the initializers alive.
    for (auto [old, source] : llvm::zip_equal(before, tile.sources))
      if (auto unused = old.getDefiningOp<tensor::ExtractSliceOp>();
          source && unused && unused->use_empty())
        (void)scf::tileAndFuseProducerOfSlice(rewriter, unused, loops);
    return success();
  }

  RewriterBase &rewriter;
  ArrayRef<PlannedTile> plan;
  MutableArrayRef<LoopLikeOpInterface> loops;
  DenseSet<Operation *> planned;
  /// For each planned tile, the slices that it will replace.
  std::vector<SmallVector<Slice>> slices;
  std::deque<unsigned> ready;
  /// The untiled value that each result of the loops stands for.
  SmallVector<Value> returned;
};

} // namespace

FailureOr<TiledOp> tileAndFuse(RewriterBase &rewriter, Operation *op,
                               const LoopNest &nest, Fusion fusion,
                               function_ref<bool(Operation *)> keepOut) {
  TiledOp result;
  result.op = op;
  if (nest.countCuts() == 0)
    return result;
  if (auto pad = dyn_cast<tensor::PadOp>(op))
    workarounds::hoistPaddingValue(rewriter, pad);
  std::vector<PlannedTile> plan = planFusion(op, nest, fusion, keepOut);

  SmallVector<OpFoldResult> sizes =
      getAsIndexOpFoldResult(op->getContext(), nest.sizes);
  scf::SCFTilingOptions options;
  options.setTileSizes(sizes).setInterchange(nest.interchange);
  if (nest.forall)
    options.setLoopType(scf::SCFTilingOptions::LoopType::ForallOp)
        .setMapping(nest.mapping);
  OpBuilder::InsertionGuard guard(rewriter);
  rewriter.setInsertionPoint(op);
  FailureOr<scf::SCFTilingResult> tiled =
      scf::tileUsingSCF(rewriter, cast<TilingInterface>(op), options);
  if (failed(tiled))
    return op->emitOpError("could not be tiled");
  result.op = tiled->tiledOps.front();
  if (failed(Fuser(rewriter, plan, tiled->loops).run(result.op)))
    return failure();
  llvm::append_range(result.loops, tiled->loops);

  rewriter.replaceOp(
      op, result.loops.front()->getResults().take_front(op->getNumResults()));
  llvm::SetVector<Operation *> producers;
  for (const PlannedTile &tile : llvm::drop_begin(plan))
    producers.insert(tile.op);
  for (Operation *producer : producers) {
    if (producer->use_empty())
      rewriter.eraseOp(producer);
    else
      result.leftovers.push_back(producer);
  }
  return result;
}

void eraseLeftovers(RewriterBase &rewriter, const TiledOp &tiled) {
  if (tiled.loops.empty())
    return;
  Block &body = tiled.loops.back()->getRegion(0).front();
  for (Operation &op : llvm::make_early_inc_range(llvm::reverse(body)))
    if (isOpTriviallyDead(&op))
      rewriter.eraseOp(&op);
  for (Operation *producer : tiled.leftovers) {
    // A result has the sizes of its init, so nothing is computed for them.
    for (OpOperand &use : llvm::make_early_inc_range(producer->getUses()))
      if (isa<tensor::DimOp>(use.getOwner()))
        rewriter.modifyOpInPlace(use.getOwner(), [&] {
          use.set(getInit(cast<OpResult>(use.get())));
        });
    if (producer->use_empty())
      rewriter.eraseOp(producer);
  }
}

} // namespace mlird::tiling
