//===- Resources.h - The handles of resource variables ----------*- C++ -*-===//

#ifndef MLIRD_PASSES_TFLITE_IR_RESOURCES_H
#define MLIRD_PASSES_TFLITE_IR_RESOURCES_H

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace mlird::tflite {

/// The option of a tfl.call_once that has the name of its function.
inline constexpr llvm::StringLiteral initializerOption =
    "session_init_function";

/// The function that a tfl.call_once runs. Null for any other op, and unless
/// there is one with no arguments and no results.
mlir::func::FuncOp findInitializer(mlir::Operation *op,
                                   const mlir::SymbolTable &symbols);

/// `!tf_type.resource`. It is opaque where TensorFlow's types are not
/// registered.
mlir::Type getResourceType(mlir::MLIRContext *context);

/// Whether `type` is a resource, with or without subtypes, or a tensor of them.
bool isResource(mlir::Type type);

} // namespace mlird::tflite

#endif // MLIRD_PASSES_TFLITE_IR_RESOURCES_H
