//===- Normalization.h - Softmax and normalisation --------------*- C++ -*-===//

#ifndef MLIRD_PASSES_LOWERING_BUILDERS_NORMALIZATION_H
#define MLIRD_PASSES_LOWERING_BUILDERS_NORMALIZATION_H

#include "passes/lowering/Builders/Window.h"

namespace mlird::lowering {

/// `elementwise` for operands of mixed precision. `body` sees them all as
/// `resultType`, or as f32 if that is a narrower float; it is rounded once.
Tensor computeAs(Emitter &b, mlir::Type resultType,
                 llvm::ArrayRef<Tensor> operands,
                 llvm::function_ref<Scalar(llvm::ArrayRef<Scalar>)> body);

/// Checks that `vector` has an element for each position along `axis` of `x`,
/// and shapes it to broadcast that way.
Tensor alignWithAxis(Emitter &b, const Tensor &vector, const Tensor &x,
                     int64_t axis);

/// Every dimension from `first` to the last.
Shape getAxesFrom(int64_t first, int64_t rank);

/// The sum over `axes` of `term(elements)`, where the later operands broadcast
/// to the first. Reduced dimensions stay, and narrow floats give f32.
Tensor sumTerms(Emitter &b, llvm::ArrayRef<Tensor> operands,
                llvm::ArrayRef<Dim> axes,
                llvm::function_ref<Scalar(llvm::ArrayRef<Scalar>)> term);
/// The same, divided by the number of terms.
Tensor averageTerms(Emitter &b, llvm::ArrayRef<Tensor> operands,
                    llvm::ArrayRef<Dim> axes,
                    llvm::function_ref<Scalar(llvm::ArrayRef<Scalar>)> term);

/// The maximum is taken off first, so large values do not overflow.
Tensor softmax(Emitter &b, const Tensor &x, llvm::ArrayRef<Dim> axes);
Tensor logSoftmax(Emitter &b, const Tensor &x, llvm::ArrayRef<Dim> axes);

/// Both broadcast to the tensor that they describe.
struct Moments {
  Tensor mean, variance;
};

/// The variance is that of the population, and is summed around the mean.
Moments getMoments(Emitter &b, const Tensor &x, llvm::ArrayRef<Dim> axes);

/// (x - mean) / sqrt(variance + epsilon) * scale + offset, in the type and the
/// shape of `x`. The mean, the scale and the offset may each be omitted.
Tensor normalize(Emitter &b, const Tensor &x, const Moments &moments,
                 double epsilon, const Tensor &scale, const Tensor &offset);

/// The batch normalisation whose gradient is wanted.
struct BatchNormRule {
  /// The dimensions of a batch, and how many elements they span.
  llvm::ArrayRef<Dim> axes;
  Dim count;
  double epsilon;
  /// Whether the moments are those of the batch, and so depend on it.
  bool isTraining = true;
  /// Whether the scale is applied before the division by the deviation, or
  /// after it. The two round differently.
  bool scalesFirst = false;
};

/// The last two broadcast to the input, and are f32 for narrow floats.
struct BatchNormGradients {
  Tensor ofInput, ofScale, ofOffset;
};

/// `gradient` has the shape of `x`. The scale and the moments broadcast to it.
BatchNormGradients batchNormGradients(Emitter &b, const Tensor &x,
                                      const Moments &moments,
                                      const Tensor &scale,
                                      const BatchNormRule &rule,
                                      const Tensor &gradient);

/// Local response normalisation: x / (bias + alpha * s)^beta, where s sums the
/// squares from `before` positions earlier along `axis` to `after` later.
struct LocalResponse {
  int64_t axis, before, after;
  double bias, alpha, beta;
};

Tensor normalizeLocally(Emitter &b, const Tensor &x, const LocalResponse &rule);
Tensor localResponseGradient(Emitter &b, const Tensor &x,
                             const LocalResponse &rule, const Tensor &gradient);

} // namespace mlird::lowering

#endif // MLIRD_PASSES_LOWERING_BUILDERS_NORMALIZATION_H
