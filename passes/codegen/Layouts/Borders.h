//===- Borders.h - Fills only the borders of a padded tensor ----*- C++ -*-===//

#ifndef MLIRD_PASSES_CODEGEN_LAYOUTS_BORDERS_H
#define MLIRD_PASSES_CODEGEN_LAYOUTS_BORDERS_H

#include "mlir/Dialect/Tensor/IR/Tensor.h"

namespace mlird::codegen::layouts {

/// Returns `empty` with `element` at least wherever `pad` does not write. Where
/// that is the faster way, it fills all of it.
mlir::Value fillBorders(mlir::ImplicitLocOpBuilder &b,
                        mlir::tensor::EmptyOp empty, mlir::Value element,
                        mlir::tensor::InsertSliceOp pad);

} // namespace mlird::codegen::layouts

#endif // MLIRD_PASSES_CODEGEN_LAYOUTS_BORDERS_H
