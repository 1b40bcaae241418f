//===- ResizeOperators.cpp - Resizing images ------------------------------===//

#include "passes/lowering/Builders/Elementwise.h"
#include "passes/lowering/Builders/LoopNest.h"
#include "passes/lowering/Builders/Reduction.h"
#include "passes/lowering/Builders/Resize.h"
#include "passes/lowering/Builders/Shapes.h"
#include "passes/lowering/Builders/Taps.h"
#include "passes/lowering/Core/ScalarFunctions.h"
#include "passes/lowering/TFCommon/Operators.h"
#include "passes/tf/ToLinalg/Attributes.h"
#include "passes/tf/ToLinalg/Operators.h"

using namespace mlir;
using namespace mlird::lowering;
using namespace mlird::lowering::tfcommon;

namespace mlird::tf {

using Kind = Kernel::Kind;

static Lowering resizing(Kind kind) {
  return [=](Emitter &b, Node &node) -> Tensors {
    Tensor x = node.input(0);
    if (kind != Kind::Nearest)
      x = convert(b, x, b.getF32Type());
    return {resizeImages(b, node, x, kind)};
  };
}

/// Input 1 is the source, or for the nearest neighbor its height and width.
static Lowering resizingGradient(Kind kind) {
  return [=](Emitter &b, Node &node) -> Tensors {
    Tensor gradient = node.input(0);
    Shape shape = kind == Kind::Nearest ? withSize(b, gradient, node.input(1))
                                        : node.input(1).getShape();
    Alignment alignment = getAlignment(b, node);
    Tensor result = resizeGradient(
        b, gradient, shape, getKernel(kind, alignment),
        imageResampling(b, kind, alignment, shape, gradient.getShape()));
    return {convert(b, result, getResultElementType(b, node))};
  };
}

namespace {
/// A weight for each distance up to `radius`.
struct Filter {
  StringRef name;
  double radius;
  Scalar (*weigh)(Scalar distance);
};
} // namespace

template <int Lobes>
static Scalar lanczos(Scalar d) {
  Scalar angle = d * llvm::numbers::pi;
  return select(d <= 1e-3, 1,
                Lobes * sin(angle) * sin(angle / Lobes) / (angle * angle));
}

static Scalar mitchell(Scalar d) {
  return select(d < 1, ((7.0 / 6) * d - 2) * d * d + 8.0 / 9,
                (((-7.0 / 18) * d + 2) * d - 10.0 / 3) * d + 16.0 / 9);
}

static constexpr Filter filters[] = {
    {"box", 1,
     [](Scalar d) { return select(d < 0.5, 1, select(d == 0.5, d, 0)); }},
    {"gaussian", 1.5,
     [](Scalar d) { return select(d < 1.5, exp(-2 * d * d), 0); }},
    {"keyscubic", 2,
     [](Scalar d) { return Kernel{Kind::Cubic, -0.5}.weigh(d); }},
    {"lanczos1", 1, lanczos<1>},
    {"lanczos3", 3, lanczos<3>},
    {"lanczos5", 5, lanczos<5>},
    {"mitchellcubic", 2, mitchell},
    {"triangle", 1, [](Scalar d) { return Kernel{Kind::Linear}.weigh(d); }},
};

/// `count` taps in a row from each position's first. `weigh` is told a position
/// and a source index, which may be past the end.
static Taps makeTaps(Emitter &b, Dim from, Dim to, Dim count,
                     function_ref<Dim(Dim)> getFirst,
                     function_ref<Scalar(Dim, Dim)> weigh) {
  b.require((from > 0) & (to > 0), "cannot resize from or to a size of 0");
  return {generate(b, {to, count}, {},
                   [&](ArrayRef<Dim> at) {
                     return convert(b,
                                    clamp(getFirst(at[0]) + at[1], 0, from - 1),
                                    b.getI64Type());
                   }),
          generate(b, {to, count}, {}, [&](ArrayRef<Dim> at) {
            return weigh(at[0], getFirst(at[0]) + at[1]);
          })};
}

/// Along the height or the width, which `axis` counts from 0. A position whose
/// center is outside the source has no weights.
static Taps getScalingTaps(Emitter &b, Node &node, int64_t axis, Dim from,
                           Dim to) {
  auto names = llvm::map_to_vector(filters, std::mem_fn(&Filter::name));
  const Filter &filter =
      filters[node.getChoice("kernel_type", names, "lanczos3")];
  Scalar scale = extract(b, requireShape(b, node.input(2), Dim(2)), Dim(axis));
  Scalar shift = extract(b, requireShape(b, node.input(3), Dim(2)), Dim(axis));
  b.require(scale > 0, "the scale must be positive");
  Type f32 = b.getF32Type();
  auto toIndex = [&](Scalar x) { return convert(b, x, b.getIndexType()); };
  Scalar step = 1 / scale, origin = -step * shift;
  Scalar width =
      node.getBool("antialias", true) ? max(step, 1) : b.scalar(1, f32);
  Scalar reach = filter.radius * width;
  auto getCenter = [&](Dim at) {
    return (convert(b, at, f32) + 0.5) * step + origin;
  };
  Taps taps = makeTaps(
      b, from, to, min(2 * clamp(toIndex(ceil(reach)), 0, from) + 1, from),
      [&](Dim at) {
        return clamp(toIndex(ceil(getCenter(at) - reach - 0.5)), 0, from - 1);
      },
      [&](Dim at, Dim source) {
        Scalar center = getCenter(at);
        Scalar d = abs((convert(b, source, f32) + 0.5 - center) * (1 / width));
        return select((center >= 0) & (center <= convert(b, from, f32)) &
                          (source < from) & (d <= filter.radius),
                      filter.weigh(d), 0);
      });
  Tensor totals = reduce(b, Reduction::Sum, taps.weights,
                         Axes::of(b, 2, Dim(1), /*keepDims=*/true));
  taps.weights = elementwise(b, {taps.weights, totals}, [](ArrayRef<Scalar> e) {
    return select(e[1] == 0, 0, e[0] / e[1]);
  });
  return taps;
}

static Tensor getImages(Emitter &b, Node &node, unsigned index) {
  Tensor x = node.input(index);
  b.require(x.getRank() == 4, "expected images of rank 4");
  return convert(b, x, b.getF32Type());
}

static Tensors lowerScaleAndTranslate(Emitter &b, Node &node) {
  Tensor x = getImages(b, node, 0);
  Shape shape = withSize(b, x, node.input(1));
  for (int64_t axis : {1, 2})
    if (!b.hasFailed())
      x = interpolate(
          b, x, axis,
          getScalingTaps(b, node, axis - 1, x.dim(axis), shape[axis]));
  return {x};
}

static Tensors lowerScaleAndTranslateGrad(Emitter &b, Node &node) {
  Tensor x = getImages(b, node, 0), source = node.input(1);
  for (int64_t axis : {1, 2})
    x = distribute(
        b, x, axis, source.dim(axis),
        getScalingTaps(b, node, axis - 1, source.dim(axis), x.dim(axis)));
  return {x};
}

/// A source pixel weighs as much as the new pixel covers of it.
static Tensors lowerResizeArea(Emitter &b, Node &node) {
  Tensor x = getImages(b, node, 0);
  Shape shape = withSize(b, x, node.input(1));
  bool alignsCorners = node.getBool("align_corners", false);
  auto real = [&](Dim size) { return convert(b, size, b.getF32Type()); };
  auto toIndex = [&](Scalar y) { return convert(b, y, b.getIndexType()); };
  for (int64_t axis : {1, 2}) {
    if (b.hasFailed())
      break;
    Dim from = x.dim(axis), to = shape[axis];
    Dim trim = alignsCorners ? select(to > 1, 1, 0) : 0;
    Scalar step = real(from - trim) / real(to - trim);
    Taps taps = makeTaps(
        b, from, to, clamp(toIndex(ceil(step)), 0, from) + 1,
        [&](Dim at) { return toIndex(real(at) * step); },
        [&](Dim at, Dim source) {
          return max(min(real(source + 1), real(at + 1) * step) -
                         max(real(source), real(at) * step),
                     0) /
                 step;
        });
    x = interpolate(b, x, axis, taps);
  }
  return {x};
}

void addResizeOperators(FrontEnd &frontEnd) {
  frontEnd.addOperators({
      {"tf.ResizeArea", lowerResizeArea},
      {"tf.ResizeBicubic", resizing(Kind::Cubic)},
      {"tf.ResizeBicubicGrad", resizingGradient(Kind::Cubic)},
      {"tf.ResizeBilinear", resizing(Kind::Linear)},
      {"tf.ResizeBilinearGrad", resizingGradient(Kind::Linear)},
      {"tf.ResizeNearestNeighbor", resizing(Kind::Nearest)},
      {"tf.ResizeNearestNeighborGrad", resizingGradient(Kind::Nearest)},
      {"tf.ScaleAndTranslate", lowerScaleAndTranslate},
      {"tf.ScaleAndTranslateGrad", lowerScaleAndTranslateGrad},
  });
}

} // namespace mlird::tf
