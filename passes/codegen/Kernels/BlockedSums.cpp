//===- BlockedSums.cpp - Keeps long f32 sums accurate ---------------------===//

#include "passes/codegen/Kernels/BlockedSums.h"

#include "passes/codegen/Kernels/Sums.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;

namespace mlird::codegen {

/// The most additions on one level. The next level has the rest of
/// `maxRoundings`.
constexpr int64_t maxRun = 128;

/// Lanes are combined by halves, and then with the trips that fill no vector.
static int64_t countLaneRoundings(int64_t lanes) {
  return lanes == 1 ? 0 : llvm::Log2_64(lanes) + 1;
}

static int64_t getMostAdditions(const Nest &nest) {
  int64_t most = 0;
  for (const Access &output : nest.outputs)
    most = std::max(most, output.additions);
  return most;
}

bool BlockedSums::isNeeded(const Nest &nest, int64_t lanes) {
  uint64_t additions = getMostAdditions(nest);
  for (Loop loop : nest.reduction) {
    int64_t extent = nest.extents[loop];
    if (ShapedType::isDynamic(extent))
      extent = INT64_MAX;
    else if (loop == nest.reduction.back())
      extent = extent / lanes + extent % lanes;
    additions = llvm::SaturatingMultiply<uint64_t>(additions, extent);
  }
  return std::cmp_greater(additions, maxRoundings - countLaneRoundings(lanes));
}

BlockedSums::BlockedSums(NestBuilder &b, int64_t lanes,
                         std::optional<int64_t> depth)
    : b(b) {
  const Nest &nest = b.nest;
  Values ones(nest.reduction.size(), b.getIndex(1));
  if (depth) {
    blockSizes = ones;
    blockSizes.back() = b.getIndex(*depth);
  }
  if (!isNeeded(nest, lanes))
    return;
  llvm::copy_if(nest.outputs, std::back_inserter(sums),
                [](const Access &output) { return output.additions != 0; });
  int64_t additions = getMostAdditions(nest);
  int64_t trips = depth.value_or(std::max<int64_t>(maxRun / additions, 1));
  if (!depth)
    blockSizes = chooseSizes(ones, trips, lanes);
  int64_t left = maxRoundings - trips * additions - countLaneRoundings(lanes);
  groupSizes = chooseSizes(blockSizes, std::clamp<int64_t>(left, 1, maxRun),
                           /*lanes=*/1);
}

BlockedSums BlockedSums::withoutBlocks(NestBuilder &b) {
  BlockedSums sums(b);
  sums.groupSizes = std::exchange(sums.blockSizes, {});
  return sums;
}

/// Sizes that hold at most `count` pieces of the sizes `units`. Inner loops are
/// taken whole while they fit, so at most one loop is cut into runs, and those
/// outside it go trip by trip. With static extents it all folds.
Values BlockedSums::chooseSizes(ValueRange units, int64_t count,
                                int64_t lanes) {
  Value one = b.getIndex(1), room = b.getIndex(count);
  Values sizes(units.size());
  for (size_t n : llvm::reverse(llvm::seq(units.size()))) {
    Value width = b.getIndex(n + 1 == units.size() ? lanes : 1);
    sizes[n] = b.createOrFold<arith::MulIOp>(
        b.createOrFold<arith::MulIOp>(units[n], width), room);
    Value pieces = b.createOrFold<arith::CeilDivUIOp>(
        b.getExtent(b.nest.reduction[n]), units[n]);
    // Each piece that fills no vector is a step of its own.
    Value steps = b.createOrFold<arith::AddIOp>(
        b.createOrFold<arith::DivUIOp>(pieces, width),
        b.createOrFold<arith::RemUIOp>(pieces, width));
    if (room != one)
      room = b.createOrFold<arith::MaxUIOp>(
          b.createOrFold<arith::DivUIOp>(
              room, b.createOrFold<arith::MaxUIOp>(steps, one)),
          one);
    if (isOneInteger(room))
      room = one;
  }
  return sizes;
}

void BlockedSums::forBlocks(function_ref<void()> emit) {
  b.forPieces(blockSizes, emit);
}

Value BlockedSums::start(const Access &output, Lanes lanes) {
  if (sums.empty() || output.additions == 0)
    return b.load(output, lanes);
  return b.spread(createNegativeZero(b, output.argument.getType()), lanes);
}

Value BlockedSums::finish(Value part, const Access &output, Lanes lanes) {
  if (sums.empty() || output.additions == 0)
    return part;
  return addToTotal(b, b.load(output, lanes), part);
}

/// A total for each point of `loops`, or none if it turns out that one group
/// does.
Value BlockedSums::allocateTotals(const Access &output, ArrayRef<Loop> loops,
                                  Value isUsed) {
  SmallVector<OpFoldResult> sizes;
  for (Loop loop : loops) {
    Value size = b.getExtent(loop);
    if (sizes.empty())
      size = b.createOrFold<arith::SelectOp>(isUsed, size, b.getIndex(0));
    sizes.push_back(getAsOpFoldResult(size));
  }
  return memref::AllocOp::create(b, sizes,
                                 getTotalType(output.argument.getType()));
}

/// One loop starts, continues and ends the totals, to keep the code small.
void BlockedSums::endGroup(ArrayRef<Loop> loops, ValueRange totals) {
  Value isFirst = b.isFirstPiece(), isLast = b.isLastPiece();
  b.forAll(loops, [&] {
    // Beside the work of a group of blocks, its speed does not show.
    if (!loops.empty() && !blockSizes.empty())
      b.keepLoopSmall();
    Values indices;
    for (Loop loop : loops)
      indices.push_back(b.position[loop]);
    for (auto [output, buffer] : llvm::zip_equal(sums, totals)) {
      Type type = output.argument.getType();
      Value before = memref::LoadOp::create(b, buffer, indices);
      before = arith::SelectOp::create(
          b, isFirst, createNegativeZero(b, before.getType()), before);
      Value total = addToTotal(b, before, b.load(output, Lanes()));
      memref::StoreOp::create(b, total, buffer, indices);
      Value result = convertSum(b, total, type);
      b.store(arith::SelectOp::create(b, isLast, result,
                                      createNegativeZero(b, type)),
              output, Lanes());
    }
  });
}

void BlockedSums::forGroups(ArrayRef<Loop> outer, function_ref<void()> emit) {
  Value hasSeveral = arith::ConstantIntOp::create(b, b.getI1Type(), 0);
  for (auto [loop, size] : llvm::zip(b.nest.reduction, groupSizes))
    hasSeveral = b.createOrFold<arith::OrIOp>(
        hasSeveral, b.createOrFold<arith::CmpIOp>(arith::CmpIPredicate::sgt,
                                                  b.getExtent(loop), size));
  if (isZeroInteger(hasSeveral))
    return b.forAll(outer, emit);

  Loops inner = llvm::filter_to_vector(b.nest.parallel, [&](Loop loop) {
    return !llvm::is_contained(outer, loop);
  });
  Values totals = llvm::map_to_vector(sums, [&](const Access &output) {
    return allocateTotals(output, inner, hasSeveral);
  });
  b.forAll(outer, [&] {
    b.forPieces(groupSizes, [&] {
      emit();
      auto branch = scf::IfOp::create(b, hasSeveral, /*withElseRegion=*/false);
      OpBuilder::InsertionGuard guard(b);
      b.setInsertionPoint(branch.thenYield());
      endGroup(inner, totals);
    });
  });
  for (Value buffer : totals)
    memref::DeallocOp::create(b, buffer);
}

} // namespace mlird::codegen
