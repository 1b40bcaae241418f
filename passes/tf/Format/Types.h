//===- Types.h - TensorFlow's data types ------------------------*- C++ -*-===//

#ifndef MLIRD_PASSES_TF_FORMAT_TYPES_H
#define MLIRD_PASSES_TF_FORMAT_TYPES_H

#include "passes/tf/Format/Schema.h"

#include "mlir/IR/BuiltinTypes.h"

namespace mlird::tf::importer {

/// The type that Python calls `name`, as in "float32".
std::optional<int64_t> findDataType(llvm::StringRef name);

/// A reference to a type counts as that type. One that has no name here becomes
/// an opaque type, which nothing lowers.
mlir::Type getElementType(mlir::MLIRContext *context, int64_t type);

/// The type of the numbers that store an element. Null if there are none.
mlir::Type getStorageType(mlir::MLIRContext *context, int64_t type);

mlir::TensorType getTensorType(const Shape &shape, mlir::Type element);

/// None for a shape that is not static, or has more than 2^56 elements.
std::optional<int64_t> countElements(const Shape &shape);

} // namespace mlird::tf::importer

#endif // MLIRD_PASSES_TF_FORMAT_TYPES_H
