//===- ProductTiles.cpp - Matrix products and convolutions ----------------===//

// A matmul in tiles of 6 x 16 becomes:
//
//   for each task (some rows, and a strip of 16 columns):
//     totals[:, :] = start                       // On the stack.
//     for each block of at most 128 terms:       // Its panel fits the cache.
//       for i step 6:
//         tile = 0
//         for k in the block: tile += A[i : i + 6, k] * panel[k, :]
//         totals[i : i + 6, :] += tile
//     for i: C[i, strip] = epilogue(totals[i, :])
//
// The rows of a convolution are its positions, all counted as one loop. Only
// the epilogue knows where the rows and the columns end, so there is one copy
// of the tile's code. With one block, it follows each tile at once.

#include "passes/codegen/Kernels/Attributes.h"
#include "passes/codegen/Kernels/DotProducts.h"
#include "passes/codegen/Kernels/Kernels.h"
#include "passes/codegen/Kernels/Panel.h"
#include "passes/codegen/Kernels/Sums.h"
#include "passes/codegen/Target/ByteWidth.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;

namespace mlird::codegen {
namespace {

/// The steps of a block.
constexpr int64_t usualBlock = 128, shortBlock = 64;
constexpr int64_t maxTotalsBytes = 36864, maxTaskRows = 264;
/// So few rows at the end are quicker one by one than in a whole tile.
constexpr int64_t maxSingleRows = 2;
constexpr size_t shortEpilogueOps = 8;

class ProductEmitter {
public:
  ProductEmitter(NestBuilder &b, const Product &product, const Target &target);
  void emit();

private:
  void planBlocks();
  void planTasks();
  void emitTask(Value firstRow);
  void goToRow(Value row);
  void emitTiles(Value firstRow, Value firstTotal);
  void emitTile(Value firstRow, int64_t rows, Value firstTotal);
  Values multiplyAdd(ValueRange sums, ValueRange rowOffsets);
  Value addTerm(Value sum, Value scalars, Value vector);
  void forTotals(Value begin, Value end, bool isShort,
                 function_ref<void(Lanes, Value)> emit);
  void finishRows(Value begin, Value end);

  NestBuilder &b;
  const Nest &nest;
  const Product &product;
  const Target &target;
  const Access &scalars;
  /// The parallel loops that share the panel, and those that do not.
  Loops rowLoops, batchLoops;
  int64_t staticRows;
  std::optional<Packing> packing;
  /// The terms that one step adds.
  int64_t depth;
  TileShape tile;
  Lanes lanes;
  Panel panel;

