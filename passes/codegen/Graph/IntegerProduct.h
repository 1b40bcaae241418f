//===- IntegerProduct.h - A product of narrow factors -----------*- C++ -*-===//

#ifndef MLIRD_PASSES_CODEGEN_GRAPH_INTEGERPRODUCT_H
#define MLIRD_PASSES_CODEGEN_GRAPH_INTEGERPRODUCT_H

#include "passes/codegen/Graph/NarrowTensors.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"

namespace mlird::codegen {

/// The loops of a sum of products, while it is given new factors. The first
/// factor is called the activations, and the second the weights.
class IntegerProduct {
public:
  explicit IntegerProduct(mlir::linalg::LinalgOp op);

  /// Whether each channel of the result has activations of its own.
  bool isDepthwise() const;

  /// Adds terms with a weight of 0, until a dot instruction leaves none over.
  void fillGroups(mlir::ImplicitLocOpBuilder &b);

  /// Sums the stored elements, with no regard to zero points.
  mlir::linalg::GenericOp create(mlir::ImplicitLocOpBuilder &b,
                                 mlir::Value initial) const;

  NarrowTensor activations, weights;

private:
  std::optional<unsigned>
  findLast(mlir::utils::IteratorType iterator,
           llvm::function_ref<bool(mlir::AffineExpr)> holds) const;
  std::optional<unsigned> findShared(mlir::utils::IteratorType iterator) const;
  std::optional<unsigned> findDotLoop() const;
  bool mergeWithRow(mlir::ImplicitLocOpBuilder &b, unsigned channels,
                    int64_t group);

  mlir::AffineMap activationMap, weightMap, resultMap;
  llvm::SmallVector<int64_t> extents;
  llvm::SmallVector<mlir::utils::IteratorType> iterators;
};

} // namespace mlird::codegen

#endif // MLIRD_PASSES_CODEGEN_GRAPH_INTEGERPRODUCT_H
