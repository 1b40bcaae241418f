//===- Registration.h - The StableHLO front end -----------------*- C++ -*-===//

#ifndef MLIRD_PASSES_STABLEHLO_REGISTRATION_H
#define MLIRD_PASSES_STABLEHLO_REGISTRATION_H

namespace mlir {
class DialectRegistry;
} // namespace mlir

namespace mlird::stablehlo {

/// Adds the stablehlo, chlo and sdy dialects.
void registerDialects(mlir::DialectRegistry &registry);

/// Adds the passes on StableHLO modules to MLIR's pass registry.
void registerPasses();

} // namespace mlird::stablehlo

#endif // MLIRD_PASSES_STABLEHLO_REGISTRATION_H
