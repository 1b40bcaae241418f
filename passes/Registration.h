//===- Registration.h - Everything that passes/ offers ----------*- C++ -*-===//

#ifndef MLIRD_PASSES_REGISTRATION_H
#define MLIRD_PASSES_REGISTRATION_H

namespace mlir {
class DialectRegistry;
} // namespace mlir

namespace mlird {

/// Adds mlird's dialects and dialect extensions to `registry`.
void registerDialects(mlir::DialectRegistry &registry);

/// Adds mlird's passes and pipelines to MLIR's pass registry.
void registerPasses();

} // namespace mlird

#endif // MLIRD_PASSES_REGISTRATION_H
