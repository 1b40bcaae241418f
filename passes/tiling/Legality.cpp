//===- Legality.cpp - Which loops of an op can be cut ---------------------===//

#include "passes/tiling/Legality.h"

#include "passes/tiling/Tiling.h"

#include "mlir/Analysis/SliceAnalysis.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "mlir/Interfaces/ValueBoundsOpInterface.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using llvm::formatv;
using llvm::SmallBitVector;

namespace mlird::tiling {
namespace {

using Obstacle = std::optional<std::string>;

/// Keeps the arithmetic on offsets far from overflow.
constexpr int64_t maxTileSize = std::numeric_limits<int32_t>::max();

/// [tiled-falling-index] Upstream slices an operand from the index of a tile's
/// first iteration to that of its last, and keeps the map. So an index must
/// never fall, and must move by the same steps in every tile.
bool isSliceable(AffineExpr index, const SmallBitVector &cut) {
  if (auto constant = dyn_cast<AffineConstantExpr>(index))
    return constant.getValue() >= 0;
  auto binary = dyn_cast<AffineBinaryOpExpr>(index);
  if (!binary)
    return isa<AffineDimExpr>(index);
  if (!isSliceable(binary.getLHS(), cut) || !isSliceable(binary.getRHS(), cut))
    return false;
  if (index.getKind() == AffineExprKind::Add)
    return true;
  auto factor = dyn_cast<AffineConstantExpr>(binary.getRHS());
  if (!factor || factor.getValue() == 0 ||
      index.getKind() == AffineExprKind::Mod)
    return false;
  return index.getKind() == AffineExprKind::Mul ||
         llvm::none_of(cut.set_bits(), [&](unsigned loop) {
           return index.isFunctionOfDim(loop);
         });
}

Obstacle findMapObstacle(linalg::LinalgOp op, const SmallBitVector &cut) {
  for (OpOperand &operand : op->getOpOperands()) {
    for (AffineExpr index : op.getMatchingIndexingMap(&operand).getResults()) {
      if (op.isDpsInit(&operand) &&
          !isa<AffineDimExpr, AffineConstantExpr>(index))
        return formatv("it writes operand {0} at '{1}', which is not one loop",
                       operand.getOperandNumber(), index);
      if (!isSliceable(index, cut))
        return formatv("it reads operand {0} at '{1}', which does not rise "
                       "evenly from tile to tile",
                       operand.getOperandNumber(), index);
    }
  }
  return std::nullopt;
}

Value getViewedBuffer(Value value) {
  while (auto view = value.getDefiningOp<ViewLikeOpInterface>())
    value = view.getViewSource();
  return value;
}

/// False for a buffer that a branch, a loop or a call has chosen.
bool hasKnownOrigin(Value buffer) {
  if (auto argument = dyn_cast<BlockArgument>(buffer))
    return argument.getOwner()->isEntryBlock() &&
           isa<FunctionOpInterface>(argument.getOwner()->getParentOp());
  return isa<memref::AllocOp, memref::AllocaOp, memref::GetGlobalOp>(
      buffer.getDefiningOp());
}

bool mayShareBuffer(Value a, Value b) {
  if (!isa<BaseMemRefType>(a.getType()))
    return false;
  a = getViewedBuffer(a);
  b = getViewedBuffer(b);
  auto first = a.getDefiningOp<memref::GetGlobalOp>(),
       second = b.getDefiningOp<memref::GetGlobalOp>();
  return a == b || !hasKnownOrigin(a) || !hasKnownOrigin(b) ||
         (first && second && first.getName() == second.getName());
}

Obstacle findOverlap(linalg::LinalgOp op) {
  for (OpOperand &output : op.getDpsInitsMutable()) {
    for (OpOperand &other : op->getOpOperands()) {
      bool sameElements =
          other.get() == output.get() && op.getMatchingIndexingMap(&other) ==
                                             op.getMatchingIndexingMap(&output);
      if (!sameElements && mayShareBuffer(other.get(), output.get()))
        return formatv("operand {0} may share a buffer with output operand {1}",
                       other.getOperandNumber(), output.getOperandNumber());
    }
  }
  return std::nullopt;
}

Obstacle findStructuredObstacle(linalg::LinalgOp op,
                                const SmallBitVector &cut) {
  for (Operation &inner : *op.getBlock())
    if (!isMemoryEffectFree(&inner))
      return formatv("'{0}' in its body has side effects", inner.getName());
  if (Obstacle obstacle = findMapObstacle(op, cut))
    return obstacle;
  if (op.hasPureTensorSemantics())
    return std::nullopt;
  if (!op.hasPureBufferSemantics())
    return "it mixes tensors and buffers";
  return findOverlap(op);
}

/// Whether each output is only ever combined by one associative, commutative
/// op. Float sums and products count.
bool reducesInAnyOrder(linalg::LinalgOp op) {
  return llvm::all_of(llvm::seq(op.getNumDpsInits()), [&](int64_t output) {
    SmallVector<Operation *> combiners;
    return matchReduction(op.getRegionOutputArgs(), output, combiners) &&
           combiners.size() == 1 &&
           op.getRegionOutputArgs()[output].hasOneUse() &&
           isa<arith::AddFOp, arith::AddIOp, arith::MulFOp, arith::MulIOp,
               arith::AndIOp, arith::OrIOp, arith::XOrIOp, arith::MaximumFOp,
               arith::MinimumFOp, arith::MaxNumFOp, arith::MinNumFOp,
               arith::MaxSIOp, arith::MinSIOp, arith::MaxUIOp, arith::MinUIOp>(
               combiners.front());
  });
}

Obstacle findReductionObstacle(Operation *op, const LoopNest &nest) {
  bool outermost = true;
  for (auto [loop, extent] : llvm::enumerate(getExtents(op))) {
    if (!isReduction(op, loop))
      continue;
    if (nest.cuts(loop) && nest.forall)
      return formatv("loop {0} is a reduction, which scf.forall would run in "
                     "parallel",
                     loop);
    if (extent == 1)
      continue;
    auto structured = dyn_cast<linalg::LinalgOp>(op);
    if (nest.cuts(loop) && !outermost &&
        !(structured && reducesInAnyOrder(structured)))
      return formatv("cutting loop {0} would reorder a reduction that may "
                     "depend on its order",
                     loop);
    outermost = false;
  }
  return std::nullopt;
}

bool isEmptyDimension(Value value, int64_t dimension) {
  auto type = cast<ShapedType>(value.getType());
  if (!type.isDynamicDim(dimension))
    return type.getDimSize(dimension) == 0;
  // The analysis takes far more than linear time in the values that it follows,
  // and solves a whole system of constraints at each select.
  constexpr int mostValues = 32;
  int followed = 0;
  auto hasGoneFar = [&](Value next, auto &&...) {
    return ++followed > mostValues || next.getDefiningOp<arith::SelectOp>();
  };
  FailureOr<int64_t> size = ValueBoundsConstraintSet::computeConstantBound(
      presburger::BoundType::EQ, {value, dimension}, hasGoneFar);
  return succeeded(size) && *size == 0;
}

} // namespace

SmallVector<int64_t> getExtents(Operation *op) {
  if (auto structured = dyn_cast<linalg::LinalgOp>(op))
    return structured.getStaticLoopRanges();
  size_t loops = cast<TilingInterface>(op).getLoopIteratorTypes().size();
  if (auto softmax = dyn_cast<linalg::SoftmaxOp>(op))
    return llvm::to_vector(softmax.getInputOperandType().getShape());
  return SmallVector<int64_t>(loops, ShapedType::kDynamic);
}

bool hasEmptyLoop(Operation *op) {
  return llvm::any_of(op->getOperands(), [](Value operand) {
    auto type = dyn_cast<ShapedType>(operand.getType());
    return type && type.hasRank() &&
           llvm::any_of(llvm::seq(type.getRank()), [&](int64_t dimension) {
             return isEmptyDimension(operand, dimension);
           });
  });
}

SmallVector<AffineMap> getOperandMaps(Operation *op) {
  if (auto structured = dyn_cast<linalg::LinalgOp>(op))
    return structured.getIndexingMapsArray();
  if (auto softmax = dyn_cast<linalg::SoftmaxOp>(op))
    return SmallVector<AffineMap>(
        2, AffineMap::getMultiDimIdentityMap(softmax.getInputOperandRank(),
                                             op->getContext()));
  return {};
}

bool isReduction(Operation *op, unsigned loop) {
  if (cast<TilingInterface>(op).getLoopIteratorTypes()[loop] !=
      utils::IteratorType::parallel)
    return true;
  auto structured = dyn_cast<linalg::LinalgOp>(op);
  return structured &&
         llvm::any_of(structured.getDpsInitsMutable(), [&](OpOperand &output) {
           return !structured.getMatchingIndexingMap(&output).isFunctionOfDim(
               loop);
         });
}

Obstacle findCutObstacle(Operation *op, const SmallBitVector &cut) {
  if (op->getParentOfType<TilingInterface>())
    return "it is in the body of another tileable op";
  for (Type type : op->getOperandTypes())
    if (auto tensor = dyn_cast<RankedTensorType>(type);
        tensor && tensor.getEncoding())
      return "an operand has an encoding";
  // [tiled-empty-loop] Upstream takes a size of 0 for a loop that is not cut,
  // and then gives the later loops the wrong offsets.
  if (hasEmptyLoop(op))
    return "an operand has no elements";
  if (auto structured = dyn_cast<linalg::LinalgOp>(op))
    return findStructuredObstacle(structured, cut);
  if (!isa<linalg::SoftmaxOp, linalg::PackOp, linalg::UnPackOp, tensor::PadOp>(
          op))
    return "its tiles are not known to be independent";
  if (op->getNumResults() == 0)
    return "it works on buffers";
  if (auto softmax = dyn_cast<linalg::SoftmaxOp>(op);
      softmax && cut.test(softmax.getDimension()))
    return formatv("loop {0} is the axis that it normalizes",
                   softmax.getDimension());
  if (auto pad = dyn_cast<tensor::PadOp>(op);
      pad && !pad.getConstantPaddingValue())
    return "its padding value is not the same everywhere";
  return std::nullopt;
}

Obstacle findMalformed(const LoopNest &nest) {
  for (int64_t size : nest.sizes)
    if (size < 0 || size > maxTileSize)
      return formatv("tile size {0} is not between 0 and {1}", size,
                     maxTileSize);
  if (!isPermutationVector(nest.interchange))
    return formatv(
        "interchange [{0}] is not a permutation of 0 to {1}",
        llvm::make_range(nest.interchange.begin(), nest.interchange.end()),
        nest.interchange.size() - 1);
  if (!nest.mapping.empty() && nest.mapping.size() != nest.countCuts())
    return formatv("the mapping has {0} entries for {1} tiled loops",
                   nest.mapping.size(), nest.countCuts());
  for (Attribute entry : nest.mapping)
    if (llvm::count(nest.mapping, entry) > 1)
      return formatv("the mapping names {0} twice", entry);
  return std::nullopt;
}

Obstacle findObstacle(Operation *op, const LoopNest &nest) {
  if (Obstacle malformed = findMalformed(nest))
    return malformed;
  if (!isa<TilingInterface>(op))
    return "it does not implement TilingInterface";
  size_t loops = getExtents(op).size();
  if (nest.sizes.size() > loops)
    return formatv("there are {0} tile sizes for its {1} loops",
                   nest.sizes.size(), loops);
  if (nest.interchange.size() > loops)
    return formatv("the interchange has {0} entries for its {1} loops",
                   nest.interchange.size(), loops);
  if (nest.countCuts() == 0)
    return std::nullopt;
  SmallBitVector cut(loops);
  for (unsigned loop = 0; loop < loops; ++loop)
    cut[loop] = nest.cuts(loop);
  if (Obstacle obstacle = findCutObstacle(op, cut))
    return obstacle;
  return findReductionObstacle(op, nest);
}

} // namespace mlird::tiling
