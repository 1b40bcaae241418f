//===- Resize.h - Resampling, one dimension at a time -----------*- C++ -*-===//
//
// A coordinate is a real number that is i at the center of source element i.
//
//===----------------------------------------------------------------------===//

#ifndef MLIRD_PASSES_LOWERING_BUILDERS_RESIZE_H
#define MLIRD_PASSES_LOWERING_BUILDERS_RESIZE_H

#include "passes/lowering/Core/Emitter.h"

namespace mlird::lowering {

/// A weight for each distance from a coordinate.
struct Kernel {
  enum class Kind { Nearest, Linear, Cubic };

  /// How many elements on each side of a coordinate have a weight.
  int64_t getRadius() const { return kind == Kind::Cubic ? 2 : 1; }
  /// For the kinds that interpolate.
  Scalar weigh(Scalar distance) const;

  Kind kind;
  /// The parameter "a" of Keys' cubic convolution.
  double cubicSlope = -0.75;
  /// Whether neighbors past an end have no weight, or repeat the end.
  bool excludesOutside = false;
};

/// How one dimension is resampled.
struct Resampling {
  int64_t axis;
  Dim size;
  /// The coordinate of a result's position. For the nearest element, the caller
  /// rounds it to a whole number.
  std::function<Scalar(Dim)> locate;
  /// Against aliasing, the kernel is widened by one over this, if that is below
  /// 1. It is positive and has the coordinates' type.
  std::optional<Scalar> scale;
};

/// Interpolation needs floats, and gives `widenType` of them. A neighbor with
/// no weight has no effect, even if it is not finite.
Tensor resize(Emitter &b, const Tensor &x, const Kernel &kernel,
              llvm::ArrayRef<Resampling> dimensions);

/// The gradient of `resize` for a source of `shape`, from that of its result.
Tensor resizeGradient(Emitter &b, const Tensor &gradient,
                      llvm::ArrayRef<Dim> shape, const Kernel &kernel,
                      llvm::ArrayRef<Resampling> dimensions);

/// How TensorFlow and TFLite lay the result over the source.
enum class Alignment { Origins, Corners, PixelCenters };

/// Their resampling of NHWC images from one shape to another.
llvm::SmallVector<Resampling> imageResampling(Emitter &b, Kernel::Kind kind,
                                              Alignment alignment,
                                              llvm::ArrayRef<Dim> from,
                                              llvm::ArrayRef<Dim> to);

} // namespace mlird::lowering

#endif // MLIRD_PASSES_LOWERING_BUILDERS_RESIZE_H
