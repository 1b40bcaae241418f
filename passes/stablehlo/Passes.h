//===- Passes.h - Passes on StableHLO modules -------------------*- C++ -*-===//

#ifndef MLIRD_PASSES_STABLEHLO_PASSES_H
#define MLIRD_PASSES_STABLEHLO_PASSES_H

#include "mlir/Pass/Pass.h"

namespace mlird::lowering {
class FrontEnd;
} // namespace mlird::lowering

namespace mlird::stablehlo {

class StablehloDialect;

/// A dialect extension, which declares the ops that have a pure row.
void declarePureOperators(mlir::MLIRContext *context,
                          StablehloDialect *dialect);

/// The operators and conventions that stablehlo-to-linalg uses.
std::unique_ptr<lowering::FrontEnd> createFrontEnd();

/// The names of the ops that stablehlo-to-linalg lowers.
std::vector<std::string> listOperators();

#define GEN_PASS_DECL
#include "passes/stablehlo/Passes.h.inc"

} // namespace mlird::stablehlo

#endif // MLIRD_PASSES_STABLEHLO_PASSES_H
