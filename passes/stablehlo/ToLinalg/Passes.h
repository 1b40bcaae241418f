//===- Passes.h - The stablehlo-to-linalg pass ------------------*- C++ -*-===//

#ifndef MLIRD_PASSES_STABLEHLO_TOLINALG_PASSES_H
#define MLIRD_PASSES_STABLEHLO_TOLINALG_PASSES_H

#include "mlir/Pass/Pass.h"

namespace mlird::stablehlo {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "passes/stablehlo/ToLinalg/Passes.h.inc"

} // namespace mlird::stablehlo

#endif // MLIRD_PASSES_STABLEHLO_TOLINALG_PASSES_H
