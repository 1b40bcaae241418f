//===- FusionPlan.cpp - What goes into the loops --------------------------===//

#include "passes/tiling/FusionPlan.h"

#include "passes/tiling/Legality.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

#include <map>

using namespace mlir;

namespace mlird::tiling {
namespace {

/// The part of each loop, or of each dimension, that one iteration of the nest
/// works on: `whole`, the number of the root's loop whose tile it is, or a
/// higher number, which stands for one window such as a convolution's.
using Parts = SmallVector<int64_t>;
constexpr int64_t whole = -1;

/// Without a limit, stacked stencils would double the copies at each level.
constexpr size_t maxCopies = 4;

/// An operand of a planned tile, and the part of it that is needed.
struct Demand {
  unsigned tile;
  OpOperand *operand;
  Parts dimensions;
};

struct LastFirst {
  bool operator()(Operation *a, Operation *b) const {
    return b->isBeforeInBlock(a);
  }
};

/// Visits producers from the last to the first, so that all that the loops ask
/// of one is known when its turn comes.
class Planner {
public:
  Planner(Operation *root, const LoopNest &nest, Fusion fusion)
      : root(root), nest(nest), fusion(fusion), rootExtents(getExtents(root)),
        nextWindow(static_cast<int64_t>(rootExtents.size())) {}

  std::vector<PlannedTile> run(function_ref<bool(Operation *)> keepOut) && {
    Parts loops;
    for (int64_t loop : llvm::seq<int64_t>(rootExtents.size()))
      loops.push_back(nest.cuts(loop) ? loop : whole);
    addTile(root, loops);
    while (fusion != Fusion::None && !pending.empty()) {
      auto next = pending.extract(pending.begin());
      if (!keepOut || !keepOut(next.key()))
        planProducer(cast<linalg::LinalgOp>(next.key()), next.mapped());
    }
    return std::move(tiles);
  }

private:
  /// Whether the iterations of the nest visit each element exactly once.
  bool isPartition(const Parts &parts) const {
    for (auto [loop, extent] : llvm::enumerate(rootExtents)) {
      if (!nest.cuts(loop))
        continue;
      bool runsOnce = extent > 0 && extent <= nest.sizes[loop];
      if (!runsOnce && llvm::count(parts, static_cast<int64_t>(loop)) != 1)
        return false;
    }
    return llvm::all_of(parts, [&](int64_t part) {
      return std::cmp_less(part, rootExtents.size());
    });
  }

  /// The part of an operand that `loops` of `op` touch, if it is sliced and the
  /// slice is sure to lie within it.
  std::optional<Parts> getDimensions(Operation *op, const Parts &loops,
                                     AffineMap map) {
    if (map.isConstant())
      return std::nullopt;
    SmallVector<int64_t> extents = getExtents(op);
    Parts dimensions;
    for (AffineExpr index : map.getResults()) {
      if (auto loop = dyn_cast<AffineDimExpr>(index)) {
        dimensions.push_back(loops[loop.getPosition()]);
        continue;
      }
      // The window of a loop that turns out empty has a meaningless size.
      for (auto [loop, extent] : llvm::enumerate(extents))
        if (index.isFunctionOfDim(loop) && loops[loop] == whole &&
            ShapedType::isDynamic(extent))
          return std::nullopt;
      dimensions.push_back(isa<AffineConstantExpr>(index) ? whole
                                                          : nextWindow++);
    }
    return dimensions;
  }

  /// An initializer inside the loops must start each element once.
  bool canStartInside(const Parts &dimensions) const {
    return isPartition(dimensions) &&
           llvm::none_of(llvm::seq(rootExtents.size()), [&](size_t loop) {
             return nest.cuts(loop) && isReduction(root, loop);
           });
  }

