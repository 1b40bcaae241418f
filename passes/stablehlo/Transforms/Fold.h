//===- Fold.h - Folds what a constant counter decides -----------*- C++ -*-===//

#ifndef MLIRD_PASSES_STABLEHLO_TRANSFORMS_FOLD_H
#define MLIRD_PASSES_STABLEHLO_TRANSFORMS_FOLD_H

#include "mlir/IR/Builders.h"

namespace mlird::stablehlo {

/// A constant of a tensor type that holds one integer.
mlir::Value createScalar(mlir::OpBuilder &builder, mlir::Location location,
                         mlir::Type type, const llvm::APInt &value);

/// A simpler value for the one result of `op`, or null. Folds arithmetic on
/// scalar integers, and makes slices at constant indices static.
mlir::Value fold(mlir::OpBuilder &builder, mlir::Operation *op);

} // namespace mlird::stablehlo

#endif // MLIRD_PASSES_STABLEHLO_TRANSFORMS_FOLD_H
