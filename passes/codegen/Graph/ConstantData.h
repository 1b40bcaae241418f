//===- ConstantData.h - The bytes of constant tensors -----------*- C++ -*-===//

#ifndef MLIRD_PASSES_CODEGEN_GRAPH_CONSTANTDATA_H
#define MLIRD_PASSES_CODEGEN_GRAPH_CONSTANTDATA_H

#include "mlir/IR/AsmState.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/BuiltinOps.h"

namespace mlird::codegen {

/// The elements of a constant in row-major order, of `getByteWidth` bytes each.
/// They may be at any address, so read them with memcpy.
class ConstantData {
public:
  /// Fails unless `value` is an `arith.constant` tensor whose bytes are at
  /// hand. The result is valid until that op is erased.
  static std::optional<ConstantData> read(mlir::Value value);

  mlir::RankedTensorType getType() const { return type; }
  /// If so, the bytes are those of one element, which stands for all.
  bool isSplat() const { return splat; }
  llvm::ArrayRef<char> getBytes() const {
    return bools.empty() ? bytes : llvm::ArrayRef(bools);
  }

private:
  mlir::RankedTensorType type;
  bool splat = false;
  llvm::ArrayRef<char> bytes;
  /// An attribute keeps only a bit for each.
  std::vector<char> bools;
};

/// Room for the elements of a static `type`, which is not initialized. Write to
/// its `getMutableData()`.
mlir::AsmResourceBlob allocateElements(mlir::ShapedType type);

/// Whether `value` is a `dense` constant that is too large to copy freely.
bool isLargeDense(mlir::Attribute value);

/// A resource of `type` with the bytes of `dense`, which is large. It makes no
/// copy of them, and neither does a reshape of the result.
mlir::DenseResourceElementsAttr viewAsResource(mlir::DenseElementsAttr dense,
                                               mlir::ShapedType type);

/// Makes and erases the constants of a module, and frees the blobs that it no
/// longer refers to. It counts the references once, so while it lives, copy no
/// constant by other means.
class ConstantPool {
public:
  explicit ConstantPool(mlir::ModuleOp module);

  /// An `arith.constant`. A large one keeps `elements` without a copy, under a
  /// name that depends only on the bytes, so equal constants share a blob.
  mlir::Value create(mlir::OpBuilder &builder, mlir::Location location,
                     mlir::RankedTensorType type,
                     mlir::AsmResourceBlob elements);

  /// An `arith.constant` with the bytes of `constant`, in another shape.
  mlir::Value reshape(mlir::OpBuilder &builder, mlir::Location location,
                      mlir::RankedTensorType type, mlir::Value constant);

  /// Does nothing unless `value` is an `arith.constant` without uses.
  void eraseIfDead(mlir::Value value);

private:
  mlir::Value create(mlir::OpBuilder &builder, mlir::Location location,
                     mlir::TypedAttr value);

  /// The ops around a nested module may refer to its blobs too.
  bool mayFree;
  llvm::DenseMap<const void *, int64_t> references;
};

} // namespace mlird::codegen

#endif // MLIRD_PASSES_CODEGEN_GRAPH_CONSTANTDATA_H
