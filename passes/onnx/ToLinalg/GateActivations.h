//===- GateActivations.h - Activations of recurrent cells -------*- C++ -*-===//

#ifndef MLIRD_PASSES_ONNX_TOLINALG_GATEACTIVATIONS_H
#define MLIRD_PASSES_ONNX_TOLINALG_GATEACTIVATIONS_H

#include "passes/lowering/Builders/Recurrence.h"
#include "passes/lowering/Driver/Node.h"

namespace mlird::onnx {

/// The function of that name with its default parameters, or an error.
std::optional<lowering::GateActivation> findActivation(lowering::Emitter &b,
                                                       llvm::StringRef name);

/// What `activations`, `activation_alpha` and `activation_beta` say: for each
/// direction, as many functions as there are `defaults`.
llvm::SmallVector<lowering::GateActivation>
getGateActivations(lowering::Emitter &b, lowering::Node &node,
                   llvm::ArrayRef<llvm::StringRef> defaults,
                   int64_t directions);

} // namespace mlird::onnx

#endif // MLIRD_PASSES_ONNX_TOLINALG_GATEACTIVATIONS_H