  void addTile(Operation *op, const Parts &loops) {
    unsigned tile = tiles.size();
    tiles.emplace_back().op = op;
    tiles.back().sources.resize(op->getNumOperands());
    for (auto [operand, map] :
         llvm::zip(op->getOpOperands(), getOperandMaps(op))) {
      auto producer = operand.get().getDefiningOp<linalg::LinalgOp>();
      if (!producer || producer->getBlock() != op->getBlock() ||
          !producer->isBeforeInBlock(op))
        continue;
      std::optional<Parts> dimensions = getDimensions(op, loops, map);
      bool isCarried =
          op == root &&
          cast<DestinationStyleOpInterface>(op).isDpsInit(&operand);
      if (dimensions && (!isCarried || canStartInside(*dimensions)))
        pending[producer].push_back({tile, &operand, *dimensions});
    }
  }

  /// The part of its loops on which `producer` meets `demand`, if that is
  /// legal.
  static std::optional<Parts> getLoops(linalg::LinalgOp producer,
                                       const Demand &demand) {
    for (OpResult result : producer->getResults())
      if (!producer.getIndexingMapMatchingResult(result)
               .isProjectedPermutation())
        return std::nullopt;
    AffineMap map = producer.getIndexingMapMatchingResult(
        cast<OpResult>(demand.operand->get()));
    Parts loops(producer.getNumLoops(), whole);
    llvm::SmallBitVector cut(loops.size());
    for (auto [dimension, part] : llvm::enumerate(demand.dimensions)) {
      unsigned loop = map.getDimPosition(dimension);
      if (part != whole && isReduction(producer, loop))
        return std::nullopt;
      loops[loop] = part;
      cut[loop] = part != whole;
    }
    if (findCutObstacle(producer, cut))
      return std::nullopt;
    return loops;
  }

  void planProducer(linalg::LinalgOp producer, ArrayRef<Demand> demands) {
    bool isFill = isa<linalg::FillOp>(producer);
    std::map<Parts, SmallVector<const Demand *>> copies;
    DenseSet<OpOperand *> served;
    for (const Demand &demand : demands) {
      if (std::optional<Parts> loops = getLoops(producer, demand)) {
        copies[*loops].push_back(&demand);
        served.insert(demand.operand);
      } else if (!isFill) {
        return;
      }
    }

    bool usedBefore = false;
    bool usedAfter = false;
    for (OpOperand &use : producer->getUses())
      if (!served.contains(&use) && !isa<tensor::DimOp>(use.getOwner()))
        (runsAfter(use.getOwner(), root) ? usedAfter : usedBefore) = true;
    bool once = copies.size() == 1 && isPartition(copies.begin()->first);
    bool greedy = fusion == Fusion::Greedy;
    // What has to be computed outside of the loops is not computed again in
    // them, unless it is a fill, which costs no more than reading it.
    bool mayRepeat = greedy && !usedAfter && copies.size() <= maxCopies;
    if (!isFill && (usedBefore || !(once || mayRepeat)))
      return;

    for (const auto &[loops, users] : copies) {
      unsigned tile = tiles.size();
      addTile(producer, loops);
      tiles[tile].uses = users.size();
      tiles[tile].yielded =
          usedAfter && once && !usedBefore && (greedy || !isFill);
      for (const Demand *user : users)
        tiles[user->tile].sources[user->operand->getOperandNumber()] = tile;
    }
  }

  Operation *root;
  const LoopNest &nest;
  Fusion fusion;
  SmallVector<int64_t> rootExtents;
  int64_t nextWindow;
  std::vector<PlannedTile> tiles;
  std::map<Operation *, SmallVector<Demand, 1>, LastFirst> pending;
};

} // namespace

bool runsAfter(Operation *user, Operation *op) {
  Operation *ancestor = op->getBlock()->findAncestorOpInBlock(*user);
  return !ancestor || op->isBeforeInBlock(ancestor);
}

std::vector<PlannedTile> planFusion(Operation *root, const LoopNest &nest,
                                    Fusion fusion,
                                    function_ref<bool(Operation *)> keepOut) {
  return Planner(root, nest, fusion).run(keepOut);
}

} // namespace mlird::tiling
