//===- VectorizeReductions.cpp - Picks a kernel for each op ---------------===//

#include "passes/codegen/Kernels/Attributes.h"
#include "passes/codegen/Kernels/BlockedSums.h"
#include "passes/codegen/Kernels/Group.h"
#include "passes/codegen/Kernels/HighProducts.h"
#include "passes/codegen/Kernels/Kernels.h"
#include "passes/codegen/Kernels/Steps.h"
#include "passes/codegen/Kernels/Sums.h"
#include "passes/codegen/Target/Settings.h"
#include "passes/lowering/Core/ExactMath.h"

using namespace mlir;

namespace mlird::codegen {

/// LLVM unrolls a smaller elementwise op away.
constexpr int64_t minElementwisePoints = 32;
/// The tile for inputs that are read once.
constexpr int64_t streamVectors = 4, streamDepth = 8;

static LogicalResult checkWorth(const Nest &nest, Decline decline) {
  int64_t least =
      nest.reduction.empty() ? minElementwisePoints : minReductionPoints;
  int64_t points = nest.countTrips(nest.getLoops());
  if (ShapedType::isStatic(points) && points < least)
    return decline("its loops make fewer than " + Twine(least) +
                   " trips in all");
  return success();
}

/// Lets LLVM make one instruction of `sum + x * y`.
static void allowFusedMultiplyAdd(const Nest &nest) {
  auto sum = dyn_cast_if_present<arith::AddFOp>(nest.getCombiner());
  if (!sum || !nest.reassociates || nest.reduction.empty())
    return;
  for (Value term : sum.getOperands()) {
    auto product = term.getDefiningOp<arith::MulFOp>();
    if (!product || product->getBlock() != nest.body ||
        product->hasAttr(lowering::exactAttribute))
      continue;
    product.setFastmath(product.getFastmath() | arith::FastMathFlags::contract);
    sum.setFastmath(sum.getFastmath() | arith::FastMathFlags::contract);
  }
}

namespace {

/// One of the two kernels that take a start and an epilogue, for a nest.
struct FusingKernel {
  static std::optional<FusingKernel> find(linalg::LinalgOp op, Nest nest);
  void emit(linalg::LinalgOp op, const Target &target, Operation *before) const;

  Nest nest;
  /// If not set, it is lane loops.
  std::optional<Product> product;
};

} // namespace

std::optional<FusingKernel> FusingKernel::find(linalg::LinalgOp op, Nest nest) {
  std::optional<Product> product = Product::match(op);
  if (product && (nest.reassociates || isa<IntegerType>(product->getSumType())))
    product->sortReduction(nest.reduction);
  nest.mergeLoops();
  if (product && suitsProductTiles(nest, *product))
    return FusingKernel{nest, product};
  if (suitsLaneLoops(nest))
    return FusingKernel{nest};
  return std::nullopt;
}

void FusingKernel::emit(linalg::LinalgOp op, const Target &target,
                        Operation *before) const {
  allowFusedMultiplyAdd(nest);
  NestBuilder b(op, nest, before);
  if (product)
    emitProductTiles(b, *product, target);
  else
    emitLaneLoops(b, target.vectorBits / nest.getElementBits());
}

bool mayFuse(linalg::LinalgOp op, const Nest &nest) {
  auto decline = [](const Twine &) { return failure(); };
  return !nest.reduction.empty() && succeeded(nest.checkForVectors(decline)) &&
         succeeded(checkWorth(nest, decline)) && FusingKernel::find(op, nest);
}

/// Why the lanes cannot share the last reduction loop, if they cannot.
static std::optional<StringRef> findObstacleToSplit(const Nest &nest,
                                                    int64_t lanes) {
  Loop last = nest.reduction.back();
  if (!canSplitReduction(nest, nest.reassociates))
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
static LogicalResult vectorize(linalg::LinalgOp op, Nest nest,
                               const Target &target, Decline decline) {
  if (failed(nest.checkForVectors(decline)) ||
      failed(checkWorth(nest, decline)))
    return failure();
  if (std::optional<FusingKernel> kernel = FusingKernel::find(op, nest)) {
    kernel->emit(op, target, op);
    return success();
  }
  std::string tooFew =
      "it has fewer than " + std::to_string(minColumns) + " results in a row";
  if (nest.reduction.empty())
    return decline(tooFew);

  nest.mergeLoops();
  int64_t lanes = target.vectorBits / nest.getElementBits();
  std::optional<StringRef> whyUnsplit = findObstacleToSplit(nest, lanes);
  std::optional<ResultTile> tile;
  if (!nest.parallel.empty() &&
      nest.mayReach(nest.parallel.back(), minColumns)) {
    if (nest.streamsAlong(nest.parallel.back())) {
      tile = ResultTile{.lanes = lanes, .vectors = streamVectors};
      if (nest.mayReach(nest.reduction.back(), 2 * streamDepth))
        tile->depth = streamDepth;
    } else if (whyUnsplit) {
      // The last resort loads lane by lane.
      tile = ResultTile{.lanes = std::min(lanes, minColumns)};
    }
  }
  if (!tile && whyUnsplit)
    return decline(tooFew + ", and " + *whyUnsplit);

  allowFusedMultiplyAdd(nest);
  NestBuilder b(op, nest, op);
  if (tile)
    emitResultTiles(b, *tile);
  else
    emitSplitReduction(b, lanes);
  return success();
}

/// Emits one kernel for the ops of `region`, or fails and changes nothing.
static LogicalResult vectorizeGroup(scf::ExecuteRegionOp region,
                                    const Target &target, bool reassociate) {
  std::optional<Group> group = Group::match(region);
  if (!group)
    return failure();
  auto decline = [](const Twine &) { return failure(); };
  FailureOr<Nest> nest = Nest::match(group->reduction, reassociate, decline);
  if (failed(nest) || failed(nest->checkForVectors(decline)) ||
      (group->epilogue && failed(nest->addEpilogue(group->epilogue))))
    return failure();
  nest->start = group->fill.value();
  std::optional<FusingKernel> kernel =
      FusingKernel::find(group->reduction, *nest);
  if (kernel)
    kernel->emit(group->reduction, target, region);
  return success(kernel.has_value());
}

LogicalResult vectorizeReductions(ModuleOp module, bool reassociate,
                                  bool remarks) {
  FailureOr<Targets> targets = Targets::find(module);
  if (failed(targets))
    return failure();
  module.walk([&](scf::ExecuteRegionOp region) {
    if (!region->hasAttr(groupAttribute) || region.getNumResults() != 0 ||
        !region.getRegion().hasOneBlock())
      return;
    if (failed(vectorizeGroup(region, targets->of(region), reassociate)))
      for (Operation &op : llvm::make_early_inc_range(
               region.getRegion().front().without_terminator()))
        op.moveBefore(region);
    region.erase();
  });
  module.walk([&](linalg::LinalgOp op) {
    auto decline = [&](const Twine &reason) {
      if (remarks && !targets->isRepeat(op))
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
    if (failed(vectorize(op, *nest, targets->of(op), decline))) {
      if (nest->reduction.empty() || !BlockedSums::isNeeded(*nest))
        return;
      NestBuilder b(op, *nest, op);
      emitPlainLoops(b);
    }
    op.erase();
  });
  module.walk([&](arith::MulSIExtendedOp op) {
    expandHighProduct(op, targets->of(op));
  });
  return success();
}

} // namespace mlird::codegen
