//===- TileRows.cpp - Runs a chain of ops a few rows at a time ------------===//
//
// A softmax or a normalization passes over its tensor several times. If that
// is larger than the cache, each pass fetches it again:
//
//   %m = max of each row of %x          scf.for %i step 4 {
//   %e = exp(%x - %m)                     %rows = %x[%i : %i + 4]
//   %s = sum of each row of %e    =>      ...the four ops on %rows...
//   %y = %e / %s                          %y[%i : %i + 4] = ...
//                                       }
//
//===----------------------------------------------------------------------===//

#include "passes/codegen/Graph/Steps.h"
#include "passes/tiling/FusionPlan.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"

using namespace mlir;
using linalg::LinalgOp;

namespace mlird::codegen {

/// In f32, a megabyte, which about fills a core's own cache.
constexpr int64_t minElements = 1 << 18;
/// A few tiles of this size fit into the first level of the cache.
constexpr int64_t tileElements = 1 << 12;
/// Keeps the time linear.
constexpr int maxChainOps = 24;

/// Whether `op` visits each element of an operand once and in order, and
/// reduces at most its last dimensions. No product does.
static bool worksOnRows(LinalgOp op) {
  if (!op.hasPureTensorSemantics() || op.hasDynamicShape() ||
      op->getNumResults() != 1)
    return false;
  SmallVector<AffineMap> maps = op.getIndexingMapsArray();
  AffineMap all =
      AffineMap::getMultiDimIdentityMap(op.getNumLoops(), op.getContext());
  bool reduces = op.getNumReductionLoops() != 0;
  return llvm::is_contained(maps, all) &&
         maps.back() == all.getMajorSubMap(op.getNumParallelLoops()) &&
         llvm::all_of(maps, [&](AffineMap map) {
           return map.isProjectedPermutation() &&
                  (!reduces || map == all ||
                   !map.isFunctionOfDim(op.getNumLoops() - 1));
         });
}

/// The kernel of a product or a window takes in the op after it.
static bool belongsToChain(LinalgOp op) {
  return worksOnRows(op) && llvm::none_of(op.getDpsInputs(), [](Value input) {
           auto source = input.getDefiningOp<LinalgOp>();
           return source && source.getNumReductionLoops() != 0 &&
                  source->hasOneUse() && !worksOnRows(source);
         });
}

/// Whole rows, in a number that leaves no remainder. Empty if there is none
/// that makes a tile worth a trip.
static SmallVector<int64_t> chooseTile(ArrayRef<int64_t> extents) {
  SmallVector<int64_t> sizes(extents.size(), 0);
  int64_t elements = extents.back();
  for (size_t loop : llvm::reverse(llvm::seq(extents.size() - 1))) {
    int64_t size =
        std::clamp<int64_t>(tileElements / elements, 1, extents[loop]);
    while (extents[loop] % size != 0)
      --size;
    elements *= size;
    if (size == extents[loop])
      continue;
    sizes[loop] = size;
    for (size_t outer : llvm::seq(loop))
      sizes[outer] = extents[outer] > 1;
    break;
  }
  if (elements < tileElements / 8 || elements > minElements / 4)
    return {};
  return sizes;
}

/// Gives what stays inside `loop` the room of one tile, not a slice of all.
static void shrinkScratch(RewriterBase &rewriter, Operation *loop) {
  loop->walk([&](tensor::ExtractSliceOp slice) {
    auto whole = slice.getSource().getDefiningOp<tensor::EmptyOp>();
    if (!whole || !slice.getType().hasStaticShape())
      return;
    rewriter.setInsertionPoint(slice);
    rewriter.replaceOpWithNewOp<tensor::EmptyOp>(slice, slice.getType(),
                                                 ValueRange());
    if (whole->use_empty())
      rewriter.eraseOp(whole);
  });
}

/// Adds the ops that it replaces to `done`.
static LogicalResult tileChain(RewriterBase &rewriter, LinalgOp root,
                               DenseSet<Operation *> &done) {
  if (root.getNumLoops() < 2 || root.getNumReductionLoops() != 0 ||
      !belongsToChain(root) ||
      cast<ShapedType>(root->getResult(0).getType()).getNumElements() <
          minElements)
    return success();
  tiling::LoopNest nest{chooseTile(root.getStaticLoopRanges())};
  if (nest.countCuts() == 0 || tiling::findObstacle(root, nest))
    return success();

  int seen = 0;
  auto keepOut = [&](Operation *op) {
    return ++seen > maxChainOps || !belongsToChain(cast<LinalgOp>(op));
  };
  constexpr auto fusion = tiling::Fusion::NoRecomputation;
  std::vector<tiling::PlannedTile> plan =
      tiling::planFusion(root, nest, fusion, keepOut);
  if (llvm::none_of(plan, [](const tiling::PlannedTile &tile) {
        return cast<LinalgOp>(tile.op).getNumReductionLoops() != 0;
      }))
    return success();
  for (const tiling::PlannedTile &tile : plan)
    done.insert(tile.op);
  seen = 0;
  FailureOr<tiling::TiledOp> tiled =
      tiling::tileAndFuse(rewriter, root, nest, fusion, keepOut);
  if (failed(tiled))
    return failure();
  tiling::eraseLeftovers(rewriter, *tiled);
  shrinkScratch(rewriter, tiled->loops.back());
  return success();
}

LogicalResult tileRows(ModuleOp module) {
  SmallVector<linalg::GenericOp> ops;
  module.walk([&](linalg::GenericOp op) { ops.push_back(op); });
  IRRewriter rewriter(module.getContext());
  DenseSet<Operation *> done;
  for (linalg::GenericOp op : llvm::reverse(ops))
    if (!done.contains(op) && failed(tileChain(rewriter, op, done)))
      return failure();
  return success();
}

} // namespace mlird::codegen
