//===- Sums.h - Finds the f32 sums of a linalg op ---------------*- C++ -*-===//

#ifndef MLIRD_PASSES_CODEGEN_KERNELS_SUMS_H
#define MLIRD_PASSES_CODEGEN_KERNELS_SUMS_H

#include "mlir/Dialect/Linalg/IR/Linalg.h"

namespace mlird::codegen {

/// A term may pass through this many additions in f32. Each can lose 2^-24 of
/// the sum of the magnitudes, and 167 of them make 1e-5.
constexpr int64_t maxRoundings = 160;

/// If `output` is in f32 or complex<f32>, and the body only adds to it and lets
/// nothing else see it, how many additions one trip makes. Otherwise 0. Such a
/// sum may be made in parts that start from `createNegativeZero`.
int64_t countAdditions(mlir::linalg::LinalgOp op, mlir::OpOperand &output);

/// Whether an element of `output` may be rounded too often.
bool isLongSum(mlir::linalg::LinalgOp op, mlir::OpOperand &output);

/// The value whose addition changes nothing, not even the sign of a zero.
mlir::Value createNegativeZero(mlir::ImplicitLocOpBuilder &b, mlir::Type type);

/// f64 or complex<f64>, for the type of a sum.
mlir::Type getTotalType(mlir::Type type);

/// Converts between the type of a sum and that of its total, in each lane.
mlir::Value convertSum(mlir::ImplicitLocOpBuilder &b, mlir::Value value,
                       mlir::Type type);

/// Adds a part of a sum to a total, whose type may be wider.
mlir::Value addToTotal(mlir::ImplicitLocOpBuilder &b, mlir::Value total,
                       mlir::Value part);

/// Makes each long sum of `op`, which is on buffers, add its terms in f64. This
/// suits any indexing maps, but is slower than blocks.
void widenSums(mlir::linalg::GenericOp op);

} // namespace mlird::codegen

#endif // MLIRD_PASSES_CODEGEN_KERNELS_SUMS_H
