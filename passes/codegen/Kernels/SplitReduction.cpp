//===- SplitReduction.cpp - A share of a sum in each lane -----------------===//

// A sum of each row becomes, for a few rows at a time:
//
//   partial = [-0.0, ...]
//   for k step 16: partial += x[i, k : k + 16]
//   for the k that are left: out[i] += x[i, k]
//   out[i] += the sum of partial's lanes

#include "passes/codegen/Kernels/BlockedSums.h"
#include "passes/codegen/Kernels/Kernels.h"

#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;

namespace mlird::codegen {

/// Rows hide the combiner's latency, and each is a stream for the prefetcher.
constexpr int64_t maxRows = 4;

/// Whether a term may be combined twice, to the same effect.
static bool isIdempotent(Operation *op) {
  return isa<arith::MaximumFOp, arith::MinimumFOp, arith::MaxNumFOp,
             arith::MinNumFOp, arith::MaxSIOp, arith::MinSIOp, arith::MaxUIOp,
             arith::MinUIOp, arith::AndIOp, arith::OrIOp>(op);
}

/// A product of floats is not split: its parts could overflow where it does
/// not.
bool canSplitReduction(const Nest &nest, bool reassociate) {
  Operation *op = nest.getCombiner();
  return op && (isIdempotent(op) ||
                isa<arith::AddIOp, arith::MulIOp, arith::XOrIOp>(op) ||
                (reassociate && isa<arith::AddFOp>(op)));
}

/// A value that changes nothing in a reduction that starts from `initial`.
static Value getNeutral(NestBuilder &b, Operation *combiner, Value initial) {
  if (isIdempotent(combiner))
    return initial;
  Type type = initial.getType();
  if (isa<FloatType>(type))
    return arith::ConstantOp::create(b, b.getFloatAttr(type, -0.0));
  return arith::ConstantIntOp::create(b, type,
                                      isa<arith::MulIOp>(combiner) ? 1 : 0);
}

/// Combines the lanes of `partial` with `total`. All but integer sums go by
/// halves.
static Value combineLanes(NestBuilder &b, Operation *combiner, Value partial,
                          Value total) {
  // See [sum-by-halves] in Workarounds.h.
  if (isa<arith::AddIOp>(combiner))
    return vector::ReductionOp::create(b, vector::CombiningKind::ADD, partial,
                                       total);
  auto combine = [&](Value x, Value y) {
    return b
        .OpBuilder::create(b.getLoc(), combiner->getName().getIdentifier(),
                           {x, y}, x.getType())
        ->getResult(0);
  };
  auto slice = [&](int64_t begin, int64_t end) -> Value {
    return vector::ShuffleOp::create(b, partial, partial,
                                     llvm::to_vector(llvm::seq(begin, end)));
  };
  int64_t count = cast<VectorType>(partial.getType()).getNumElements();
  for (; count > 1; count /= 2) {
    Value low = slice(0, count / 2);
    partial = combine(low, slice(count / 2, count));
  }
  return combine(total, vector::ExtractOp::create(b, partial, int64_t{0}));
}

/// Adds the current block to `count` results. `goToRow` moves the position to
/// one of them.
static void emitRows(NestBuilder &b, BlockedSums &blocks, Lanes lanes,
                     int64_t count, function_ref<void(int64_t)> goToRow) {
  const Nest &nest = b.nest;
  const Access &output = nest.outputs.front();
  Operation *combiner = nest.getCombiner();
  Lanes scalar{lanes.loop, 1};
  auto accumulate = [&](Value begin, Value end, Lanes width, ValueRange sums) {
    return b.forRange(width.loop, begin, end, width.count, sums,
                      [&](ValueRange carried) {
                        Values next;
                        for (auto [row, sum] : llvm::enumerate(carried)) {
                          goToRow(static_cast<int64_t>(row));
                          IRMapping arguments;
                          for (const Access &input : nest.inputs)
                            arguments.map(input.argument, b.load(input, width));
                          arguments.map(output.argument, sum);
                          next.append(b.emitBody(arguments, width));
                        }
                        return next;
                      });
  };

  // The loops carry a scalar for each row, then a vector for each.
  Values sums;
  for (int64_t row : llvm::seq(count)) {
    goToRow(row);
    sums.push_back(blocks.start(output, scalar));
  }
  for (int64_t row : llvm::seq(count))
    sums.push_back(b.spread(getNeutral(b, combiner, sums[row]), lanes));
  Span span = b.getSpan(lanes.loop);
  Value split = b.getWholeSteps(lanes.loop, lanes.count);
  split = isEqualConstantIntOrValue(split, b.getExtent(lanes.loop))
              ? span.end
              : b.createOrFold<arith::MinSIOp>(split, span.end);
  sums = b.forAll(
      ArrayRef(nest.reduction).drop_back(), sums, [&](ValueRange carried) {
        Values partials =
            accumulate(span.begin, split, lanes, carried.take_back(count));
        Values next =
            accumulate(split, span.end, scalar, carried.take_front(count));
        next.append(partials);
        return next;
      });
  // Rows may repeat, so all are loaded before any is stored.
  for (int64_t row : llvm::seq(count)) {
    goToRow(row);
    sums[row] =
        blocks.finish(combineLanes(b, combiner, sums[count + row], sums[row]),
                      output, scalar);
  }
  for (int64_t row : llvm::seq(count)) {
    goToRow(row);
    b.store(sums[row], output, scalar);
  }
}

void emitSplitReduction(NestBuilder &b, int64_t lanes) {
  const Nest &nest = b.nest;
  // A promise of no overflow holds for the original order alone.
  Operation *combiner = nest.getCombiner();
  if (isa<arith::ArithIntegerOverflowFlagsInterface>(combiner))
    combiner->setAttr("overflowFlags",
                      b.getAttr<arith::IntegerOverflowFlagsAttr>(
                          arith::IntegerOverflowFlags::none));

  // LLVM splits a vector that is wider than a register.
  Loop last = nest.reduction.back();
  int64_t widest = lanes * (nest.parallel.empty() ? 4 : 2);
  while (lanes < widest && nest.mayReach(last, 8 * lanes))
    lanes *= 2;
  BlockedSums blocks(b, lanes);
  auto emitBlocks = [&](int64_t rows, function_ref<void(int64_t)> goToRow) {
    blocks.forBlocks(
        [&] { emitRows(b, blocks, {last, lanes}, rows, goToRow); });
  };
  if (nest.parallel.empty())
    return blocks.forGroups({}, [&] { emitBlocks(1, [](int64_t) {}); });

  Loop rowLoop = nest.parallel.back();
  int64_t rows =
      nest.mayReach(rowLoop, maxRows) ? maxRows : nest.extents[rowLoop];
  blocks.forGroups(ArrayRef(nest.parallel).drop_back(), [&] {
    b.forTiles(rowLoop, b.getIndex(0), b.getExtent(rowLoop), rows, [&] {
      Values trips = b.getClampedTrips(rowLoop, rows);
      emitBlocks(rows, [&](int64_t row) { b.position[rowLoop] = trips[row]; });
    });
  });
}

} // namespace mlird::codegen
