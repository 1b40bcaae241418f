//===- ImageOperators.cpp - Crops, warps and colors -----------------------===//

#include "passes/lowering/Builders/Elementwise.h"
#include "passes/lowering/Builders/Indexing.h"
#include "passes/lowering/Builders/LoopNest.h"
#include "passes/lowering/Builders/Normalization.h"
#include "passes/lowering/Builders/Shapes.h"
#include "passes/lowering/Core/ScalarFunctions.h"
#include "passes/tf/ToLinalg/Attributes.h"
#include "passes/tf/ToLinalg/Operators.h"

using namespace mlir;
using namespace mlird::lowering;

namespace mlird::tf {

//===----------------------------------------------------------------------===//
// Geometry
//===----------------------------------------------------------------------===//

static Scalar roundAwayFromZero(Scalar x) {
  Scalar below = floor(abs(x));
  Scalar size = select(abs(x) - below < 0.5, below, below + 1);
  return select(x < 0, -size, size);
}

static Scalar real(Emitter &b, Scalar x) {
  return convert(b, x, b.getF32Type());
}

/// The pixel of `images` that is nearest to the whole numbers `y` and `x`.
static Scalar getPixel(Emitter &b, const Tensor &images, Dim image, Scalar y,
                       Scalar x, Dim channel) {
  auto toIndex = [&](Scalar place, int64_t axis) {
    return clamp(convert(b, place, b.getIndexType()), 0, images.dim(axis) - 1);
  };
  return extract(b, images, {image, toIndex(y, 1), toIndex(x, 2), channel});
}

static Scalar isInside(Emitter &b, const Tensor &images, Scalar y, Scalar x) {
  return (y >= 0) & (y <= real(b, images.dim(1) - 1)) & (x >= 0) &
         (x <= real(b, images.dim(2) - 1));
}

static Tensor getImages(Emitter &b, Node &node) {
  Tensor images = node.input(0);
  b.require(images.getRank() == 4, "expected images of rank 4");
  b.require((images.dim(1) > 0) & (images.dim(2) > 0), "the images are empty");
  return images;
}

static Tensors lowerCropAndResize(Emitter &b, Node &node) {
  Tensor images = getImages(b, node), owners = node.input(2);
  Tensor boxes = requireShape(b, node.input(1), {owners.dim(0), 4});
  requireInRange(b, owners, 0, images.dim(0));
  Shape shape = tfcommon::withSize(b, images, node.input(3));
  bool isNearest =
      node.getChoice("method", {"bilinear", "nearest"}, "bilinear") == 1;
  double outside = node.getFloat("extrapolation_value", 0);
  if (b.hasFailed())
    return {};
  shape[0] = owners.dim(0);
  return {generate(b, shape, {images, boxes, owners}, [&](ArrayRef<Dim> at) {
    auto locate = [&](int64_t axis) {
      Scalar low = extract(b, boxes, {at[0], axis - 1});
      Scalar high = extract(b, boxes, {at[0], axis + 1});
      Scalar last = real(b, images.dim(axis) - 1);
      Scalar step = (high - low) * last / real(b, shape[axis] - 1);
      return select(shape[axis] > 1, low * last + real(b, at[axis]) * step,
                    0.5 * (low + high) * last);
    };
    Scalar y = locate(1), x = locate(2);
    Dim image = convert(b, extract(b, owners, at[0]), b.getIndexType());
    auto read = [&](Scalar row, Scalar column) {
      return real(b, getPixel(b, images, image, row, column, at[3]));
    };
    auto mix = [](Scalar place, function_ref<Scalar(Scalar)> get) {
      Scalar first = get(floor(place));
      return first + (get(ceil(place)) - first) * (place - floor(place));
    };
    Scalar value =
        isNearest
            ? read(roundAwayFromZero(y), roundAwayFromZero(x))
            : mix(y, [&](Scalar row) {
                return mix(x, [&](Scalar column) { return read(row, column); });
              });
    return select(isInside(b, images, y, x), value, outside);
  })};
}

namespace {
enum class FillMode : uint8_t { Constant, Nearest, Reflect, Wrap };
} // namespace

/// Moves a coordinate into [0, size - 1], unless the fill is constant.
static Scalar fold(FillMode mode, Scalar x, Scalar size) {
  if (mode == FillMode::Constant)
    return x;
  Scalar last = size - 1, moved = x;
  if (mode == FillMode::Reflect) {
    Scalar rest = abs(x) - 2 * size * floor(abs(x) / (2 * size));
    moved = select(x < 0, select(rest > size, 2 * size - rest, rest - 1),
                   select(rest >= size, 2 * size - rest - 1, rest));
  } else if (mode == FillMode::Wrap) {
    // TensorFlow counts the turns in units of one pixel less.
    Scalar turns = floor(abs(x) / max(last, 1));
    moved = select(x < 0, x + size * (turns + 1), x - size * turns);
  }
  return clamp(select((x < 0) | (x > last), moved, x), 0, last);
}

/// Each row of input 1 is a 3 by 3 matrix, less its final 1, that maps a pixel
/// of the result to its source.
static Tensors lowerProjectiveTransform(Emitter &b, Node &node) {
  Tensor images = getImages(b, node);
  Tensor matrices = requireShape(b, node.input(1), {node.input(1).dim(0), 8});
  matrices = broadcastTo(b, matrices, {images.dim(0), 8});
  Shape shape = tfcommon::withSize(b, images, node.input(2));
  Type type = images.getElementType();
  Scalar outside =
      convert(b, node.has(3) ? toScalar(b, node.input(3)) : real(b, 0), type);
  bool isNearest =
      node.getChoice("interpolation", {"BILINEAR", "NEAREST"}) == 1;
  auto mode = static_cast<FillMode>(node.getChoice(
      "fill_mode", {"CONSTANT", "NEAREST", "REFLECT", "WRAP"}, "CONSTANT"));
  if (b.hasFailed())
    return {};
  return {generate(b, shape, {images, matrices}, [&](ArrayRef<Dim> at) {
    auto entry = [&](int64_t i) { return extract(b, matrices, {at[0], i}); };
    auto apply = [&](int64_t row) {
      return entry(3 * row) * real(b, at[2]) +
             entry(3 * row + 1) * real(b, at[1]) +
             (row == 2 ? 1 : entry(3 * row + 2));
    };
    Scalar depth = apply(2);
    Scalar x = fold(mode, apply(0) / depth, real(b, images.dim(2)));
    Scalar y = fold(mode, apply(1) / depth, real(b, images.dim(1)));
    auto read = [&](Scalar row, Scalar column) {
      return select(isInside(b, images, row, column),
                    getPixel(b, images, at[0], row, column, at[3]), outside);
    };
    auto mix = [](Scalar place, function_ref<Scalar(Scalar)> get) {
      Scalar below = floor(place), first = (below + 1 - place) * get(below);
      return first + (place - below) * get(below + 1);
    };
    auto mixRow = [&](Scalar row) {
      return mix(x, [&](Scalar column) { return real(b, read(row, column)); });
    };
    Scalar value = isNearest ? read(roundAwayFromZero(y), roundAwayFromZero(x))
                             : convert(b, mix(y, mixRow), type);
    return select(depth == 0, outside, value);
  })};
}

//===----------------------------------------------------------------------===//
// Colors
//===----------------------------------------------------------------------===//

using Color = std::array<Scalar, 3>;

static Tensors mapColors(Emitter &b, Node &node,
                         function_ref<Color(const Color &)> change) {
  Shape shape = node.input(0).getShape();
  if (!b.require(!shape.empty(), "expected three channels"))
    return {};
  shape.back() = 3;
  Tensor x = requireShape(b, node.input(0), shape);
  return {generate(b, shape, x, [&](ArrayRef<Dim> at) {
    Color color;
    Shape source(at);
    for (auto [channel, value] : llvm::enumerate(color)) {
      source.back() = channel;
      value = widen(extract(b, x, source));
    }
    color = change(color);
    Scalar later = select(at.back() == 1, color[1], color[2]);
    return convert(b, select(at.back() == 0, color[0], later),
                   x.getElementType());
  })};
}

static Scalar getGreatest(const Color &c) { return max(max(c[0], c[1]), c[2]); }
static Scalar getLeast(const Color &c) { return min(min(c[0], c[1]), c[2]); }

static Color toHSV(const Color &rgb) {
  auto [red, green, blue] = rgb;
  Scalar value = getGreatest(rgb), range = value - getLeast(rgb);
  Scalar sixths = select(red == value, (green - blue) / range,
                         select(green == value, (blue - red) / range + 2,
                                (red - green) / range + 4));
  Scalar hue = select(range > 0, sixths / 6, 0);
  return {select(hue < 0, hue + 1, hue), select(value > 0, range / value, 0),
          value};
}

/// The color of `hue` whose channels span from `least` to `greatest`.
static Color fromHue(Scalar hue, Scalar least, Scalar greatest) {
  Scalar sixths = hue * 6;
  Color color = {abs(sixths - 3) - 1, 2 - abs(sixths - 2), 2 - abs(sixths - 4)};
  for (Scalar &channel : color)
    channel = least + (greatest - least) * clamp(channel, 0, 1);
  return color;
}

static Color toRGB(const Color &hsv) {
  return fromHue(hsv[0], (1 - hsv[1]) * hsv[2], hsv[2]);
}

static Lowering converting(Color (*change)(const Color &)) {
  return [=](Emitter &b, Node &node) { return mapColors(b, node, change); };
}

static Tensors lowerAdjustHue(Emitter &b, Node &node) {
  Scalar turn = toScalar(b, node.input(1));
  return mapColors(b, node, [&](const Color &rgb) {
    Scalar hue = toHSV(rgb)[0] + turn;
    return fromHue(hue - floor(hue), getLeast(rgb), getGreatest(rgb));
  });
}

static Tensors lowerAdjustSaturation(Emitter &b, Node &node) {
  Scalar factor = toScalar(b, node.input(1));
  return mapColors(b, node, [&](const Color &rgb) {
    Color hsv = toHSV(rgb);
    hsv[1] = clamp(hsv[1] * factor, 0, 1);
    return toRGB(hsv);
  });
}

static Tensors lowerAdjustContrast(Emitter &b, Node &node) {
  Tensor x = node.input(0);
  Scalar factor = toScalar(b, node.input(1));
  Tensor means =
      averageTerms(b, x, {-3, -2}, [](ArrayRef<Scalar> e) { return e[0]; });
  return {computeAs(b, x.getElementType(), {x, means}, [&](ArrayRef<Scalar> e) {
    return (e[0] - e[1]) * factor + e[1];
  })};
}

void addImageOperators(FrontEnd &frontEnd) {
  frontEnd.addOperators({
      {"tf.AdjustContrastv2", lowerAdjustContrast},
      {"tf.AdjustHue", lowerAdjustHue},
      {"tf.AdjustSaturation", lowerAdjustSaturation},
      {"tf.CropAndResize", lowerCropAndResize},
      {"tf.HSVToRGB", converting(toRGB)},
      {"tf.ImageProjectiveTransformV2", lowerProjectiveTransform},
      {"tf.ImageProjectiveTransformV3", lowerProjectiveTransform},
      {"tf.RGBToHSV", converting(toHSV)},
  });
}

} // namespace mlird::tf
