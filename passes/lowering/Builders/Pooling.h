//===- Pooling.h - Reductions over sliding windows --------------*- C++ -*-===//

#ifndef MLIRD_PASSES_LOWERING_BUILDERS_POOLING_H
#define MLIRD_PASSES_LOWERING_BUILDERS_POOLING_H

#include "passes/lowering/Builders/Reduction.h"
#include "passes/lowering/Builders/Window.h"

namespace mlird::lowering {

/// Reduces each window of `inputs`, which have one shape, to a result for each
/// initial value. Input i is padded with `padding[i]`. `combine` is told
/// positions in the padded inputs. Here and below, `window` has a slide for
/// every dimension.
Tensors reduceWindows(Emitter &b, llvm::ArrayRef<Tensor> inputs,
                      llvm::ArrayRef<Scalar> padding,
                      llvm::ArrayRef<Slide> window,
                      llvm::ArrayRef<Scalar> initial, Combiner combine);

/// Sums are made in `resultType`, or in f32 if that is a narrower float.
Tensor sumPool(Emitter &b, const Tensor &x, llvm::ArrayRef<Slide> window,
               mlir::Type resultType);

/// NaN wins in any position, and padding never does.
Tensor maxPool(Emitter &b, const Tensor &x, llvm::ArrayRef<Slide> window);

/// Where in `x` the chosen element of each window is, as an i64: the sum of its
/// coordinates times `weights`. It is -1 for a window that is all padding. The
/// elements come in row-major order, and `replaces` says whether the next one
/// takes the place of the one held. Not for a spread input.
Tensor
chooseInWindows(Emitter &b, const Tensor &x, llvm::ArrayRef<Slide> window,
                llvm::ArrayRef<Dim> weights,
                llvm::function_ref<Scalar(Scalar held, Scalar next)> replaces);

/// Chooses the first maximum.
Tensor argMaxPool(Emitter &b, const Tensor &x, llvm::ArrayRef<Slide> window,
                  llvm::ArrayRef<Dim> weights);

/// The weights that give row-major offsets.
Shape getRowMajorWeights(llvm::ArrayRef<Dim> shape);

/// Hands each element of `gradient` to the first maximum of its window.
Tensor maxPoolGradient(Emitter &b, const Tensor &x,
                       llvm::ArrayRef<Slide> window, const Tensor &gradient);

/// Hands it to every element of the window that is within `tolerance` of its
/// maximum, which `pooled` holds.
Tensor sharedMaxPoolGradient(Emitter &b, const Tensor &x,
                             llvm::ArrayRef<Slide> window, const Tensor &pooled,
                             const Tensor &gradient, double tolerance);

Tensor averagePool(Emitter &b, const Tensor &x, llvm::ArrayRef<Slide> window,
                   bool countsPadding = false);

/// For an average that does not count the padding.
Tensor averagePoolGradient(Emitter &b, llvm::ArrayRef<Dim> inputShape,
                           llvm::ArrayRef<Slide> window,
                           const Tensor &gradient);

/// Adds up windows where they lie in an image of the shape `extents`. The
/// dimensions of `windows` are any that are kept, those within a window, and
/// those that count the windows. Here `window` is for `extents` alone.
Tensor overlapWindows(Emitter &b, const Tensor &windows,
                      llvm::ArrayRef<Dim> extents,
                      llvm::ArrayRef<Slide> window);

} // namespace mlird::lowering

#endif // MLIRD_PASSES_LOWERING_BUILDERS_POOLING_H
