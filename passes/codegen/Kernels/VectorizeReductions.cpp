//===- VectorizeReductions.cpp - Picks a kernel for each op ---------------===//

#include "passes/codegen/Kernels/BlockedSums.h"
#include "passes/codegen/Kernels/Kernels.h"
#include "passes/codegen/Kernels/Steps.h"
#include "passes/codegen/Kernels/Sums.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;

namespace mlird::codegen {
namespace {

/// Less work than this is not worth the code.
constexpr int64_t minPoints = 512;
/// 6 x 2 accumulators and their operands fill 16 vector registers.
constexpr int64_t maxTileRows = 6, tileVectors = 2;
/// A longer body needs the registers itself.
constexpr size_t maxTiledBodyOps = 12;
/// The tile for inputs that are read once.
constexpr int64_t streamVectors = 4, streamDepth = 8;
constexpr int64_t minColumns = 4;

struct VectorizeReductions : PassWrapper<VectorizeReductions, OperationPass<>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(VectorizeReductions)

  explicit VectorizeReductions(const VectorizeOptions &options)
      : options(options) {}

  StringRef getName() const override { return "VectorizeReductions"; }
  void getDependentDialects(DialectRegistry &registry) const override {
    registry.insert<affine::AffineDialect, arith::ArithDialect,
                    LLVM::LLVMDialect, memref::MemRefDialect, scf::SCFDialect,
                    vector::VectorDialect>();
  }
  void runOnOperation() override;

  VectorizeOptions options;
};

} // namespace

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

/// Emits loops that do the work of `op`, or fails and changes nothing.
static LogicalResult vectorize(linalg::LinalgOp op, const Nest &nest,
                               const VectorizeOptions &options) {
  if (!nest.worksOnVectors() || !isWorthwhile(nest))
    return failure();
  int64_t lanes = options.vectorBits / nest.getElementBits();
  Loop last = nest.reduction.back();
  bool canSplit = canSplitReduction(nest, options.reassociate) &&
                  nest.streamsAlong(last) && nest.mayReach(last, lanes);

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
    return failure();

  if (options.reassociate)
    allowFusedMultiplyAdd(nest);
  NestBuilder b(op, nest);
  if (tile)
    emitResultTiles(b, *tile);
  else
    emitSplitReduction(b, lanes);
  return success();
}

void VectorizeReductions::runOnOperation() {
  getOperation()->walk([&](linalg::LinalgOp op) {
    std::optional<Nest> nest = Nest::match(op, options.reassociate);
    if (!nest) {
      auto generic = dyn_cast<linalg::GenericOp>(op.getOperation());
      if (generic && op.hasPureBufferSemantics() && options.reassociate)
        widenSums(generic);
      return;
    }
    if (failed(vectorize(op, *nest, options))) {
      if (!BlockedSums::isNeeded(*nest))
        return;
      NestBuilder b(op, *nest);
      emitPlainLoops(b);
    }
    op.erase();
  });
}

std::unique_ptr<Pass>
createVectorizeReductionsPass(const VectorizeOptions &options) {
  return std::make_unique<VectorizeReductions>(options);
}

} // namespace mlird::codegen
