//===- Operators.h - The families of TFLite operators -----------*- C++ -*-===//

#ifndef MLIRD_PASSES_TFLITE_TOLINALG_OPERATORS_H
#define MLIRD_PASSES_TFLITE_TOLINALG_OPERATORS_H

#include "passes/lowering/Driver/Node.h"

namespace mlird::tflite {

void addControlFlowOperators(lowering::FrontEnd &frontEnd);
void addDetectionOperators(lowering::FrontEnd &frontEnd);
void addElementwiseOperators(lowering::FrontEnd &frontEnd);
void addIndexingOperators(lowering::FrontEnd &frontEnd);
void addLayoutOperators(lowering::FrontEnd &frontEnd);
void addProductOperators(lowering::FrontEnd &frontEnd);
void addRandomOperators(lowering::FrontEnd &frontEnd);
void addRecurrentOperators(lowering::FrontEnd &frontEnd);
void addReductionOperators(lowering::FrontEnd &frontEnd);
void addSignalOperators(lowering::FrontEnd &frontEnd);
void addSparseOperators(lowering::FrontEnd &frontEnd);
void addSvdfOperators(lowering::FrontEnd &frontEnd);
void addVariableOperators(lowering::FrontEnd &frontEnd);
void addWindowOperators(lowering::FrontEnd &frontEnd);

/// Comes last. From then on, each row lowers quantized tensors or refuses them.
void addQuantizedOperators(lowering::FrontEnd &frontEnd);

} // namespace mlird::tflite

#endif // MLIRD_PASSES_TFLITE_TOLINALG_OPERATORS_H
