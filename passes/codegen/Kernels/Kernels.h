//===- Kernels.h - Ways to turn a nest into loops ---------------*- C++ -*-===//

#ifndef MLIRD_PASSES_CODEGEN_KERNELS_KERNELS_H
#define MLIRD_PASSES_CODEGEN_KERNELS_KERNELS_H

#include "passes/codegen/Kernels/NestBuilder.h"
#include "passes/codegen/Kernels/Product.h"

namespace mlird::codegen {

/// Whether `emitProductTiles` is the kernel for `nest`, the nest of `product`.
bool suitsProductTiles(const Nest &nest, const Product &product);

/// Keeps a tile of rows and columns in registers, so that each load serves
/// several sums. It takes a start and an epilogue.
void emitProductTiles(NestBuilder &b, const Product &product,
                      const Target &target);

/// Whether each result has few terms or none, and the results fill vectors.
bool suitsLaneLoops(const Nest &nest);

/// Computes one vector of results at a time, with all its terms in a row. It
/// takes a start and an epilogue.
void emitLaneLoops(NestBuilder &b, int64_t lanes);

/// A row of results that stays in registers while its terms are added. Its
/// columns run along the last parallel loop.
struct ResultTile {
  int64_t lanes;
  int64_t vectors = 1;
  /// If set, a tile takes only so many trips of the last reduction loop before
  /// the next tile has its turn, so that memory is read nearly in order.
  std::optional<int64_t> depth;
};

/// Gives each lane a result of its own. Every result meets its terms in the
/// original order, so the body may be any that works on vectors.
void emitResultTiles(NestBuilder &b, const ResultTile &tile);

/// Whether the nest's combiner gives the same result in any order, apart from
/// the rounding of a sum if `reassociate` is set.
bool canSplitReduction(const Nest &nest, bool reassociate);

/// Gives each lane a share of the last reduction loop, and combines the lanes
/// at the end. Needs `canSplitReduction`.
void emitSplitReduction(NestBuilder &b, int64_t lanes);

/// Scalar loops, for a nest that suits no other kernel and has a long sum.
void emitPlainLoops(NestBuilder &b);

} // namespace mlird::codegen

#endif // MLIRD_PASSES_CODEGEN_KERNELS_KERNELS_H
