//===- ZeroPoints.h - Takes a zero point out of a product -------*- C++ -*-===//

#ifndef MLIRD_PASSES_CODEGEN_GRAPH_ZEROPOINTS_H
#define MLIRD_PASSES_CODEGEN_GRAPH_ZEROPOINTS_H

#include "mlir/Dialect/Linalg/IR/Linalg.h"

namespace mlird::codegen {

/// Whether the terms of each sum take whole dimensions of the second factor,
/// whose shape is static.
bool canSumWeights(mlir::linalg::LinalgOp product);

/// `product` sums `x * w` in i32, for a signed `w`. Makes its users see the
/// sums of `(x - zero) * w`. That is exact even where sums wrap around.
void subtractZeroPoint(mlir::linalg::GenericOp product, mlir::Value zero);

} // namespace mlird::codegen

#endif // MLIRD_PASSES_CODEGEN_GRAPH_ZEROPOINTS_H
