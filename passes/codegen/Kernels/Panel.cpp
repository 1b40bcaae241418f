//===- Panel.cpp - The factor that a tile loads as vectors ----------------===//

#include "passes/codegen/Kernels/Panel.h"

#include "passes/codegen/Kernels/Transposes.h"
#include "passes/codegen/Target/ByteWidth.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;

namespace mlird::codegen {

/// A copy stays in the first level of the cache.
constexpr int64_t maxCopyBytes = 32768;
/// So few tiles do not pay for a copy.
constexpr int64_t fewTiles = 3;
/// Terms that lie further apart evict each other from the cache.
constexpr int64_t maxDenseStrideBytes = 512;

const Access &findAccess(const Nest &nest, const Product::Factor &factor) {
  return *llvm::find_if(nest.inputs, [&](const Access &input) {
    return input.argument == factor.argument;
  });
}

Value emitCasts(NestBuilder &b, const Product::Factor &factor, Value element,
                Lanes lanes) {
  for (Operation *cast : factor.casts)
    element = b.emitOp(*cast, {element}, lanes)->getResult(0);
  return element;
}

std::optional<Packing> Packing::find(const Nest &nest, const Product &product) {
  const Access &panel = findAccess(nest, product.panel);
  Loop last = nest.reduction.back();
  Packing packing{panel.getBlock(product.column),
                  std::max<int64_t>(panel.getBlock(last), 1)};
  auto type = cast<MemRefType>(panel.buffer.getType());
  size_t inner = packing.depth > 1 ? 2 : 1;
  if (packing.columns == 0 || packing.columns % 2 != 0 ||
      !type.hasStaticShape() || !type.getLayout().isIdentity() ||
      panel.strides.size() <= inner)
    return std::nullopt;
  auto endsIn = [&](size_t place, Loop loop, int64_t block) {
    return type.getShape().end()[-place] == block &&
           panel.map.getResults().end()[-place] ==
               getAffineDimExpr(loop, type.getContext()) % block;
  };
  if (!endsIn(inner, product.column, packing.columns) ||
      panel.getDistance(product.column, 1) != packing.depth)
    return std::nullopt;
  if (packing.depth == 1)
    return packing;
  const Access &scalars = findAccess(nest, product.scalars);
  bool suits = packing.depth == product.getDotSize({.hasByteDotProduct = true},
                                                   /*hasSmallWeights=*/false) &&
               endsIn(1, last, packing.depth) &&
               panel.getDistance(last, 1) == 1 && nest.extents[last] > 0 &&
               nest.extents[last] % packing.depth == 0 &&
               scalars.isContiguousIn(last) && !scalars.getBlock(last);
  return suits ? std::optional(packing) : std::nullopt;
}

Panel::Panel(NestBuilder &b, const Product &product, const TileShape &tile,
             int64_t tiles)
    : b(b), product(product), tile(tile),
      access(findAccess(b.nest, product.panel)),
      packing(Packing::find(b.nest, product)) {
  int64_t columns = b.nest.extents[product.column];
  bool isShifted =
      ShapedType::isStatic(columns) && columns >= tile.getColumns() &&
      (columns % tile.getColumns() == 0 || !access.getBlock(product.column));
  isFull = packing || isShifted;
  isSeldomRead = ShapedType::isStatic(tiles) && tiles <= fewTiles;
  // A copy is cast once for all its tiles.
  bool wantsCast = !product.panel.casts.empty() && !isSeldomRead;
  std::optional<int64_t> stride =
      access.getDistance(b.nest.reduction.back(), 1);
  bool isDense = stride && std::abs(*stride) <=
                               maxDenseStrideBytes /
                                   getByteWidth(access.argument.getType());
  if (packing)
    isCopied = wantsCast && packing->depth == 1;
  else
    isCopied = !isFull || wantsCast || !(isDense || isSeldomRead) ||
               !access.isContiguousIn(product.column, tile.lanes);
}

int64_t Panel::getMostSteps() const {
  return isCopied ? maxCopyBytes / tile.getColumns() /
                        getByteWidth(product.getSumType())
                  : INT64_MAX;
}

void Panel::reserve(ArrayRef<int64_t> sizes) {
  blockSizes.assign(sizes);
  if (isCopied)
    copy = b.reserve(product.getSumType(),
                     llvm::product_of(sizes) * tile.getColumns());
}

Value Panel::enterStrip() {
  Loop column = product.column;
  int64_t columns = b.nest.extents[column];
  auto atMost = [&](Value index, int64_t limit) {
    return b.createOrFold<arith::MinSIOp>(index, b.getIndex(limit));
  };
  firstColumn = b.getSpan(column).begin;
  if (isFull && !packing && columns % tile.getColumns() != 0)
    firstColumn = atMost(firstColumn, columns - tile.getColumns());

  // A vector past the last block stands for no column, and reads the last one.
  bool isOneBlock = packing && packing->columns % tile.getColumns() == 0;
  llvm::SaveAndRestore moved(b.position[column]);
  starts.clear();
  for (int64_t vector : llvm::seq(isFull ? tile.vectors : 0)) {
    Value first = b.add(firstColumn, vector * tile.lanes);
    if (vector != 0 && isOneBlock) {
      starts.push_back(b.add(starts.back(), tile.lanes * packing->depth));
      continue;
    }
    if (packing && !isOneBlock)
      first = atMost(first, (columns - 1) / tile.lanes * tile.lanes);
    b.position[column] = first;
    starts.push_back(b.getOffset(access, b.nest.parallel));
  }
  return firstColumn;
}

/// Where the copy has the current terms.
Value Panel::getCopyOffset() {
  Value offset = b.getIndex(0);
  for (auto [loop, size] : llvm::zip_equal(b.nest.reduction, blockSizes))
    offset = b.add(b.multiply(offset, size),
                   b.subtract(b.position[loop], b.getSpan(loop).begin));
  return b.multiply(offset, tile.getColumns());
}

/// The lanes that have no column are zeros, which no CPU is slow on.
void Panel::copyByColumns() {
  Loop column = product.column;
  Lanes lanes{column, tile.lanes};
  auto put = [&](Value elements, Lanes some, Value offset) {
    b.storeAt(emitCasts(b, product.panel, elements, some), copy, offset);
  };
  b.forAllRolled(b.nest.reduction, [&] {
    Value offset = getCopyOffset();
    if (packing) {
      for (auto [vector, elements] : llvm::enumerate(loadInPlace()))
        put(elements, lanes, b.add(offset, int64_t(vector) * tile.lanes));
      return;
    }
    auto putColumns = [&](Lanes some) {
      put(b.load(access, some), some,
          b.add(offset, b.subtract(b.position[column], firstColumn)));
    };
    bool isContiguous = access.isContiguousIn(column, tile.lanes);
    if (isFull)
      return b.forTiles(column, firstColumn,
                        b.add(firstColumn, tile.getColumns()), tile.lanes, [&] {
                          if (!isContiguous)
                            b.keepLoopSmall();
                          putColumns(lanes);
                        });
    Type type = product.getSumType();
    Value zeros =
        b.spread(arith::ConstantOp::create(b, b.getZeroAttr(type)), lanes);
    for (int64_t vector : llvm::seq(tile.vectors))
      b.storeAt(zeros, copy, b.add(offset, vector * tile.lanes));
    b.forVectors(lanes, /*isShort=*/isContiguous, putColumns);
  });
}

/// For a factor whose terms are contiguous, in squares of `side`.
void Panel::copyByTerms(int64_t side) {
  Loop column = product.column, last = b.nest.reduction.back();
  Value lastColumn = b.add(b.getExtent(column), -1);
  // Copies `depth` terms of `side` columns. The last column fills idle lanes.
  auto copySquare = [&](Value lane, int64_t depth) {
    Values rows;
    for (int64_t each : llvm::seq(side)) {
      Value index = b.add(b.add(firstColumn, lane), each);
      if (!isFull)
        index = arith::MinSIOp::create(b, index, lastColumn);
      llvm::SaveAndRestore moved(b.position[column], index);
      rows.push_back(b.load(access, {last, depth}));
    }
    if (depth == 1)
      rows = {vector::FromElementsOp::create(
          b, VectorType::get(side, access.argument.getType()), rows)};
    else
      rows = transpose(b, rows);
    Value offset = b.add(getCopyOffset(), lane);
    for (auto [term, row] : llvm::enumerate(rows))
      b.storeAt(emitCasts(b, product.panel, row, {column, side}), copy,
                b.add(offset, int64_t(term) * tile.getColumns()));
  };
  Span span = b.getSpan(last);
  Value split = span.end;
  if (b.nest.extents[last] < 0 || b.nest.extents[last] % side != 0 ||
      blockSizes.back() % side != 0)
    split = b.subtract(span.end,
                       b.createOrFold<arith::RemUIOp>(
                           b.subtract(span.end, span.begin), b.getIndex(side)));
  b.forAllRolled(ArrayRef(b.nest.reduction).drop_back(), [&] {
    b.repeat(b.getIndex(0), b.getIndex(tile.getColumns()), side,
             [&](Value lane) {
               for (int64_t depth : {side, int64_t{1}})
                 b.forTiles(last, depth == 1 ? split : span.begin,
                            depth == 1 ? span.end : split, depth, [&] {
                              b.keepLoopSmall();
                              copySquare(lane, depth);
                            });
             });
  });
}

void Panel::enterBlock() {
  if (!isCopied)
    return;
  Loop last = b.nest.reduction.back();
  int64_t side = std::min(tile.lanes, maxSquareSide);
  bool hasTermsInRow = !packing && side > 1 &&
                       !access.isContiguousIn(product.column) &&
                       access.isContiguousIn(last) && !access.getBlock(last) &&
                       blockSizes.back() >= side;
  hasTermsInRow ? copyByTerms(side) : copyByColumns();
}

/// How far the current terms lie from the first.
Value Panel::getTermDistance() {
  int64_t depth = packing ? packing->depth : 1;
  Value distance = b.getIndex(0);
  for (Loop loop : b.nest.reduction)
    distance = b.add(
        distance, b.getDistance(access, loop,
                                loop == b.nest.reduction.back() ? depth : 1));
  return distance;
}

void Panel::prefetch(Value turn) {
  // Fewer weights are likely to be in the cache, and a stream that is read
  // once needs no help.
  constexpr int64_t minBytes = 65536;
  constexpr uint32_t secondLevel = 2;
  if (!packing || isSeldomRead ||
      cast<MemRefType>(access.buffer.getType()).getNumElements() *
              getByteWidth(access.argument.getType()) <
          minBytes)
    return;
  Value vector = b.createOrFold<arith::RemUIOp>(turn, b.getIndex(tile.vectors));
  Value start = b.add(
      b.add(starts.front(), llvm::product_of(blockSizes) * packing->columns),
      b.multiply(vector, tile.lanes * packing->depth));
  memref::PrefetchOp::create(
      b, b.getMemory(access), b.add(start, getTermDistance()),
      /*isWrite=*/false, secondLevel, /*isDataCache=*/true);
}

Values Panel::loadInPlace() {
  int64_t depth = packing ? packing->depth : 1;
  Value distance = getTermDistance();
  return llvm::map_to_vector(starts, [&](Value start) {
    return b.loadAt(b.getMemory(access), b.add(start, distance),
                    tile.lanes * depth);
  });
}

Values Panel::load() {
  if (isCopied) {
    Value offset = getCopyOffset();
    return llvm::map_to_vector(llvm::seq(tile.vectors), [&](int64_t vector) {
      return b.loadAt(copy, b.add(offset, vector * tile.lanes), tile.lanes);
    });
  }
  Values vectors = loadInPlace();
  if (!packing || packing->depth == 1)
    for (Value &vector : vectors)
      vector =
          emitCasts(b, product.panel, vector, {product.column, tile.lanes});
  return vectors;
}

} // namespace mlird::codegen
