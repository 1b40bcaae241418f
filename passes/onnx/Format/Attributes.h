//===- Attributes.h - ONNX attributes to MLIR attributes --------*- C++ -*-===//

#ifndef MLIRD_PASSES_ONNX_FORMAT_ATTRIBUTES_H
#define MLIRD_PASSES_ONNX_FORMAT_ATTRIBUTES_H

#include "passes/onnx/Format/Tensors.h"

// Each function reports what it cannot convert, and then returns null.
namespace mlird::onnx::importer {

/// Converts an attribute that is neither a reference nor a subgraph.
mlir::Attribute importAttribute(mlir::MLIRContext *context,
                                const AttributeProto &attribute,
                                TensorImporter &tensors,
                                ErrorEmitter emitError);

/// The tensor that a Constant node gives with its one attribute.
mlir::ElementsAttr getConstantValue(mlir::NamedAttribute attribute,
                                    ErrorEmitter emitError);

} // namespace mlird::onnx::importer

#endif // MLIRD_PASSES_ONNX_FORMAT_ATTRIBUTES_H
