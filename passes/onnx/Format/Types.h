//===- Types.h - ONNX types to MLIR types -----------------------*- C++ -*-===//

#ifndef MLIRD_PASSES_ONNX_FORMAT_TYPES_H
#define MLIRD_PASSES_ONNX_FORMAT_TYPES_H

#include "passes/onnx/Format/Schema.h"

#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/Diagnostics.h"

// Each function reports what it cannot convert, and then returns null.
namespace mlird::onnx::importer {

/// Starts an error that names what is being imported.
using ErrorEmitter = llvm::function_ref<mlir::InFlightDiagnostic()>;

mlir::Type importElementType(mlir::MLIRContext *context, int64_t dataType,
                             ErrorEmitter emitError);

/// The type of a tensor whose data is in the model.
mlir::RankedTensorType importStaticType(mlir::MLIRContext *context,
                                        int64_t dataType,
                                        llvm::ArrayRef<int64_t> dims,
                                        ErrorEmitter emitError);

/// What `type` does not say is left unknown, and so is all about a sequence or
/// an optional.
mlir::TensorType importType(mlir::MLIRContext *context, const TypeProto &type,
                            ErrorEmitter emitError);

} // namespace mlird::onnx::importer

#endif // MLIRD_PASSES_ONNX_FORMAT_TYPES_H
