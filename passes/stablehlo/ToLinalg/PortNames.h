//===- PortNames.h - JAX's names for inputs and outputs ---------*- C++ -*-===//

#ifndef MLIRD_PASSES_STABLEHLO_TOLINALG_PORTNAMES_H
#define MLIRD_PASSES_STABLEHLO_TOLINALG_PORTNAMES_H

#include "passes/lowering/Driver/Signature.h"

namespace mlird::stablehlo {

/// Finds the names of the Python function's parameters and results, and those
/// of the symbolic sizes of `jax.export`.
void namePorts(mlir::FunctionOpInterface function,
               lowering::Signature &signature);

} // namespace mlird::stablehlo

#endif // MLIRD_PASSES_STABLEHLO_TOLINALG_PORTNAMES_H
