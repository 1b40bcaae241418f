//===- Operators.h - The families of TensorFlow operators -------*- C++ -*-===//

#ifndef MLIRD_PASSES_TF_TOLINALG_OPERATORS_H
#define MLIRD_PASSES_TF_TOLINALG_OPERATORS_H

#include "passes/lowering/Driver/Node.h"

namespace mlird::tf {

void addActivationOperators(lowering::FrontEnd &frontEnd);
void addAlgebraOperators(lowering::FrontEnd &frontEnd);
void addAudioOperators(lowering::FrontEnd &frontEnd);
void addCheckOperators(lowering::FrontEnd &frontEnd);
void addControlFlowOperators(lowering::FrontEnd &frontEnd);
void addCountingOperators(lowering::FrontEnd &frontEnd);
void addDiagonalOperators(lowering::FrontEnd &frontEnd);
void addElementwiseOperators(lowering::FrontEnd &frontEnd);
void addImageOperators(lowering::FrontEnd &frontEnd);
void addIndexingOperators(lowering::FrontEnd &frontEnd);
void addLayoutOperators(lowering::FrontEnd &frontEnd);
void addListOperators(lowering::FrontEnd &frontEnd);
void addMatrixOperators(lowering::FrontEnd &frontEnd);
void addNormalizationOperators(lowering::FrontEnd &frontEnd);
void addQuantizationOperators(lowering::FrontEnd &frontEnd);
void addRandomOperators(lowering::FrontEnd &frontEnd);
void addReductionOperators(lowering::FrontEnd &frontEnd);
void addResizeOperators(lowering::FrontEnd &frontEnd);
void addShapeOperators(lowering::FrontEnd &frontEnd);
void addSliceOperators(lowering::FrontEnd &frontEnd);
void addSparseOperators(lowering::FrontEnd &frontEnd);
void addSpecialOperators(lowering::FrontEnd &frontEnd);
void addSuppressionOperators(lowering::FrontEnd &frontEnd);
void addVariantOperators(lowering::FrontEnd &frontEnd);
void addWindowOperators(lowering::FrontEnd &frontEnd);

} // namespace mlird::tf

#endif // MLIRD_PASSES_TF_TOLINALG_OPERATORS_H
