//===- Contraction.h - Sums of products -------------------------*- C++ -*-===//

#ifndef MLIRD_PASSES_LOWERING_BUILDERS_CONTRACTION_H
#define MLIRD_PASSES_LOWERING_BUILDERS_CONTRACTION_H

#include "passes/lowering/Core/Emitter.h"

#include "mlir/IR/AffineExpr.h"

namespace mlird::lowering {

/// A tensor, and the element of it that one term of a sum takes.
struct Factor {
  Tensor tensor;
  llvm::SmallVector<mlir::AffineExpr> position;
};

/// Multiplies `factors` at each value of the indices d0, d1, ..., whose ranges
/// are `extents`, and sums over those that `result` does not list. The sum is
/// made in `resultType`, or in f32 if that is a narrower float. The caller has
/// checked that every position is in bounds. A term is left out where the bool
/// `mask` is false.
Tensor sumOfProducts(Emitter &b, llvm::ArrayRef<Dim> extents,
                     llvm::ArrayRef<Factor> factors,
                     llvm::ArrayRef<mlir::AffineExpr> result,
                     mlir::Type resultType, const Factor *mask = nullptr);

/// One name for each dimension of a tensor. Dimensions of the same name must be
/// of the same size, except that those with a negative name broadcast.
using Labels = llvm::SmallVector<int64_t>;

/// The names of `count` dimensions that broadcast, aligned at the right.
Labels broadcastLabels(int64_t count);

/// Multiplies `operands`, which have one element type, and sums over the labels
/// that `result` lacks.
Tensor contract(Emitter &b, llvm::ArrayRef<Tensor> operands,
                llvm::ArrayRef<Labels> labels, const Labels &result,
                mlir::Type resultType);

/// numpy's matmul: leading dimensions broadcast, and an operand may be a
/// vector. A transposed operand has its last two dimensions swapped.
Tensor matmul(Emitter &b, const Tensor &x, const Tensor &y,
              mlir::Type resultType, bool transposeX = false,
              bool transposeY = false);

/// Where the frameworks' einsums differ.
struct EinsumRules {
  /// Whether a letter's size of 1 broadcasts, as one under "..." does.
  bool lettersBroadcast = false;
  /// Whether a letter may repeat in the result, which is then zero off that
  /// diagonal.
  bool buildsDiagonals = false;
};

Tensor einsum(Emitter &b, llvm::StringRef equation,
              llvm::ArrayRef<Tensor> operands, EinsumRules rules);

} // namespace mlird::lowering

#endif // MLIRD_PASSES_LOWERING_BUILDERS_CONTRACTION_H
