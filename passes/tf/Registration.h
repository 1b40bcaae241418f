//===- Registration.h - The TensorFlow front end ----------------*- C++ -*-===//

#ifndef MLIRD_PASSES_TF_REGISTRATION_H
#define MLIRD_PASSES_TF_REGISTRATION_H

namespace mlir {
class DialectRegistry;
} // namespace mlir

namespace mlird::tf {

/// Adds the tf, tf_type, tf_executor and tf_saved_model dialects.
void registerDialects(mlir::DialectRegistry &registry);

/// Adds the passes on those dialects to MLIR's pass registry.
void registerPasses();

} // namespace mlird::tf

#endif // MLIRD_PASSES_TF_REGISTRATION_H
