//===- Registration.h - The TFLite front end --------------------*- C++ -*-===//

#ifndef MLIRD_PASSES_TFLITE_REGISTRATION_H
#define MLIRD_PASSES_TFLITE_REGISTRATION_H

namespace mlir {
class DialectRegistry;
} // namespace mlir

namespace mlird::tflite {

/// Adds the tfl dialect.
void registerDialects(mlir::DialectRegistry &registry);

/// Adds the passes on TFLite modules to MLIR's pass registry.
void registerPasses();

} // namespace mlird::tflite

#endif // MLIRD_PASSES_TFLITE_REGISTRATION_H
