//===- Checks.h - What the ops' verifiers share -----------------*- C++ -*-===//

#ifndef MLIRD_PASSES_STABLEHLO_IR_CHECKS_H
#define MLIRD_PASSES_STABLEHLO_IR_CHECKS_H

#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/Operation.h"

namespace mlird::stablehlo {

/// Whether the types could describe the same value: a dynamic size fits any
/// other, and quantized elements fit each other.
bool areCompatible(mlir::Type a, mlir::Type b);

/// Fails unless they are pairwise compatible. `what` names `actual`.
mlir::LogicalResult checkTypes(mlir::Operation *op, const llvm::Twine &what,
                               mlir::TypeRange actual,
                               mlir::TypeRange expected);

/// Checks the one result against a shape and the first operand's elements.
mlir::LogicalResult checkResult(mlir::Operation *op,
                                llvm::ArrayRef<int64_t> shape);

/// Fails unless `axes` are distinct dimensions of a tensor of rank `rank`.
mlir::LogicalResult checkAxes(mlir::Operation *op, llvm::StringRef what,
                              llvm::ArrayRef<int64_t> axes, int64_t rank);

/// Fails unless `count`, the number of `what`, is `expected`.
mlir::LogicalResult checkCount(mlir::Operation *op, const llvm::Twine &what,
                               int64_t count, int64_t expected);

/// Gives what a region of one block returns, once it has checked that the
/// block takes `argumentCount` arguments and ends in a stablehlo.return.
mlir::FailureOr<mlir::TypeRange> getReturnedTypes(mlir::Region &region,
                                                  size_t argumentCount);

inline mlir::RankedTensorType typeOf(mlir::Value tensor) {
  return llvm::cast<mlir::RankedTensorType>(tensor.getType());
}

} // namespace mlird::stablehlo

#endif // MLIRD_PASSES_STABLEHLO_IR_CHECKS_H
