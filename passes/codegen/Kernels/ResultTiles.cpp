//===- ResultTiles.cpp - A result in each lane ----------------------------===//

// A matmul in tiles of 6 x 16 becomes:
//
//   for j step 16:                     // Then narrower, for what is left.
//     panel[:, :] = B[:, j : j + 16]
//     for i step 6:
//       tile = C[i : i + 6, j : j + 16]
//       for k: tile += A[i : i + 6, k] * panel[k, :]
//       C[i : i + 6, j : j + 16] = tile
//
// For a convolution the panel holds the windows of 16 positions, or 16 filters.

#include "passes/codegen/Kernels/BlockedSums.h"
#include "passes/codegen/Kernels/Kernels.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;

namespace mlird::codegen {
namespace {

class TileEmitter {
public:
  TileEmitter(NestBuilder &b, const ResultTile &tile);
  void emit();

private:
  bool shouldPack(const Access &input) const;
  void emitColumns();
  void emitStrip();
  Value pack(const Access &input);
  Values getPanelIndices(int64_t vector);
  void emitTile();
  void emitBlock();
  Values accumulate(ValueRange sums);
  void forEachVector(function_ref<void(int64_t vector)> emit);

  NestBuilder &b;
  const Nest &nest;
  const ResultTile &tile;
  BlockedSums blocks;
  /// The other parallel loops, outside and inside the loop over columns.
  Loops outer, inner;
  /// The shape of the current strip of columns.
  Lanes lanes;
  int64_t vectors = 1;
  /// The current strip's copy of an input, by its block argument.
  llvm::SmallDenseMap<Value, Value> panels;
  /// The trip of each reduction loop at which the panels start.
  Values panelStarts;
  /// Where the current tile's rows and vectors start.
  Values rowStarts, vectorStarts;
};

} // namespace

TileEmitter::TileEmitter(NestBuilder &b, const ResultTile &tile)
    : b(b), nest(b.nest), tile(tile), blocks(b, /*lanes=*/1, tile.depth),
      lanes{nest.parallel.back(), 1} {
  bool packs = llvm::any_of(
      nest.inputs, [&](const Access &input) { return shouldPack(input); });
  for (Loop loop : llvm::drop_end(nest.parallel)) {
    bool changesPanel = llvm::any_of(nest.inputs, [&](const Access &input) {
      return shouldPack(input) && input.variesWith(loop);
    });
    if (loop != tile.rowLoop)
      (packs && !changesPanel ? inner : outer).push_back(loop);
  }
}

/// A copy pays if several tiles read it. It is dense, so it stays in the cache
/// whatever the input's strides are.
bool TileEmitter::shouldPack(const Access &input) const {
  return tile.rowLoop && nest.mayReach(*tile.rowLoop, tile.rows + 1) &&
         input.variesWith(lanes.loop) && !input.variesWith(*tile.rowLoop) &&
         llvm::all_of(nest.reduction,
                      [&](Loop loop) { return input.variesWith(loop); });
}

void TileEmitter::emit() {
  blocks.forGroups(outer, [&] {
    if (!tile.depth)
      return emitColumns();
    blocks.forBlocks([&] { emitColumns(); });
  });
}

/// Each width divides the one before it, and takes what that one leaves.
void TileEmitter::emitColumns() {
  Value begin = b.getIndex(0);
  auto emitStrips = [&](int64_t laneCount, int64_t vectorCount) {
    lanes.count = laneCount;
    vectors = vectorCount;
    Value end = b.getWholeSteps(lanes.loop, laneCount * vectorCount);
    b.forTiles(lanes.loop, begin, end, laneCount * vectorCount,
               [&] { emitStrip(); });
    begin = end;
  };
  if (tile.vectors > 1)
    emitStrips(tile.lanes, tile.vectors);
  emitStrips(tile.lanes, 1);
  if (tile.lanes > 4 && ShapedType::isStatic(nest.extents[lanes.loop]))
    emitStrips(4, 1);
  emitStrips(1, 1);
}

void TileEmitter::emitStrip() {
  vectorStarts.clear();
  for (int64_t vector : llvm::seq(vectors))
    vectorStarts.push_back(b.add(b.position[lanes.loop], vector * lanes.count));
  Values copies;
  for (const Access &input : nest.inputs)
    if (shouldPack(input))
      copies.push_back(panels[input.argument] = pack(input));
  b.forAll(inner, [&] {
    if (!tile.rowLoop)
      return emitTile();
    b.forTiles(*tile.rowLoop, b.getIndex(0), b.getExtent(*tile.rowLoop),
               tile.rows, [&] { emitTile(); });
  });
  for (Value copy : copies)
    memref::DeallocOp::create(b, copy);
}

Values TileEmitter::getPanelIndices(int64_t vector) {
  Values indices;
  for (auto [loop, start] : llvm::zip_equal(nest.reduction, panelStarts))
    indices.push_back(b.createOrFold<arith::SubIOp>(b.position[loop], start));
  indices.push_back(b.getIndex(vector * lanes.count));
  return indices;
}

Value TileEmitter::pack(const Access &input) {
  constexpr int64_t cacheLineBytes = 64;
  SmallVector<int64_t> shape;
  Values dynamicSizes;
  panelStarts.clear();
  for (Loop loop : nest.reduction) {
    Span span = b.getSpan(loop);
    panelStarts.push_back(span.begin);
    bool isStatic = ShapedType::isStatic(nest.extents[loop]) &&
                    ShapedType::isStatic(span.maxTrips);
    shape.push_back(isStatic ? span.maxTrips : ShapedType::kDynamic);
    if (!isStatic)
      dynamicSizes.push_back(
          b.createOrFold<arith::SubIOp>(span.end, span.begin));
  }
  shape.push_back(vectors * lanes.count);
  Value panel = memref::AllocOp::create(
      b, MemRefType::get(shape, input.argument.getType()), dynamicSizes,
      b.getI64IntegerAttr(cacheLineBytes));
  b.forAll(nest.reduction, [&] {
    for (auto [vector, start] : llvm::enumerate(vectorStarts)) {
      b.position[lanes.loop] = start;
      Value value = b.load(input, lanes);
      if (lanes.count == 1)
        memref::StoreOp::create(b, value, panel, getPanelIndices(vector));
      else
        vector::StoreOp::create(b, value, panel, getPanelIndices(vector));
    }
  });
  return panel;
}

/// Calls `emit` with the position at each vector of the tile, row by row.
void TileEmitter::forEachVector(function_ref<void(int64_t)> emit) {
  for (int64_t row : llvm::seq(tile.rows)) {
    if (tile.rowLoop)
      b.position[*tile.rowLoop] = rowStarts[row];
    for (int64_t vector : llvm::seq(vectors)) {
      b.position[lanes.loop] = vectorStarts[vector];
      emit(vector);
    }
  }
}

void TileEmitter::emitTile() {
  if (tile.rowLoop)
    rowStarts = b.getClampedTrips(*tile.rowLoop, tile.rows);
  if (tile.depth)
    return emitBlock();
  blocks.forBlocks([&] { emitBlock(); });
}

void TileEmitter::emitBlock() {
  Values sums(tile.rows * vectors * nest.outputs.size());
  auto forEachSum = [&](function_ref<void(Value &, const Access &)> emit) {
    Value *sum = sums.begin();
    forEachVector([&](int64_t) {
      for (const Access &output : nest.outputs)
        emit(*sum++, output);
    });
  };
  forEachSum([&](Value &sum, const Access &output) {
    sum = blocks.start(output, lanes);
  });
  sums = b.forAll(nest.reduction, sums,
                  [&](ValueRange carried) { return accumulate(carried); });
  // Rows may repeat, so all are loaded before any is stored.
  forEachSum([&](Value &sum, const Access &output) {
    sum = blocks.finish(sum, output, lanes);
  });
  forEachSum(
      [&](Value &sum, const Access &output) { b.store(sum, output, lanes); });
}

/// Emits one trip of the reduction loops, for the whole tile.
Values TileEmitter::accumulate(ValueRange sums) {
  auto load = [&](const Access &input, int64_t vector) -> Value {
    Value panel = panels.lookup(input.argument);
    if (!panel)
      return b.load(input, lanes);
    if (lanes.count == 1)
      return memref::LoadOp::create(b, panel, getPanelIndices(vector));
    return vector::LoadOp::create(
        b, VectorType::get(lanes.count, input.argument.getType()), panel,
        getPanelIndices(vector));
  };
  Values next;
  auto sum = sums.begin();
  forEachVector([&](int64_t vector) {
    IRMapping arguments;
    for (const Access &input : nest.inputs)
      arguments.map(input.argument, load(input, vector));
    for (const Access &output : nest.outputs)
      arguments.map(output.argument, *sum++);
    next.append(b.emitBody(arguments, lanes));
  });
  return next;
}

void emitResultTiles(NestBuilder &b, const ResultTile &tile) {
  TileEmitter(b, tile).emit();
}

} // namespace mlird::codegen
