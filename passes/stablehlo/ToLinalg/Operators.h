//===- Operators.h - The families of StableHLO operators --------*- C++ -*-===//

#ifndef MLIRD_PASSES_STABLEHLO_TOLINALG_OPERATORS_H
#define MLIRD_PASSES_STABLEHLO_TOLINALG_OPERATORS_H

#include "passes/lowering/Driver/Node.h"

namespace mlird::stablehlo {

void addAlgebraOperators(lowering::FrontEnd &frontEnd);
void addControlFlowOperators(lowering::FrontEnd &frontEnd);
void addConversionOperators(lowering::FrontEnd &frontEnd);
void addElementwiseOperators(lowering::FrontEnd &frontEnd);
void addIndexingOperators(lowering::FrontEnd &frontEnd);
void addLapackOperators(lowering::FrontEnd &frontEnd);
void addNormalizationOperators(lowering::FrontEnd &frontEnd);
void addOrderingOperators(lowering::FrontEnd &frontEnd);
void addProductOperators(lowering::FrontEnd &frontEnd);
void addRandomOperators(lowering::FrontEnd &frontEnd);
void addReductionOperators(lowering::FrontEnd &frontEnd);
void addShapeOperators(lowering::FrontEnd &frontEnd);
void addSliceOperators(lowering::FrontEnd &frontEnd);
void addWindowOperators(lowering::FrontEnd &frontEnd);

} // namespace mlird::stablehlo

#endif // MLIRD_PASSES_STABLEHLO_TOLINALG_OPERATORS_H
