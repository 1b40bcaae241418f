//===- Hybrid.h - Floats that meet quantized weights ------------*- C++ -*-===//

#ifndef MLIRD_PASSES_TFLITE_TOLINALG_HYBRID_H
#define MLIRD_PASSES_TFLITE_TOLINALG_HYBRID_H

#include "passes/lowering/Builders/Axes.h"

namespace mlird::tflite {

/// Floats as a kernel quantizes them when it runs.
struct DynamicSteps {
  lowering::Tensor steps, scales;
};

/// Quantizes each part of `x` that lies along `axes` by its own range.
DynamicSteps quantizeByRange(lowering::Emitter &b, const lowering::Tensor &x,
                             const lowering::Axes &axes, bool isAsymmetric);

} // namespace mlird::tflite

#endif // MLIRD_PASSES_TFLITE_TOLINALG_HYBRID_H
