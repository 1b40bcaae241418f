//===- Sampling.h - Reading images between their pixels ---------*- C++ -*-===//

#ifndef MLIRD_PASSES_LOWERING_BUILDERS_SAMPLING_H
#define MLIRD_PASSES_LOWERING_BUILDERS_SAMPLING_H

#include "passes/lowering/Builders/Window.h"

namespace mlird::lowering {

struct RegionPooling {
  int64_t height, width;
  /// The samples along each side of a bin. With 0, there is one for each pixel.
  int64_t samples;
  /// From the coordinates of the boxes to those of the images.
  double scale;
  /// Whether a pixel's center is at 0.5. If not, a box is at least 1 by 1.
  bool isHalfPixel;
  /// Whether a bin is the greatest weighted pixel, and not the samples' mean.
  bool takesMaximum;
};

/// Mask R-CNN's RoIAlign. Each row of `boxes` is (x1, y1, x2, y2) in that one
/// of the NCHW `images` which `owners` names.
Tensor alignRegions(Emitter &b, const Tensor &images, const Tensor &boxes,
                    const Tensor &owners, const RegionPooling &pooling);

/// What each element of each window reads from `x` [N, C, spatial...], as
/// [N, positions..., window..., groups, C / groups]. `offsets` moves the
/// elements. Its channels run by `groups` of channels, by element and by axis.
/// The optional `mask` scales them, and has the same channels without the axis.
/// Outside `x`, all is zero.
Tensor sampleMovedWindows(Emitter &b, const Tensor &x,
                          llvm::ArrayRef<Slide> window, int64_t groups,
                          const Tensor &offsets, const Tensor &mask);

} // namespace mlird::lowering

#endif // MLIRD_PASSES_LOWERING_BUILDERS_SAMPLING_H
