//===- Window.h - Windows that slide over a tensor --------------*- C++ -*-===//

#ifndef MLIRD_PASSES_LOWERING_BUILDERS_WINDOW_H
#define MLIRD_PASSES_LOWERING_BUILDERS_WINDOW_H

#include "passes/lowering/Core/Emitter.h"

namespace mlird::lowering {

/// How a window moves along one dimension. Element k of window p is at
/// `p * stride + k * dilation` in the spread and padded input. In the functions
/// below, `extent` is the size of the input as it is given.
struct Slide {
  /// From the window's first element to its last, both included.
  Dim getReach() const { return (size - 1) * dilation + 1; }
  Dim getPaddedExtent(Dim extent) const;
  /// The number of windows that fit.
  Dim getCount(Dim extent) const;

  /// Pads so that there are ceil(extent / stride) windows. An odd element of
  /// padding goes to the end, unless `oddFirst`.
  void padToSame(Dim extent, bool oddFirst = false);

  /// Adds a last window that hangs over the padding, provided that it starts
  /// before the end of the input.
  void roundUp(Dim extent);

  /// The slide over the results that visits, for each element of the input, the
  /// windows that hold it, from the first to the last. Not for a spread input.
  Slide transposed(Dim extent) const;

  Dim size = 1;
  int64_t stride = 1, dilation = 1;
  /// Negative padding crops.
  Dim before = 0, after = 0;
  /// Padding past `after` that never counts as part of a window.
  Dim overhang = 0;
  /// The distance between neighbouring elements of the input.
  int64_t spread = 1;
};

using Window = llvm::SmallVector<Slide, 4>;

/// An unpadded window. It has a slide for each of `sizes`, also after an error.
/// An empty list of strides, dilations or spreads stands for ones.
Window makeWindow(Emitter &b, llvm::ArrayRef<Dim> sizes,
                  llvm::ArrayRef<int64_t> strides,
                  llvm::ArrayRef<int64_t> dilations = {},
                  llvm::ArrayRef<int64_t> spreads = {});

/// The number of windows along each dimension of `shape`.
Shape getWindowCounts(Emitter &b, llvm::ArrayRef<Dim> shape,
                      llvm::ArrayRef<Slide> window);

/// Checks that the window is no larger than a padded input that has elements,
/// for the formats in which that is an error and not an empty result.
void requireWindowFits(Emitter &b, llvm::ArrayRef<Dim> shape,
                       llvm::ArrayRef<Slide> window);

/// The same for kernels that count windows by C's division, which rounds toward
/// zero. They give an error only where the count comes out negative.
void requireWindowNearlyFits(Emitter &b, llvm::ArrayRef<Dim> shape,
                             llvm::ArrayRef<Slide> window);

/// `x`, spread and padded with `value`. There is a slide for each dimension.
Tensor padForWindow(Emitter &b, const Tensor &x, llvm::ArrayRef<Slide> window,
                    Scalar value);

/// What the dimensions of an image are for. In a filter, `batch` runs over the
/// features of the output, and `feature` over those of the input in one group.
struct Layout {
  /// NCHW and OIHW. A rank below 2 gives a layout that `check` refuses.
  static Layout channelsFirst(int64_t rank);
  /// NHWC and OHWI.
  static Layout channelsLast(int64_t rank);
  /// HWIO.
  static Layout spatialFirst(int64_t rank);

  /// Whether this names each of `rank` dimensions once. An error if not.
  bool check(Emitter &b, int64_t rank) const;

  /// Puts a value for each dimension in its place.
  template <typename T>
  llvm::SmallVector<T, 4> arrange(T ofBatch, T ofFeature,
                                  llvm::ArrayRef<T> ofSpatial) const {
    llvm::SmallVector<T, 4> all(spatial.size() + 2, ofBatch);
    all[feature] = ofFeature;
    for (auto [axis, value] : llvm::zip(spatial, ofSpatial))
      all[axis] = value;
    return all;
  }

  /// The values for the spatial dimensions, out of one for each dimension.
  template <typename List>
  List getSpatial(const List &all) const {
    List some;
    for (int64_t axis : spatial)
      some.push_back(all[axis]);
    return some;
  }

  int64_t batch, feature;
  llvm::SmallVector<int64_t> spatial;
};

} // namespace mlird::lowering

#endif // MLIRD_PASSES_LOWERING_BUILDERS_WINDOW_H
