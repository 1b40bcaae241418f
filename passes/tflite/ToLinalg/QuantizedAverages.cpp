//===- QuantizedAverages.cpp - Sums, means, pools and resizing ------------===//

#include "passes/lowering/Builders/Elementwise.h"
#include "passes/lowering/Builders/LoopNest.h"
#include "passes/lowering/Builders/Reduction.h"
#include "passes/lowering/Core/ScalarFunctions.h"
#include "passes/tflite/ToLinalg/QuantizedNode.h"

#include <cmath>

using namespace mlir;
using namespace mlird::lowering;

namespace mlird::tflite {

using Elements = ArrayRef<Scalar>;

/// The kernels average stored integers and not steps, which decides the way
/// that a half goes.
static Tensors averageStored(Emitter &b, Node &node, Type type) {
  Quantization q = requireShared(b, node, First);
  Tensor stored = convert(b, getStored(b, node.input(0)), type);
  Tensor rounded = elementwise(b, lowerWithFirst(b, node, stored, type),
                               [](Elements e) { return roundAway(e[0]); });
  return {storeAll(b, rounded, q.getZeroPoint(), q, Activation::of(b, node))};
}

/// In f32, a sum of this many bytes is exact, and their mean is a half only if
/// the exact one is.
static Tensors lowerAveragePool(Emitter &b, Node &node) {
  constexpr int64_t maxBytes = 1 << 15;
  Dim count = Dim(node.getInt("filter_height")) * node.getInt("filter_width");
  bool isShort = requireShared(b, node, First).getWidth() <= 8 &&
                 (count <= maxBytes).is(true);
  return averageStored(b, node, isShort ? b.getF32Type() : b.getF64Type());
}

static constexpr int64_t positionBits = 10, pixel = 1 << positionBits;

/// Where element `index` of `to` lies among `from`, in parts of a pixel.
static Dim getSourcePosition(Node &node, Dim index, Dim from, Dim to) {
  Dim corners = select(to > 1, node.getBool("align_corners", false) ? 1 : 0, 0);
  Dim gaps = max(to - corners, 1);
  Dim stride = (pixel * (from - corners) + gaps / 2) / gaps;
  Dim position = index * stride;
  if (node.getBool("half_pixel_centers", false))
    position = position + stride / 2 - pixel / 2;
  return clamp(position, 0, (from - 1) * pixel);
}

/// For signed integers the kernel rounds its stride, so it drifts by up to a
/// pixel in 2048. That is many steps away from the plain op.
static Tensors lowerResizeBilinear(Emitter &b, Node &node) {
  Quantization q = requireShared(b, node, First);
  Tensors plain = averageStored(b, node, b.getF64Type());
  if (b.hasFailed() || q.storage.isUnsigned())
    return plain;
  Tensor x = getStored(b, node.input(0));
  const Shape &shape = plain.front().getShape();
  Type i64 = b.getI64Type();
  Tensor resized = generate(b, shape, x, [&](ArrayRef<Dim> at) {
    auto blend = [&](int64_t axis, function_ref<Scalar(Dim)> read) {
      Dim position =
          getSourcePosition(node, at[axis], x.dim(axis), shape[axis]);
      Scalar weight = convert(b, position % pixel, i64);
      return read(position / pixel) * (pixel - weight) +
             read((position + pixel - 1) / pixel) * weight;
    };
    Scalar sum = blend(1, [&](Dim row) {
      return blend(2, [&](Dim column) {
        return convert(b, extract(b, x, {at[0], row, column, at[3]}), i64);
      });
    });
    return convert(b, shiftRounding(sum, 2 * positionBits), q.storage);
  });
  return {resized.reinterpret(q.type)};
}

/// Whether `axes` leave one pixel of each image.
static bool isGlobalPool(const Axes &axes) {
  return axes.keepDims &&
         llvm::equal(axes.isReduced, ArrayRef{false, true, true, false},
                     [](const Scalar &x, bool y) { return x.is(y); });
}

/// The kernel for 8-bit images rounds the zero point apart from the sum.
static Tensor poolGlobally(Emitter &b, const Tensor &x, const Axes &axes,
                           int64_t count, const Quantization &to) {
  Quantization from = Quantization::perTensor(b, x.getElementType());
  float zero =
      static_cast<float>(from.getZeroPoint()) * from.getScale() / to.getScale();
  int64_t zeroSteps = std::llround(std::clamp(zero, -0x1p31F, 0x1p31F));
  float factor = from.getScale() / (static_cast<float>(count) * to.getScale());
  Tensor sums = reduce(b, Reduction::Sum,
                       convert(b, getStored(b, x), b.getI32Type()), axes);
  return elementwise(
      b, {sums, getVectorized(b, x.dim(-1), /*lanes=*/16)}, [&](Elements e) {
        Scalar sum = convert(b, e[0], b.getI64Type());
        return store(b, rescale(sum, factor, e[1]) - zeroSteps, to);
      });
}

/// The general kernel divides its multiplier, and keeps what bits it can.
static Tensor averageSteps(Emitter &b, const Tensor &x, const Axes &axes,
                           int64_t count, const Quantization &to) {
  double scale = Quantization::perTensor(b, x.getElementType()).getScale();
  Multiplier factor = Multiplier::of(scale / to.getScale());
  int64_t shift = std::min<int64_t>(llvm::Log2_64(count), 31 + factor.exponent);
  Tensor sums = reduce(b, Reduction::Sum, getSteps(b, x, b.getI32Type()), axes);
  return elementwise(b, sums, [&](Elements e) {
    Scalar steps = multiplyFixed(convert(b, e[0], b.getI64Type()),
                                 (factor.significand << shift) / count,
                                 factor.exponent - shift);
    return store(b, steps, to);
  });
}

static Tensors lowerMean(Emitter &b, Node &node) {
  Tensor x = node.input(0);
  unsigned width = Quantization::perTensor(b, x.getElementType()).getWidth();
  Quantization to = Quantization::ofResult(b, getResultType(b, node));
  Axes axes =
      Axes::of(b, x.getRank(), node.input(1), node.getBool("keep_dims", false));
  Dim terms = 1;
  for (auto [size, isReduced] : llvm::zip(x.getShape(), axes.isReduced))
    terms = terms * select(isReduced, size, 1);
  int64_t count = terms.getConstant().value_or(0);
  if (!axes.isStatic() || count <= 0 || count > int64_t{INT32_MAX} >> width)
    return lowerThroughFloats(b, node);
  auto average = width <= 8 && isGlobalPool(axes) ? poolGlobally : averageSteps;
  return {average(b, x, axes, count, to).reinterpret(to.type)};
}

/// The kernel sums the stored integers, and rescales the sum in f32.
static Tensors lowerSum(Emitter &b, Node &node) {
  Tensor x = node.input(0);
  Quantization from = Quantization::of(b, x.getElementType());
  if (!from.isPerTensor() || from.getWidth() > 8)
    return lowerThroughFloats(b, node);
  Quantization to = Quantization::ofResult(b, getResultType(b, node));
  Type f32 = b.getF32Type(), i64 = b.getI64Type();
  Tensor sums = lowerWithFirst(b, node, convert(b, getStored(b, x), i64), i64);
  Dim terms = product(x.getShape()) / max(product(sums.getShape()), 1);
  float factor = from.getScale() / to.getScale();
  Scalar offset = convert(b, terms, f32) *
                  (static_cast<float>(-from.getZeroPoint()) * factor);
  Tensor stored = elementwise(b, sums, [&](Elements e) {
    return storeNearest(b, convert(b, e[0], f32) * factor + offset, to);
  });
  return {stored.reinterpret(to.type)};
}

void addQuantizedAverageRows(QuantizedRows &rows) {
  rows["tfl.average_pool_2d"] = lowerAveragePool;
  rows["tfl.mean"] = lowerMean;
  rows["tfl.resize_bilinear"] = lowerResizeBilinear;
  rows["tfl.sum"] = lowerSum;
}

} // namespace mlird::tflite
