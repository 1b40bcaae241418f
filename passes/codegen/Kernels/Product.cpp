//===- Product.cpp - Recognizes a sum of products -------------------------===//

#include "passes/codegen/Kernels/Product.h"

#include "mlir/Dialect/Arith/IR/Arith.h"

using namespace mlir;

namespace mlird::codegen {

static std::optional<Product::Factor> matchFactor(linalg::LinalgOp op,
                                                  Value value) {
  Product::Factor factor{};
  while (Operation *cast = value.getDefiningOp()) {
    if (cast->getBlock() != op.getBlock() ||
        !isa<arith::ExtFOp, arith::ExtSIOp, arith::ExtUIOp, arith::SIToFPOp,
             arith::UIToFPOp>(cast))
      return std::nullopt;
    factor.casts.insert(factor.casts.begin(), cast);
    value = cast->getOperand(0);
  }
  factor.argument = cast<BlockArgument>(value);
  if (factor.argument.getOwner() != op.getBlock() ||
      !value.getType().isSignlessIntOrFloat())
    return std::nullopt;
  factor.operand = op.getMatchingOpOperand(factor.argument);
  if (!op.isDpsInput(factor.operand) ||
      !isa<RankedTensorType, MemRefType>(factor.operand->get().getType()))
    return std::nullopt;
  return factor;
}

static std::optional<Loop> findColumn(linalg::LinalgOp op) {
  SmallVector<int64_t> extents = op.getStaticLoopRanges();
  AffineMap map = op.getMatchingIndexingMap(op.getDpsInitOperand(0));
  if (!map.isProjectedPermutation(/*allowZeroInResults=*/true))
    return std::nullopt;
  for (AffineExpr index : llvm::reverse(map.getResults())) {
    auto loop = dyn_cast<AffineDimExpr>(index);
    int64_t extent = loop ? extents[loop.getPosition()] : 1;
    if (ShapedType::isDynamic(extent) || extent >= minColumns)
      return loop.getPosition();
    if (extent != 1)
      break;
  }
  return std::nullopt;
}

std::optional<Product> Product::match(linalg::LinalgOp op) {
  if (op.getNumDpsInits() != 1 || op.getNumReductionLoops() == 0)
    return std::nullopt;
  Block *body = op.getBlock();
  Operation *add = body->getTerminator()->getOperand(0).getDefiningOp();
  if (!isa_and_present<arith::AddFOp, arith::AddIOp>(add) ||
      !add->getResult(0).getType().isSignlessIntOrFloat())
    return std::nullopt;
  Value sum = op.getMatchingBlockArgument(op.getDpsInitOperand(0));
  bool isSumFirst = add->getOperand(0) == sum;
  Operation *multiply = add->getOperand(isSumFirst ? 1 : 0).getDefiningOp();
  if (add->getOperand(isSumFirst ? 0 : 1) != sum ||
      !isa_and_present<arith::MulFOp, arith::MulIOp>(multiply))
    return std::nullopt;
  std::optional<Factor> scalars = matchFactor(op, multiply->getOperand(0)),
                        panel = matchFactor(op, multiply->getOperand(1));
  std::optional<Loop> column = findColumn(op);
  if (!scalars || !panel || !column ||
      body->getOperations().size() !=
          scalars->casts.size() + panel->casts.size() + 3)
    return std::nullopt;

  auto hasColumns = [&](const Factor &factor) {
    return op.getMatchingIndexingMap(factor.operand).isFunctionOfDim(*column);
  };
  if (hasColumns(*scalars) == hasColumns(*panel))
    return std::nullopt;
  if (hasColumns(*scalars))
    std::swap(scalars, panel);
  return Product{op, *scalars, *panel, *column, multiply, add};
}

void Product::sortReduction(Loops &loops) const {
  ArrayRef<AffineExpr> indices =
      linalg::LinalgOp(op).getMatchingIndexingMap(scalars.operand).getResults();
  auto countLaterDimensions = [&](Loop loop) {
    return llvm::find_if(
               llvm::reverse(indices),
               [&](AffineExpr index) { return index.isFunctionOfDim(loop); }) -
           indices.rbegin();
  };
  llvm::sort(loops, [&](Loop x, Loop y) {
    return std::pair(countLaterDimensions(y), x) <
           std::pair(countLaterDimensions(x), y);
  });
}

template <typename Cast>
static bool isExtended(const Product::Factor &factor, unsigned bits) {
  return factor.argument.getType().isInteger(bits) && !factor.casts.empty() &&
         llvm::all_of(factor.casts, llvm::IsaPred<Cast>);
}

int64_t Product::getDotSize(const Target &target, bool hasSmallWeights) const {
  if (!getSumType().isInteger(32))
    return 1;
  bool hasBytes = isExtended<arith::ExtSIOp>(panel, 8);
  if (hasBytes && isExtended<arith::ExtUIOp>(scalars, 8))
    return multipliesBytes(target, hasSmallWeights) ? 4 : 1;
  return isExtended<arith::ExtSIOp>(scalars, 16) &&
                 (hasBytes || isExtended<arith::ExtSIOp>(panel, 16))
             ? 2
             : 1;
}

/// The time for one term of all results, in multiply-adds.
static double estimateTime(const TileShape &tile, int64_t rows,
                           int64_t columns) {
  // Two units with a latency of four need eight sums to stay busy.
  constexpr int64_t minSums = 8;
  constexpr double loadTime = 0.3, loopTime = 0.5;
  double tiles = double(llvm::divideCeilSigned(rows, tile.rows)) *
                 double(llvm::divideCeilSigned(columns, tile.getColumns()));
  return tiles * (double(std::max(tile.rows * tile.vectors, minSums)) +
                  loadTime * double(tile.rows + tile.vectors) + loopTime);
}

TileShape TileShape::choose(const Target &target, Type sumType, int64_t rows,
                            int64_t columns, int64_t block) {
  // Each row needs a register for its address.
  constexpr int64_t maxRows = 8, maxVectors = 8;
  // A wider panel outgrows the cache, unless it is hardly read twice.
  constexpr int64_t maxSharedVectors = 4, fewRows = 3;
  // For a scalar and a product.
  constexpr int64_t spareRegisters = 2;
  // Stand in for dynamic sizes. Every number of rows divides the first.
  constexpr int64_t usualRows = 840, usualColumns = 128;
  rows = ShapedType::isStatic(rows) ? rows : usualRows;
  columns = ShapedType::isStatic(columns) ? columns : usualColumns;

  int64_t lanes =
      std::min<int64_t>(target.vectorBits / sumType.getIntOrFloatBitWidth(),
                        llvm::PowerOf2Ceil(std::max<int64_t>(columns, 1)));
  while (block % lanes != 0)
    lanes /= 2;
  TileShape best{1, 1, lanes};
  for (TileShape tile = best; tile.vectors <= maxVectors; ++tile.vectors) {
    // Other CPUs can share blocks whose size is a power of two.
    if ((tile.vectors > maxSharedVectors && rows > fewRows) ||
        (target.vectorBits < 512 && !llvm::isPowerOf2_64(tile.vectors)) ||
        (block % tile.getColumns() != 0 && tile.getColumns() % block != 0))
      continue;
    for (tile.rows = 1; tile.rows <= std::min(rows, maxRows); ++tile.rows)
      if ((tile.rows + 1) * tile.vectors + spareRegisters <=
              target.vectorRegisters &&
          estimateTime(tile, rows, columns) < estimateTime(best, rows, columns))
        best = tile;
  }
  return best;
}

} // namespace mlird::codegen
