//===- ResizeOperators.cpp - Resize and Upsample --------------------------===//

#include "passes/lowering/Builders/Elementwise.h"
#include "passes/lowering/Builders/LoopNest.h"
#include "passes/lowering/Builders/Resize.h"
#include "passes/lowering/Builders/Shapes.h"
#include "passes/lowering/Core/ScalarFunctions.h"
#include "passes/onnx/IR/OnnxDialect.h"
#include "passes/onnx/ToLinalg/Operators.h"

using namespace mlir;
using namespace mlird::lowering;

namespace mlird::onnx {
namespace {

/// What happens to one dimension. All but the axis and the sizes are f64.
struct Scaling {
  int64_t axis;
  Dim from, to;
  /// The scale as a fraction, so that one made of two sizes stays exact.
  Scalar numerator, denominator;
  /// The region of interest, from 0 to 1.
  Scalar start = 0, end = 1;
};

} // namespace

static constexpr StringLiteral cropMode = "tf_crop_and_resize";

static Scalar real(Emitter &b, Scalar x) {
  return convert(b, x, b.getF64Type());
}

static SmallVector<Scaling> fromScales(Emitter &b, const Tensor &x,
                                       ArrayRef<int64_t> axes,
                                       ArrayRef<Scalar> scales) {
  b.require(scales.size() == axes.size(), "expected {0} scales, but got {1}",
            axes.size(), scales.size());
  SmallVector<Scaling> scalings;
  for (auto [axis, given] : llvm::zip(axes, scales)) {
    Scalar scale = real(b, given);
    b.require((scale > 0) & (scale < 0x1p31), "a scale is out of range");
    Dim from = x.dim(axis), to = from;
    if (!(scale == 1).is(true)) {
      // The product has the precision of the scale: 10 * 0.7 is 7.
      Scalar exact = real(b, from) * scale;
      Scalar rounded = real(b, convert(b, exact, b.getF32Type()));
      to = convert(b, max(exact, select(exact < 0x1p24, rounded, 0)),
                   b.getIndexType());
    }
    scalings.push_back({axis, from, to, scale, real(b, 1)});
  }
  return scalings;
}

static SmallVector<Scaling> fromSizes(Emitter &b, const Tensor &x,
                                      ArrayRef<int64_t> axes,
                                      ArrayRef<Dim> sizes, StringRef policy) {
  b.require(sizes.size() == axes.size(), "expected {0} sizes, but got {1}",
            axes.size(), sizes.size());
  SmallVector<Scaling> scalings;
  for (auto [axis, to] : llvm::zip(axes, sizes)) {
    Dim from = x.dim(axis);
    Scalar denominator = real(b, from);
    scalings.push_back({axis, from, to,
                        to.isSameAs(from) ? denominator : real(b, to),
                        denominator});
  }
  if (policy == "stretch" || scalings.empty())
    return scalings;

  b.require(policy == "not_larger" || policy == "not_smaller",
            "the aspect ratio policy '{0}' is not supported", policy);
  Scalar numerator = scalings[0].numerator,
         denominator = scalings[0].denominator;
  for (const Scaling &other : llvm::drop_begin(scalings)) {
    Scalar excess =
        other.numerator * denominator - numerator * other.denominator;
    Scalar wins = policy == "not_larger" ? excess < 0 : excess > 0;
    numerator = select(wins, other.numerator, numerator);
    denominator = select(wins, other.denominator, denominator);
  }
  for (Scaling &scaling : scalings) {
    Scalar size = real(b, scaling.from) * numerator / denominator;
    scaling = {scaling.axis, scaling.from,
               convert(b, size + 0.5, b.getIndexType()), numerator,
               denominator};
  }
  return scalings;
}

static Scalar isUnscaled(const Scaling &s) {
  Scalar isOne =
      s.numerator.isSameAs(s.denominator) ? true : s.numerator == s.denominator;
  if (!s.start.getType())
    return isOne;
  return isOne & (s.start == 0) & (s.end == 1);
}

/// The coordinate in the source for position `index` of the result.
static Scalar transform(Emitter &b, StringRef mode, const Scaling &s,
                        Dim index) {
  auto unscale = [&](Scalar x) { return x * s.denominator / s.numerator; };
  Scalar x = real(b, index), from = real(b, s.from), last = from - 1;
  // The result's length, before it is rounded to a size.
  Scalar length = from * s.numerator / s.denominator;
  if (mode == "asymmetric")
    return unscale(x);
  if (mode == "align_corners")
    return select(s.to > 1, x * last / (length - 1), 0);
  if (mode == cropMode)
    return select(s.to > 1,
                  s.start * last + x * (s.end - s.start) * last / (length - 1),
                  (s.start + s.end) * last / 2);
  Scalar center = unscale(x + 0.5);
  if (mode == "tf_half_pixel_for_nn")
    return select(isUnscaled(s), x, center);
  if (mode == "pytorch_half_pixel")
    return select(s.to > 1, center - 0.5, 0);
  if (mode == "half_pixel_symmetric")
    return from / 2 * (1 - real(b, s.to) / length) + center - 0.5;
  b.require(mode == "half_pixel",
            "the coordinate transformation '{0}' is not supported", mode);
  return center - 0.5;
}

/// Scales and regions are f32, so 1/3 is a little off. That error must not put
/// a coordinate on the other side of a whole or half number.
static Scalar settle(Emitter &b, Scalar coordinate) {
  Scalar rounded = real(b, convert(b, coordinate, b.getF32Type()));
  return select(coordinate < 0x1p22, rounded, coordinate);
}

static Scalar roundCoordinate(Emitter &b, StringRef mode, const Scaling &s,
                              Scalar x) {
  x = settle(b, x);
  if (mode == "round_prefer_floor")
    return ceil(x - 0.5);
  if (mode == "round_prefer_ceil")
    return floor(x + 0.5);
  if (mode == "floor")
    return floor(x);
  if (mode == "ceil")
    return ceil(x);
  // Before opset 11 there is no attribute, and this is what runtimes do.
  b.require(mode.empty(), "the nearest mode '{0}' is not supported", mode);
  return select(s.numerator < s.denominator, ceil(x), floor(x));
}

static Kernel getKernel(Emitter &b, Node &node) {
  StringRef mode = node.getString("mode", "nearest");
  Kernel kernel{Kernel::Kind::Nearest, node.getFloat("cubic_coeff_a", -0.75),
                node.getBool("exclude_outside", false)};
  if (mode == "linear")
    kernel.kind = Kernel::Kind::Linear;
  else if (mode == "cubic")
    kernel.kind = Kernel::Kind::Cubic;
  else
    b.require(mode == "nearest", "the mode '{0}' is not supported", mode);
  return kernel;
}

/// Drops the fraction of `x`, unless it is only the arithmetic's error: an even
/// patch of 3 must not become 2.
static Scalar dropFraction(Scalar x) {
  Scalar nearest = roundToEven(x);
  return select(abs(x - nearest) < 0x1p-16, nearest,
                select(x < 0, ceil(x), floor(x)));
}

/// ONNX does not say how integers round. onnxruntime drops the fraction in its
/// plain linear mode. It rounds the others that it has, as the reference does.
static Tensor interpolateIntegers(Emitter &b, const Tensor &x,
                                  const Kernel &kernel,
                                  ArrayRef<Resampling> dimensions,
                                  bool antialias) {
  bool truncates = kernel.kind == Kernel::Kind::Linear && !antialias;
  Tensor exact = resize(b, convert(b, x, b.getF64Type()), kernel, dimensions);
  return elementwise(b, exact, [&](ArrayRef<Scalar> e) {
    return convert(b, truncates ? dropFraction(e[0]) : roundToEven(e[0]),
                   x.getElementType());
  });
}

static Tensor resample(Emitter &b, Node &node, const Tensor &x,
                       ArrayRef<Scaling> scalings, StringRef transformation,
                       StringRef rounding) {
  Kernel kernel = getKernel(b, node);
  bool isNearest = kernel.kind == Kernel::Kind::Nearest;
  bool antialias = node.getBool("antialias", false);
  SmallVector<Resampling> dimensions;
  for (const Scaling &scaling : scalings) {
    if (isUnscaled(scaling).is(true) && scaling.to.isSameAs(scaling.from))
      continue;
    auto locate = [&](Dim index) {
      Scalar coordinate = transform(b, transformation, scaling, index);
      return isNearest ? roundCoordinate(b, rounding, scaling, coordinate)
                       : coordinate;
    };
    dimensions.push_back({scaling.axis, scaling.to, locate});
    if (antialias)
      dimensions.back().scale = scaling.numerator / scaling.denominator;
  }
  if (b.hasFailed() || dimensions.empty())
    return x;
  if (!isNearest && isInteger(x.getElementType()))
    return interpolateIntegers(b, x, kernel, dimensions, antialias);
  return convert(b, resize(b, x, kernel, dimensions), x.getElementType());
}

/// Puts `value` where the region of interest reaches past the source.
static Tensor extrapolate(Emitter &b, const Tensor &resized,
                          ArrayRef<Scaling> scalings, double value) {
  return generate(b, resized.getShape(), resized, [&](ArrayRef<Dim> position) {
    Scalar isInside = true;
    for (const Scaling &scaling : scalings) {
      Scalar x =
          settle(b, transform(b, cropMode, scaling, position[scaling.axis]));
      isInside = isInside & (x >= 0) & (x <= real(b, scaling.from - 1));
    }
    return select(isInside, extract(b, resized, position),
                  convert(b, value, resized.getElementType()));
  });
}

/// Upsample, and Resize in opset 10.
static Tensors lowerUpsample(Emitter &b, Node &node) {
  Tensor x = node.input(0);
  Scalars scales;
  if (getOpset(node.getOp()) >= 9)
    scales = toScalars(b, node.input(1));
  else if (auto list = node.get<ArrayAttr>("scales"))
    for (Attribute scale : list)
      if (b.require(isa<FloatAttr>(scale), "'scales' must be a list of floats"))
        scales.push_back(cast<FloatAttr>(scale).getValueAsDouble());
  auto axes = llvm::to_vector(llvm::seq(x.getRank()));
  return {
      resample(b, node, x, fromScales(b, x, axes, scales), "asymmetric", "")};
}

static Tensors lowerResize(Emitter &b, Node &node) {
  if (getOpset(node.getOp()) < 11)
    return lowerUpsample(b, node);
  // An empty list stands for an omitted one.
  auto getList = [&](unsigned index) {
    Tensor list = node.optionalInput(index);
    return list.getStaticCount() == 0 ? Tensor() : list;
  };
  Tensor x = node.input(0), region = getList(1), scales = getList(2),
         sizes = getList(3);
  SmallVector<int64_t> axes = getDistinctAxes(b, node, x.getRank());
  StringRef policy = node.getString("keep_aspect_ratio_policy", "stretch");
  StringRef transformation =
      node.getString("coordinate_transformation_mode", "half_pixel");
  StringRef rounding = node.getString("nearest_mode", "round_prefer_floor");
  double outside = node.getFloat("extrapolation_value", 0);
  bool crops = transformation == cropMode;
  b.require(!scales != !sizes,
            "exactly one of 'scales' and 'sizes' must be given");
  // The specification and its reference disagree on the size that scales give.
  if (!b.require(!crops || (region && sizes), "{0} needs 'roi' and 'sizes'",
                 cropMode))
    return {};

  Dim count = axes.size();
  SmallVector<Scaling> scalings =
      scales
          ? fromScales(b, x, axes, toScalars(b, requireShape(b, scales, count)))
          : fromSizes(b, x, axes, toShape(b, requireShape(b, sizes, count)),
                      policy);
  if (crops) {
    region = requireShape(b, region, 2 * count);
    for (auto [entry, scaling] : llvm::enumerate(scalings)) {
      scaling.start = real(b, extract(b, region, Dim(entry)));
      scaling.end = real(b, extract(b, region, count + entry));
    }
  }
  Tensor resized = resample(b, node, x, scalings, transformation, rounding);
  return {crops ? extrapolate(b, resized, scalings, outside) : resized};
}

void addResizeOperators(FrontEnd &frontEnd) {
  frontEnd.addOperators(
      {{"onnx.Resize", lowerResize}, {"onnx.Upsample", lowerUpsample}});
}

} // namespace mlird::onnx
