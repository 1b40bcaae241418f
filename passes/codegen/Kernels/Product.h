//===- Product.h - Recognizes a sum of products -----------------*- C++ -*-===//

#ifndef MLIRD_PASSES_CODEGEN_KERNELS_PRODUCT_H
#define MLIRD_PASSES_CODEGEN_KERNELS_PRODUCT_H

#include "passes/codegen/Kernels/Access.h"
#include "passes/codegen/Target/Target.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"

namespace mlird::codegen {

/// Less work than this is not worth a kernel.
constexpr int64_t minReductionPoints = 512;

/// Fewer results in a row leave most lanes idle.
constexpr int64_t minColumns = 4;

/// Two products of a u8 and a weight up to this magnitude add up to an i16.
constexpr int64_t maxSmallWeight = 64;

/// Whether `target` multiplies unsigned bytes by signed ones exactly.
inline bool multipliesBytes(const Target &target, bool hasSmallWeights) {
  return target.hasByteDotProduct ||
         (target.hasBytePairProduct && hasSmallWeights);
}

/// A matrix product or a convolution, on tensors or on buffers:
///
///   result[row, column] += cast(scalars[row, k]) * cast(panel[k, column])
///
/// The columns are the result's last dimension. There may be several loops for
/// the rows and for k, and others that both factors vary with.
struct Product {
  struct Factor {
    mlir::OpOperand *operand;
    mlir::BlockArgument argument;
    /// What turns the element into the factor, in order.
    llvm::SmallVector<mlir::Operation *, 1> casts;
  };

  static std::optional<Product> match(mlir::linalg::LinalgOp op);

  mlir::Type getSumType() const { return add->getResult(0).getType(); }
  /// Sorts reduction loops so that they read the scalars in the order of
  /// memory.
  void sortReduction(Loops &loops) const;
  /// How many neighbouring terms one instruction of `target` multiplies and
  /// adds: 4, 2, or 1 if it has none for these types.
  int64_t getDotSize(const Target &target, bool hasSmallWeights) const;

  mlir::linalg::LinalgOp op;
  Factor scalars, panel;
  Loop column;
  mlir::Operation *multiply, *add;
};

/// The results that stay in registers while their terms are added.
struct TileShape {
  /// The one with the least work for so many rows and columns, which may be
  /// dynamic. If the panel is packed in blocks of `block` columns, a vector
  /// lies within a block.
  static TileShape choose(const Target &target, mlir::Type sumType,
                          int64_t rows, int64_t columns, int64_t block = 0);

  int64_t getColumns() const { return vectors * lanes; }

  int64_t rows, vectors, lanes;
};

} // namespace mlird::codegen

#endif // MLIRD_PASSES_CODEGEN_KERNELS_PRODUCT_H
