//===- Operators.h - The families of ONNX operators -------------*- C++ -*-===//

#ifndef MLIRD_PASSES_ONNX_TOLINALG_OPERATORS_H
#define MLIRD_PASSES_ONNX_TOLINALG_OPERATORS_H

#include "passes/lowering/Driver/Node.h"

namespace mlird::onnx {

void addActivationOperators(lowering::FrontEnd &frontEnd);
void addAttentionOperators(lowering::FrontEnd &frontEnd);
void addCastOperators(lowering::FrontEnd &frontEnd);
void addControlFlowOperators(lowering::FrontEnd &frontEnd);
void addConvolutionOperators(lowering::FrontEnd &frontEnd);
void addDetectionOperators(lowering::FrontEnd &frontEnd);
void addElementwiseOperators(lowering::FrontEnd &frontEnd);
void addGeneratorOperators(lowering::FrontEnd &frontEnd);
void addGridOperators(lowering::FrontEnd &frontEnd);
void addIndexingOperators(lowering::FrontEnd &frontEnd);
void addIntegerProductOperators(lowering::FrontEnd &frontEnd);
void addLayoutOperators(lowering::FrontEnd &frontEnd);
void addLossOperators(lowering::FrontEnd &frontEnd);
void addMLFeatureOperators(lowering::FrontEnd &frontEnd);
void addMLLinearOperators(lowering::FrontEnd &frontEnd);
void addMLTreeOperators(lowering::FrontEnd &frontEnd);
void addMatrixOperators(lowering::FrontEnd &frontEnd);
void addNormalizationOperators(lowering::FrontEnd &frontEnd);
void addPaddingOperators(lowering::FrontEnd &frontEnd);
void addPoolingOperators(lowering::FrontEnd &frontEnd);
void addRandomOperators(lowering::FrontEnd &frontEnd);
void addRecurrentOperators(lowering::FrontEnd &frontEnd);
void addReductionOperators(lowering::FrontEnd &frontEnd);
void addResizeOperators(lowering::FrontEnd &frontEnd);
void addRetiredOperators(lowering::FrontEnd &frontEnd);
void addShapeOperators(lowering::FrontEnd &frontEnd);
void addSignalOperators(lowering::FrontEnd &frontEnd);
void addTextOperators(lowering::FrontEnd &frontEnd);

/// A list of integers that was the attribute `name` until opset `inputSince`
/// made it input `index`. It is omitted if the node has none.
lowering::Tensor getIntegerList(lowering::Emitter &b, lowering::Node &node,
                                llvm::StringRef name, unsigned index,
                                int64_t inputSince);

/// The attribute `axes`, counted from the front. By default it names them all.
llvm::SmallVector<int64_t> getDistinctAxes(lowering::Emitter &b,
                                           lowering::Node &node, int64_t rank);

} // namespace mlird::onnx

#endif // MLIRD_PASSES_ONNX_TOLINALG_OPERATORS_H
