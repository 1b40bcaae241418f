//===- Legality.h - Which loops of an op can be cut -------------*- C++ -*-===//

#ifndef MLIRD_PASSES_TILING_LEGALITY_H
#define MLIRD_PASSES_TILING_LEGALITY_H

#include "mlir/IR/AffineMap.h"
#include "mlir/IR/Operation.h"
#include "llvm/ADT/SmallBitVector.h"

#include <optional>
#include <string>

namespace mlird::tiling {

/// The trip count of each loop of `op`, or ShapedType::kDynamic.
llvm::SmallVector<int64_t> getExtents(mlir::Operation *op);

/// Whether `op` is known to have a loop that never runs.
bool hasEmptyLoop(mlir::Operation *op);

/// The map from loops to elements for each operand of a structured op or a
/// softmax. Other ops have none, and nothing is fused into them.
llvm::SmallVector<mlir::AffineMap> getOperandMaps(mlir::Operation *op);

/// Whether the iterations of `loop` build on one another: it is declared a
/// reduction, or some output does not move with it.
bool isReduction(mlir::Operation *op, unsigned loop);

/// Why `op` gives wrong values on a part of the loops in `cut`, if so.
std::optional<std::string> findCutObstacle(mlir::Operation *op,
                                           const llvm::SmallBitVector &cut);

} // namespace mlird::tiling

#endif // MLIRD_PASSES_TILING_LEGALITY_H
