//===- Activation.h - The fused activation of an operator -------*- C++ -*-===//

#ifndef MLIRD_PASSES_TFLITE_TOLINALG_ACTIVATION_H
#define MLIRD_PASSES_TFLITE_TOLINALG_ACTIVATION_H

#include "passes/lowering/Driver/Node.h"

namespace mlird::tflite {

/// Each activation that TFLite's kernels fuse is a clamp.
struct Activation {
  /// Reads `fused_activation_function`.
  static Activation of(lowering::Emitter &b, lowering::Node &node);

  lowering::Scalar apply(lowering::Scalar x) const;
  lowering::Tensor apply(lowering::Emitter &b, const lowering::Tensor &x) const;

  std::optional<int> low, high;
};

/// Adds input `biasIndex`, if it is there, along the last dimension of `x`, and
/// applies the node's activation.
lowering::Tensor addBiasAndActivate(lowering::Emitter &b, lowering::Node &node,
                                    const lowering::Tensor &x,
                                    unsigned biasIndex);

} // namespace mlird::tflite

#endif // MLIRD_PASSES_TFLITE_TOLINALG_ACTIVATION_H
