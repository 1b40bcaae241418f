//===- Convolution.h - Convolution and its gradients ------------*- C++ -*-===//

#ifndef MLIRD_PASSES_LOWERING_BUILDERS_CONVOLUTION_H
#define MLIRD_PASSES_LOWERING_BUILDERS_CONVOLUTION_H

#include "passes/lowering/Builders/Window.h"

namespace mlird::lowering {

/// A convolution over any number of spatial dimensions. As in every framework,
/// the filter is not flipped.
struct Convolution {
  Layout input, filter, output;
  /// A slide for each spatial dimension, with the size of the filter.
  Window window;
  /// The features of input and output fall into this many runs, and a run of
  /// the output sees only its own run of the input.
  Dim groups = 1;
  /// Whether the runs of the input lie along its batch instead. The batch of
  /// the output is then as long as one run.
  bool groupsBatch = false;
};

/// Sums are made in `resultType`, or in f32 if that is a narrower float.
Tensor convolve(Emitter &b, const Convolution &convolution, const Tensor &input,
                const Tensor &filter, mlir::Type resultType);

/// The transposed convolution, which is the gradient for the input.
Tensor convolveTransposed(Emitter &b, const Convolution &convolution,
                          llvm::ArrayRef<Dim> inputShape, const Tensor &filter,
                          const Tensor &output, mlir::Type resultType);

Tensor filterGradient(Emitter &b, const Convolution &convolution,
                      const Tensor &input, llvm::ArrayRef<Dim> filterShape,
                      const Tensor &output, mlir::Type resultType);

} // namespace mlird::lowering

#endif // MLIRD_PASSES_LOWERING_BUILDERS_CONVOLUTION_H
