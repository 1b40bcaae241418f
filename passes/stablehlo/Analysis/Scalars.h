//===- Scalars.h - Evaluates scalar integer ops -----------------*- C++ -*-===//

#ifndef MLIRD_PASSES_STABLEHLO_ANALYSIS_SCALARS_H
#define MLIRD_PASSES_STABLEHLO_ANALYSIS_SCALARS_H

#include "passes/loops/Analysis/Term.h"

namespace mlird::stablehlo {

/// The one result of `op`, if that is a scalar integer. Constant operands give
/// a constant, but where StableHLO leaves the result open, as for x / 0.
loops::Term evaluateScalarOp(mlir::Operation *op,
                             llvm::ArrayRef<loops::Term> operands);

/// Whether the elements of `type` are signed integers, as signless ones of more
/// than one bit are.
bool holdsSignedIntegers(mlir::Type type);

} // namespace mlird::stablehlo

#endif // MLIRD_PASSES_STABLEHLO_ANALYSIS_SCALARS_H
