//===- Registration.h - The ONNX front end ----------------------*- C++ -*-===//

#ifndef MLIRD_PASSES_ONNX_REGISTRATION_H
#define MLIRD_PASSES_ONNX_REGISTRATION_H

namespace mlir {
class DialectRegistry;
} // namespace mlir

namespace mlird::onnx {

/// Adds the onnx dialect.
void registerDialects(mlir::DialectRegistry &registry);

/// Adds the passes on ONNX modules to MLIR's pass registry.
void registerPasses();

} // namespace mlird::onnx

#endif // MLIRD_PASSES_ONNX_REGISTRATION_H
