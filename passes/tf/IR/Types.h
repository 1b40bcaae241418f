//===- Types.h - The tf_type dialect ----------------------------*- C++ -*-===//

#ifndef MLIRD_PASSES_TF_IR_TYPES_H
#define MLIRD_PASSES_TF_IR_TYPES_H

#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/Dialect.h"
#include "mlir/IR/Value.h"

#include "passes/tf/IR/TypeDialect.h.inc"

#define GET_TYPEDEF_CLASSES
#include "passes/tf/IR/Types.h.inc"

#define GET_ATTRDEF_CLASSES
#include "passes/tf/IR/Attributes.h.inc"

namespace mlird::tf {

/// Whether `value` is a resource handle, or a tensor of them.
bool isHandle(mlir::Value value);

/// Whether two tensor types have the same element type, leaving aside what a
/// resource or a variant says of its content.
bool haveSameElements(mlir::Type lhs, mlir::Type rhs);

/// The most precise type that covers both. Their elements must be the same.
mlir::TensorType joinShapes(mlir::TensorType lhs, mlir::TensorType rhs);

} // namespace mlird::tf

#endif // MLIRD_PASSES_TF_IR_TYPES_H
