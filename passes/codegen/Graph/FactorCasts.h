//===- FactorCasts.h - Lets a product widen its weights ---------*- C++ -*-===//

#ifndef MLIRD_PASSES_CODEGEN_GRAPH_FACTORCASTS_H
#define MLIRD_PASSES_CODEGEN_GRAPH_FACTORCASTS_H

#include "mlir/IR/Operation.h"

namespace mlird::codegen {

/// Whether `op` only widens the floats of a tensor, and all that use the result
/// are products whose kernels could do that as they read it.
bool isWidenedFactor(mlir::Operation *op);

///   %wide = generic ins(%w) { extf }
///   generic ins(%x, %wide) {           =>   generic ins(%x, %w) {
///     sum + x * wide                          sum + x * extf(w)
///   }                                       }
void moveIntoProducts(mlir::Operation *widening);

} // namespace mlird::codegen

#endif // MLIRD_PASSES_CODEGEN_GRAPH_FACTORCASTS_H
