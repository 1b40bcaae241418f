//===- Tensors.h - What is known about a tensor -----------------*- C++ -*-===//

#ifndef MLIRD_PASSES_CODEGEN_LAYOUTS_TENSORS_H
#define MLIRD_PASSES_CODEGEN_LAYOUTS_TENSORS_H

#include "mlir/Dialect/Tensor/IR/Tensor.h"

namespace mlird::codegen::layouts {

inline llvm::ArrayRef<int64_t> getShape(mlir::Value tensor) {
  return llvm::cast<mlir::RankedTensorType>(tensor.getType()).getShape();
}

/// Whether each tensor among the operands and results of `op` has a rank and no
/// encoding, and is not known to be without elements.
bool hasPlainTensors(mlir::Operation *op);

/// The scalar, or the attribute, that every element of `tensor` is. May be
/// null.
mlir::OpFoldResult getUniformElement(mlir::Value tensor);
mlir::Value materializeElement(mlir::ImplicitLocOpBuilder &b,
                               mlir::OpFoldResult element);

/// Whether `tensor` is undefined or uniform, and is no part of another tensor.
/// One like it can then be made in any shape.
bool isBlank(mlir::Value tensor);
mlir::Value createBlankLike(mlir::ImplicitLocOpBuilder &b, mlir::Value blank,
                            llvm::ArrayRef<mlir::OpFoldResult> sizes);

/// Whether `tensor` is a constant, or a few steps away from constants.
bool isWeight(mlir::Value tensor);

/// The sizes of `dims`, each an attribute exactly if the type has it. They come
/// from the operands of the op that defines `tensor` where they can, since a
/// tensor.dim would be a second user, and keep that op from being fused.
llvm::SmallVector<mlir::OpFoldResult> getSizes(mlir::ImplicitLocOpBuilder &b,
                                               mlir::Value tensor,
                                               llvm::ArrayRef<int64_t> dims);
llvm::SmallVector<mlir::OpFoldResult> getSizes(mlir::ImplicitLocOpBuilder &b,
                                               mlir::Value tensor);

/// `first`, and the inserts in its block that each alone continue the one
/// before.
llvm::SmallVector<mlir::tensor::InsertSliceOp>
getInsertChain(mlir::tensor::InsertSliceOp first);

/// Erases the ops in `scope` that have neither users nor effects.
void eraseDeadOps(mlir::Operation *scope);

} // namespace mlird::codegen::layouts

#endif // MLIRD_PASSES_CODEGEN_LAYOUTS_TENSORS_H
