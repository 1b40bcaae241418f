//===- Sparsity.h - Constants that store only some elements -----*- C++ -*-===//

#ifndef MLIRD_PASSES_TFLITE_IR_SPARSITY_H
#define MLIRD_PASSES_TFLITE_IR_SPARSITY_H

#include "mlir/IR/Builders.h"
#include "mlir/IR/BuiltinTypes.h"

namespace mlird::tflite {

/// Where the stored elements of a sparse tensor belong. They are the leaves of
/// a tree, which has a level for each dimension of the tensor, counted in
/// blocks, and then one for each dimension of a block.
struct Sparsity {
  struct Level {
    bool isCompressed = false;
    /// Unless it is compressed, each node has this many children.
    int32_t size = 0;
    /// Otherwise those of node n are at `indices[segments[n]:segments[n + 1]]`.
    std::vector<int32_t> segments, indices;
  };

  /// The dimension of each level. A block's come after the tensor's.
  std::vector<int32_t> order;
  /// The dimension of the tensor that each of a block's divides.
  std::vector<int32_t> blockMap;
  std::vector<Level> levels;

  /// From and to `#tfl.sparsity_parameter<...>`.
  static std::optional<Sparsity> parse(mlir::Attribute attribute);
  mlir::Attribute getAttribute(mlir::MLIRContext *context) const;

  /// How many elements are stored. Nothing unless this describes a tensor of
  /// the static `shape`.
  std::optional<int64_t> countStored(llvm::ArrayRef<int64_t> shape) const;
};

/// Whether `op` is a tfl.pseudo_sparse_const or a tfl.pseudo_sparse_qconst.
bool isSparseConstant(mlir::Operation *op);

/// A sparse constant whose parts fit each other.
struct SparseConstant {
  /// Nothing if `op` is malformed, or its elements were left out.
  static std::optional<SparseConstant> match(mlir::Operation *op);

  /// Makes the op.
  mlir::Value create(mlir::OpBuilder &builder, mlir::Location location) const;

  /// All elements, as storage integers if they are quantized. Those that are
  /// not stored have no bit set, whatever the zero point is.
  mlir::DenseElementsAttr densify() const;

  mlir::RankedTensorType type;
  Sparsity sparsity;
  mlir::DenseElementsAttr stored;
};

} // namespace mlird::tflite

#endif // MLIRD_PASSES_TFLITE_IR_SPARSITY_H
