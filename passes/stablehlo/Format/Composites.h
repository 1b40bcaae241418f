//===- Composites.h - The chlo ops that JAX wraps ---------------*- C++ -*-===//

#ifndef MLIRD_PASSES_STABLEHLO_FORMAT_COMPOSITES_H
#define MLIRD_PASSES_STABLEHLO_FORMAT_COMPOSITES_H

#include "mlir/IR/BuiltinOps.h"

namespace mlird::stablehlo {

/// VHLO has no chlo, so JAX wraps such an op in a composite, or in older
/// releases a custom call. Our own lowering of it is faster and more accurate
/// than the decomposition, which is erased.
///
///   stablehlo.composite "chlo.erf" %x {decomposition = @chlo.erf.impl}
///   stablehlo.custom_call @mhlo.erf(%x) {mhlo.attributes = {}}
///
///   chlo.erf %x
void restoreChloOps(mlir::ModuleOp module);

} // namespace mlird::stablehlo

#endif // MLIRD_PASSES_STABLEHLO_FORMAT_COMPOSITES_H
