//===- TFBuilder.h - Builds tf ops by name ----------------------*- C++ -*-===//

#ifndef MLIRD_PASSES_TF_TRANSFORMS_TFBUILDER_H
#define MLIRD_PASSES_TF_TRANSFORMS_TFBUILDER_H

#include "mlir/IR/Builders.h"

namespace mlird::tf {

/// Builds unregistered tf ops in the form that TensorFlow prints them.
class TFBuilder : public mlir::ImplicitLocOpBuilder {
public:
  /// Builds before `op`, at its location.
  explicit TFBuilder(mlir::Operation *op)
      : ImplicitLocOpBuilder(op->getLoc(), op) {}

  /// An op with one result.
  mlir::Value emit(llvm::StringRef name, mlir::Type type,
                   mlir::ValueRange operands,
                   llvm::ArrayRef<mlir::NamedAttribute> properties = {});

  /// An op whose result has the type of its first operand.
  mlir::Value emit(llvm::StringRef name, mlir::ValueRange operands) {
    return emit(name, operands.front().getType(), operands);
  }

  /// A tensor of i32 with the given shape; the default is a scalar.
  mlir::Value constant(llvm::ArrayRef<int32_t> values,
                       llvm::ArrayRef<int64_t> shape = {});

  /// `value` as `type`, which it is known to fit.
  mlir::Value castTo(mlir::Type type, mlir::Value value);

  /// `value` as `type`, with a check at run time if it might not fit.
  mlir::Value ensureShape(mlir::TensorType type, mlir::Value value);
};

} // namespace mlird::tf

#endif // MLIRD_PASSES_TF_TRANSFORMS_TFBUILDER_H
