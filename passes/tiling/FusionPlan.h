//===- FusionPlan.h - What goes into the loops ------------------*- C++ -*-===//

#ifndef MLIRD_PASSES_TILING_FUSIONPLAN_H
#define MLIRD_PASSES_TILING_FUSIONPLAN_H

#include "passes/tiling/Tiling.h"

#include <vector>

namespace mlird::tiling {

/// One copy of an op inside the loops.
struct PlannedTile {
  mlir::Operation *op = nullptr;
  /// For each operand, the tile that computes it, if one does.
  llvm::SmallVector<std::optional<unsigned>> sources;
  /// How many operands of other tiles it computes.
  unsigned uses = 0;
  /// Whether the loops return the op's whole results.
  bool yielded = false;
};

/// Decides, without changing anything, which producers are fused into the loops
/// of `root`. The root comes first, and every tile before its sources.
std::vector<PlannedTile>
planFusion(mlir::Operation *root, const LoopNest &nest, Fusion fusion,
           llvm::function_ref<bool(mlir::Operation *)> keepOut);

/// Whether `user`, of a value of `op`'s block, runs after `op`.
bool runsAfter(mlir::Operation *user, mlir::Operation *op);

} // namespace mlird::tiling

#endif // MLIRD_PASSES_TILING_FUSIONPLAN_H
