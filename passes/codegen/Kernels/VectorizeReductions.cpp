//===- VectorizeReductions.cpp - Picks a kernel for each op ---------------===//

#include "passes/codegen/Kernels/BlockedSums.h"
#include "passes/codegen/Kernels/Kernels.h"
#include "passes/codegen/Kernels/Steps.h"
#include "passes/codegen/Kernels/Sums.h"
#include "passes/codegen/Target/Settings.h"

using namespace mlir;

namespace mlird::codegen {

/// Less work than this is not worth the code.
constexpr int64_t minPoints = 512;
/// 6 x 2 accumulators and their operands fill 16 vector registers.
constexpr int64_t maxTileRows = 6, tileVectors = 2;
/// A longer body needs the registers itself.
constexpr size_t maxTiledBodyOps = 12;
/// The tile for inputs that are read once.
constexpr int64_t streamVectors = 4, streamDepth = 8;
constexpr int64_t minColumns = 4;

static bool isWorthwhile(const Nest &nest) {
  uint64_t points = 1;
  for (int64_t extent : nest.extents)
    points = llvm::SaturatingMultiply<uint64_t>(
        points, ShapedType::isDynamic(extent) ? minPoints : extent);
  return points >= minPoints;
}

/// Lets LLVM make one instruction of `sum + x * y`.
static void allowFusedMultiplyAdd(const Nest &nest) {
  auto sum = dyn_cast_if_present<arith::AddFOp>(nest.getCombiner());
  if (!sum)
    return;
  for (Value term : sum.getOperands()) {
    auto product = term.getDefiningOp<arith::MulFOp>();
    if (!product || product->getBlock() != nest.body)
      continue;
    product.setFastmath(product.getFastmath() | arith::FastMathFlags::contract);
    sum.setFastmath(sum.getFastmath() | arith::FastMathFlags::contract);
  }
}

/// A tile whose rows share an input, as those of a contraction do.
static std::optional<ResultTile> findSharingTile(const Nest &nest,
                                                 int64_t lanes) {
  if (nest.outputs.size() != 1 ||
      nest.body->getOperations().size() > maxTiledBodyOps)
    return std::nullopt;
  Loop column = nest.parallel.back();
  for (Loop row : llvm::reverse(ArrayRef(nest.parallel).drop_back())) {
    if (llvm::none_of(nest.inputs, [&](const Access &input) {
          return input.variesWith(column) && !input.variesWith(row);
        }))
      continue;
    // Tiles of even height repeat the fewest rows.
    int64_t rows = maxTileRows, extent = nest.extents[row];
    if (ShapedType::isStatic(extent))
      rows = llvm::divideCeilSigned(
          extent, llvm::divideCeilSigned(extent, maxTileRows));
    return ResultTile{
        .lanes = lanes, .vectors = tileVectors, .rowLoop = row, .rows = rows};
  }
  return std::nullopt;
}

/// A tile that reads its inputs in the order of memory, as for column sums.
static std::optional<ResultTile> findStreamingTile(const Nest &nest,
                                                   int64_t lanes) {
  if (!nest.streamsAlong(nest.parallel.back()))
    return std::nullopt;
  ResultTile tile{.lanes = lanes, .vectors = streamVectors};
  if (nest.mayReach(nest.reduction.back(), 2 * streamDepth))
    tile.depth = streamDepth;
  return tile;
}

/// Why the lanes cannot share the last reduction loop, if they cannot.
static std::optional<StringRef>
findObstacleToSplit(const Nest &nest, int64_t lanes, bool reassociate) {
  Loop last = nest.reduction.back();
  if (!canSplitReduction(nest, reassociate))
    return canSplitReduction(nest, /*reassociate=*/true)
               ? "reassociate=false keeps the order of its sum"
               : "its body is no reduction that may be done in any order";
  if (!nest.streamsAlong(last))
    return "its inputs are not contiguous along the last reduction loop";
  if (!nest.mayReach(last, lanes))
    return "its last reduction loop is shorter than a vector";
  return std::nullopt;
}

/// Emits loops that do the work of `op`, or fails and changes nothing.
static LogicalResult vectorize(linalg::LinalgOp op, const Nest &nest,
                               unsigned vectorBits, bool reassociate,
                               Decline decline) {
  if (failed(nest.checkForVectors(decline)))
    return failure();
  if (!isWorthwhile(nest))
    return decline("its loops make fewer than " + Twine(minPoints) +
                   " trips in all");
  int64_t lanes = vectorBits / nest.getElementBits();
  std::optional<StringRef> whyUnsplit =
      findObstacleToSplit(nest, lanes, reassociate);
  bool canSplit = !whyUnsplit;

  std::optional<ResultTile> tile;
  if (!nest.parallel.empty() &&
      nest.mayReach(nest.parallel.back(), minColumns)) {
    tile = findSharingTile(nest, lanes);
    if (!tile)
      tile = findStreamingTile(nest, lanes);
    // The last resort loads lane by lane.
    if (!tile && !canSplit)
      tile = ResultTile{.lanes = std::min(lanes, minColumns)};
  }
  if (!tile && !canSplit)
    return decline("it has fewer than " + Twine(minColumns) +
                   " results in a row, and " + *whyUnsplit);

  if (reassociate)
    allowFusedMultiplyAdd(nest);
  NestBuilder b(op, nest);
  if (tile)
    emitResultTiles(b, *tile);
  else
    emitSplitReduction(b, lanes);
  return success();
}

LogicalResult vectorizeReductions(ModuleOp module, bool reassociate,
                                  bool remarks) {
  FailureOr<Targets> targets = Targets::find(module);
  if (failed(targets))
    return failure();
  module.walk([&](linalg::LinalgOp op) {
    auto decline = [&](const Twine &reason) {
      if (remarks && !targets->isFallback(op))
        emitRemark(op.getLoc())
            << "'" << op->getName() << "' is not vectorized: " << reason;
      return failure();
    };
    FailureOr<Nest> nest = Nest::match(op, reassociate, decline);
    if (failed(nest)) {
      auto generic = dyn_cast<linalg::GenericOp>(op.getOperation());
      if (generic && op.hasPureBufferSemantics() && reassociate)
        widenSums(generic);
      return;
    }
    if (failed(vectorize(op, *nest, targets->of(op).vectorBits, reassociate,
                         decline))) {
      if (!BlockedSums::isNeeded(*nest))
        return;
      NestBuilder b(op, *nest);
      emitPlainLoops(b);
    }
    op.erase();
  });
  return success();
}

} // namespace mlird::codegen
