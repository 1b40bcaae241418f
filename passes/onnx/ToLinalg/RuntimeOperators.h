//===- RuntimeOperators.h - What onnxruntime's tools write -------*- C++
//-*-===//

#ifndef MLIRD_PASSES_ONNX_TOLINALG_RUNTIMEOPERATORS_H
#define MLIRD_PASSES_ONNX_TOLINALG_RUNTIMEOPERATORS_H

#include "passes/lowering/Builders/Window.h"
#include "passes/lowering/Driver/Node.h"

namespace mlird::onnx {

// The families of the domain com.microsoft.
void addBlockQuantizedOperators(lowering::FrontEnd &frontEnd);
void addFusedOperators(lowering::FrontEnd &frontEnd);
void addFusedAttentionOperators(lowering::FrontEnd &frontEnd);
void addFusedNormalizationOperators(lowering::FrontEnd &frontEnd);
void addQLinearOperators(lowering::FrontEnd &frontEnd);

// The standard operators that they extend.
lowering::Tensors lowerConv(lowering::Emitter &b, lowering::Node &node);
lowering::Tensors lowerGemm(lowering::Emitter &b, lowering::Node &node);
/// The window of a pool, with a slide for every dimension of `x`.
lowering::Window getPoolWindow(lowering::Emitter &b, lowering::Node &node,
                               const lowering::Tensor &x);
/// Softmax of `x`, with the meaning that `opset` gives the node's axis.
lowering::Tensor applySoftmax(lowering::Emitter &b, lowering::Node &node,
                              const lowering::Tensor &x, int64_t opset);

} // namespace mlird::onnx

#endif // MLIRD_PASSES_ONNX_TOLINALG_RUNTIMEOPERATORS_H