  SmallVector<int64_t> blockSizes;
  /// Whether a tile starts from the nest's start, and gets all its terms.
  bool isOneStep = false;
  /// Whether each block is summed from zero, which keeps a long sum accurate.
  bool addsParts = false;
  Type totalType;
  int64_t taskRows = 0;
  Value rowCount, totals, firstColumn;
};

} // namespace

static Loops getOtherLoops(const Nest &nest, const Product &product,
                           bool changePanel) {
  const Access &panel = findAccess(nest, product.panel);
  return llvm::filter_to_vector(llvm::drop_end(nest.parallel), [&](Loop loop) {
    return panel.variesWith(loop) == changePanel;
  });
}

bool suitsProductTiles(const Nest &nest, const Product &product) {
  // A vector times a wide matrix is better read in the order of memory.
  constexpr int64_t maxStride = 512;
  if (nest.reduction.empty() || nest.parallel.empty() ||
      nest.parallel.back() != product.column)
    return false;
  if (Packing::find(nest, product) ||
      !getOtherLoops(nest, product, /*changePanel=*/false).empty())
    return true;
  const Access &panel = findAccess(nest, product.panel);
  std::optional<int64_t> stride = panel.getDistance(nest.reduction.back(), 1);
  return ShapedType::isStatic(nest.extents[product.column]) &&
         panel.isContiguousIn(product.column) && stride && *stride <= maxStride;
}

/// Bytes that have no instruction are split in two, which takes more registers.
static Target leaveRegisters(Target target, const Product &product,
                             int64_t depth) {
  if (depth == 4 &&
      !multipliesBytes(target, product.op->hasAttr(smallWeightsAttribute)))
    target.vectorRegisters = target.vectorRegisters * 3 / 4;
  return target;
}

ProductEmitter::ProductEmitter(NestBuilder &b, const Product &product,
                               const Target &target)
    : b(b), nest(b.nest), product(product), target(target),
      scalars(findAccess(nest, product.scalars)),
      rowLoops(getOtherLoops(nest, product, /*changePanel=*/false)),
      batchLoops(getOtherLoops(nest, product, /*changePanel=*/true)),
      staticRows(nest.countTrips(rowLoops)),
      packing(Packing::find(nest, product)),
      depth(packing ? packing->depth : 1),
      tile(TileShape::choose(leaveRegisters(target, product, depth),
                             product.getSumType(), staticRows,
                             nest.extents[product.column],
                             packing ? packing->columns : 0)),
      lanes{product.column, tile.lanes},
      panel(b, product, tile,
            ShapedType::isStatic(staticRows)
                ? llvm::divideCeilSigned(staticRows, tile.rows)
                : staticRows),
      totalType(product.getSumType()) {
  planBlocks();
  planTasks();
}

void ProductEmitter::planBlocks() {
  // Cuts the terms into blocks, and gives the roundings that one goes through.
  int64_t blocks = 0;
  auto cut = [&](int64_t steps) {
    blockSizes = cutLoops(nest, nest.reduction,
                          std::min(steps, panel.getMostSteps()), depth);
    blocks = 1;
    for (auto [loop, size] : llvm::zip_equal(nest.reduction, blockSizes)) {
      int64_t extent = nest.extents[loop];
      int64_t pieces = ShapedType::isStatic(extent)
                           ? llvm::divideCeilSigned(extent, size)
                           : maxRoundings;
      blocks = std::min(blocks * std::min(pieces, maxRoundings), maxRoundings);
    }
    return llvm::product_of(blockSizes) + blocks;
  };
  cut(maxRoundings - 1);
  isOneStep = blocks == 1 && nest.start;
  addsParts = blocks > 1 && nest.outputs.front().additions != 0;
  if (blocks > 1 && cut(usualBlock) > maxRoundings && addsParts &&
      cut(usualBlock * 3 / 4) > maxRoundings &&
      cut(shortBlock) > maxRoundings) {
    cut(usualBlock);
    totalType = getTotalType(totalType);
  }
  panel.reserve(blockSizes);
}

void ProductEmitter::planTasks() {
  int64_t rowBytes = tile.getColumns() * getByteWidth(totalType);
  int64_t most = isOneStep ? maxTaskRows
                           : std::min(maxTaskRows, maxTotalsBytes / rowBytes);
  int64_t tiles = most / tile.rows;
  if (ShapedType::isStatic(staticRows)) {
    int64_t all = llvm::divideCeilSigned(staticRows, tile.rows);
    tiles = llvm::divideCeilSigned(all, llvm::divideCeilSigned(all, tiles));
  }
  taskRows = tiles * tile.rows;
  totals = b.reserve(totalType,
                     (isOneStep ? tile.rows : taskRows) * tile.getColumns());
}

void ProductEmitter::emit() {
  rowCount = b.getIndex(1);
  for (Loop loop : rowLoops)
    rowCount = b.createOrFold<arith::MulIOp>(rowCount, b.getExtent(loop));
  Values counts = llvm::map_to_vector(
      batchLoops, [&](Loop loop) { return b.getExtent(loop); });
  counts.push_back(b.createOrFold<arith::DivUIOp>(b.add(rowCount, taskRows - 1),
                                                  b.getIndex(taskRows)));
  counts.push_back(b.countPieces(product.column, tile.getColumns()));

  constexpr int64_t maxCountedTerms = 1 << 20;
  int64_t terms = nest.countTrips(nest.reduction);
  terms = ShapedType::isStatic(terms) ? std::min(terms, maxCountedTerms)
                                      : usualBlock;
  // One row waits for its weights.
  int64_t cycles =
      std::max<int64_t>(taskRows, 4) * tile.vectors * (terms / depth + 4) / 2;
  b.forTasks(counts, cycles, [&](ValueRange indices) {
    for (auto [loop, index] : llvm::zip_first(batchLoops, indices))
      b.position[loop] = index;
    b.enterPiece(product.column, tile.getColumns(), indices.back());
    emitTask(b.multiply(indices[batchLoops.size()], taskRows));
  });
}

void ProductEmitter::goToRow(Value row) {
  Values extents = llvm::map_to_vector(
      rowLoops, [&](Loop loop) { return b.getExtent(loop); });
  for (auto [loop, index] :
       llvm::zip_equal(rowLoops, b.delinearize(row, extents)))
    b.position[loop] = index;
}

void ProductEmitter::emitTask(Value firstRow) {
  auto getEnd = [&](Value begin, int64_t rows) {
    Value end = b.add(begin, rows);
    bool divides = ShapedType::isStatic(staticRows) && staticRows % rows == 0;
    return divides ? end : b.createOrFold<arith::MinSIOp>(end, rowCount);
  };
  Value end = getEnd(firstRow, taskRows);
  firstColumn = panel.enterStrip();
  if (isOneStep) {
    panel.enterBlock();
    return b.repeat(firstRow, end, tile.rows, [&](Value row) {
      emitTiles(row, b.getIndex(0));
      finishRows(row, getEnd(row, tile.rows));
    });
  }

  // Also the totals that stand for no result, which a tile loads.
  Value first = nest.start
                    ? convertSum(b, nest.start, totalType)
                    : arith::ConstantOp::create(b, b.getZeroAttr(totalType));
  Value rows = b.createOrFold<arith::MinSIOp>(
      b.add(b.subtract(end, firstRow), tile.rows - 1), b.getIndex(taskRows));
  b.repeat(
      b.getIndex(0), b.multiply(rows, tile.getColumns()), tile.lanes,
      [&](Value offset) { b.storeAt(b.spread(first, lanes), totals, offset); });
  if (!nest.start)
    forTotals(firstRow, end, /*isShort=*/true, [&](Lanes some, Value offset) {
      b.storeAt(convertSum(b, b.load(nest.outputs.front(), some), totalType),
                totals, offset);
    });
  Values sizes = llvm::map_to_vector(
      blockSizes, [&](int64_t size) { return b.getIndex(size); });
  b.forPieces(sizes, [&] {
    panel.enterBlock();
    b.repeat(firstRow, end, tile.rows, [&](Value row) {
      emitTiles(row, b.multiply(b.subtract(row, firstRow), tile.getColumns()));
    });
  });
  finishRows(firstRow, end);
}

/// Adds the current block to the rows of a tile. A dynamic number of rows is
/// often 1, as when text is generated.
void ProductEmitter::emitTiles(Value firstRow, Value firstTotal) {
  auto emitWhole = [&] { emitTile(firstRow, tile.rows, firstTotal); };
  if (ShapedType::isStatic(staticRows))
    return emitWhole();
  Value left = b.subtract(rowCount, firstRow);
  auto emitSingle = [&] {
    b.repeat(b.getIndex(0), left, 1, [&](Value row) {
      emitTile(b.add(firstRow, row), 1,
               b.add(firstTotal, b.multiply(row, tile.getColumns())));
    });
  };
  b.branch(
      arith::CmpIOp::create(b, arith::CmpIPredicate::sgt, left,
                            b.getIndex(std::min(maxSingleRows, tile.rows))),
      emitWhole, emitSingle);
}

/// The last row stands in for those past the end.
void ProductEmitter::emitTile(Value firstRow, int64_t rows, Value firstTotal) {
  llvm::SaveAndRestore outside(b.position);
  bool divides = ShapedType::isStatic(staticRows) && staticRows % rows == 0;
  Values rowOffsets;
  for (int64_t offset : llvm::seq(rows)) {
    Value row = b.add(firstRow, offset);
    if (!divides && offset != 0)
      row = arith::MinSIOp::create(b, row, b.add(rowCount, -1));
    goToRow(row);
    rowOffsets.push_back(b.getOffset(scalars, nest.parallel));
  }
  Values places =
      llvm::map_to_vector(llvm::seq(rows * tile.vectors), [&](int64_t n) {
        return b.add(firstTotal, n * tile.lanes);
      });
  auto loadTotal = [&](Value place) {
    return b.loadAt(totals, place, tile.lanes);
  };

  Values sums;
  if (isOneStep || addsParts)
    sums.assign(places.size(),
                b.spread(isOneStep
                             ? nest.start
                             : createNegativeZero(b, product.getSumType()),
                         lanes));
  else
    sums = llvm::map_to_vector(places, loadTotal);
  Loop last = nest.reduction.back();
  Span span = b.getSpan(last);
  Value turn = b.createOrFold<arith::DivUIOp>(firstRow, b.getIndex(rows));
  sums = b.forAllRolled(
      ArrayRef(nest.reduction).drop_back(), sums, [&](ValueRange outer) {
        return b.forRange(last, span.begin, span.end, depth, outer,
                          [&](ValueRange carried) {
                            b.keepLoopSmall();
                            panel.prefetch(turn);
                            return multiplyAdd(carried, rowOffsets);
                          });
      });
  for (auto [sum, place] : llvm::zip_equal(sums, places))
    b.storeAt(addsParts ? addToTotal(b, loadTotal(place), sum) : sum, totals,
              place);
}

/// Emits one step of the reduction loops, for the whole tile.
Values ProductEmitter::multiplyAdd(ValueRange sums, ValueRange rowOffsets) {
  Value distance = b.getIndex(0);
  for (Loop loop : nest.reduction)
    distance = b.add(distance, b.getDistance(scalars, loop));
  Values vectors = panel.load(), next;
  for (Value rowOffset : rowOffsets) {
    Value terms =
        b.loadAt(b.getMemory(scalars), b.add(rowOffset, distance), depth);
    terms = depth > 1 ? repeatTerms(b, terms, tile.lanes)
                      : b.spread(emitCasts(b, product.scalars, terms, Lanes()),
                                 lanes);
    for (Value vector : vectors)
      next.push_back(addTerm(sums[next.size()], terms, vector));
  }
  return next;
}

/// A promise of no overflow holds for the original order alone.
Value ProductEmitter::addTerm(Value sum, Value terms, Value vector) {
  if (depth > 1)
    return addDotProducts(b, target, sum, terms, vector,
                          product.op->hasAttr(smallWeightsAttribute));
  if (isa<IntegerType>(product.getSumType()))
    return arith::AddIOp::create(b, sum,
                                 arith::MulIOp::create(b, terms, vector));
  Value term =
      b.emitOp(*product.multiply, {terms, vector}, lanes)->getResult(0);
  return b.emitOp(*product.add, {sum, term}, lanes)->getResult(0);
}

/// Runs `emit` at each vector of results in the rows, with its place in totals.
void ProductEmitter::forTotals(Value begin, Value end, bool isShort,
                               function_ref<void(Lanes, Value)> emit) {
  b.repeat(begin, end, 1, [&](Value row) {
    goToRow(row);
    Value offset = b.multiply(b.subtract(row, begin), tile.getColumns());
    b.forVectors(lanes, isShort, [&](Lanes some) {
      emit(some,
           b.add(offset, b.subtract(b.position[product.column], firstColumn)));
    });
  });
}

void ProductEmitter::finishRows(Value begin, Value end) {
  bool isShort =
      !nest.epilogue ||
      nest.epilogue->body->getOperations().size() <= shortEpilogueOps;
  forTotals(begin, end, isShort, [&](Lanes some, Value offset) {
    b.storeResults(convertSum(b, b.loadAt(totals, offset, some.count),
                              product.getSumType()),
                   some);
  });
}

void emitProductTiles(NestBuilder &b, const Product &product,
                      const Target &target) {
  ProductEmitter(b, product, target).emit();
}

} // namespace mlird::codegen
