//===- ResultTiles.cpp - A result in each lane ----------------------------===//

// A sum of each column becomes:
//
//   for k0 step 8:
//     for j step 32:                     // Then narrower, for what is left.
//       tile = out[j : j + 32]
//       for k in k0 : k0 + 8: tile += x[k, j : j + 32]
//       out[j : j + 32] = tile

#include "passes/codegen/Kernels/BlockedSums.h"
#include "passes/codegen/Kernels/Kernels.h"

using namespace mlir;

namespace mlird::codegen {

/// Adds the current block to `vectors` vectors of results, from the position.
static void emitBlock(NestBuilder &b, BlockedSums &blocks, Lanes lanes,
                      int64_t vectors) {
  const Nest &nest = b.nest;
  Value first = b.position[lanes.loop];
  auto forEachVector = [&](ValueRange sums,
                           function_ref<Values(ValueRange)> emit) {
    Values next;
    for (int64_t vector : llvm::seq(vectors)) {
      b.position[lanes.loop] = b.add(first, vector * lanes.count);
      next.append(emit(sums.drop_front(std::min(next.size(), sums.size()))));
    }
    b.position[lanes.loop] = first;
    return next;
  };
  Values sums = forEachVector({}, [&](ValueRange) -> Values {
    return llvm::map_to_vector(nest.outputs, [&](const Access &output) {
      return blocks.start(output, lanes);
    });
  });
  sums = b.forAll(nest.reduction, sums, [&](ValueRange carried) {
    return forEachVector(carried, [&](ValueRange own) {
      IRMapping arguments;
      for (const Access &input : nest.inputs)
        arguments.map(input.argument, b.load(input, lanes));
      for (auto [output, sum] : llvm::zip_first(nest.outputs, own))
        arguments.map(output.argument, sum);
      return b.emitBody(arguments, lanes);
    });
  });
  forEachVector(sums, [&](ValueRange own) -> Values {
    for (auto [output, sum] : llvm::zip_first(nest.outputs, own))
      b.store(blocks.finish(sum, output, lanes), output, lanes);
    return own.take_front(nest.outputs.size());
  });
}

void emitResultTiles(NestBuilder &b, const ResultTile &tile) {
  const Nest &nest = b.nest;
  Loop column = nest.parallel.back();
  BlockedSums blocks(b, /*lanes=*/1, tile.depth);
  // Each width divides the one before it, and takes what that one leaves.
  auto emitColumns = [&] {
    Value begin = b.getIndex(0);
    auto emitTiles = [&](int64_t lanes, int64_t vectors) {
      Value end = b.getWholeSteps(column, lanes * vectors);
      b.forTiles(column, begin, end, lanes * vectors, [&] {
        auto emit = [&] { emitBlock(b, blocks, {column, lanes}, vectors); };
        tile.depth ? emit() : blocks.forBlocks(emit);
      });
      begin = end;
    };
    if (tile.vectors > 1)
      emitTiles(tile.lanes, tile.vectors);
    emitTiles(tile.lanes, 1);
    if (tile.lanes > 4 && ShapedType::isStatic(nest.extents[column]))
      emitTiles(4, 1);
    emitTiles(1, 1);
  };
  blocks.forGroups(ArrayRef(nest.parallel).drop_back(), [&] {
    tile.depth ? blocks.forBlocks(emitColumns) : emitColumns();
  });
}

} // namespace mlird::codegen
