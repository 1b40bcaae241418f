//===- WindowOperators.cpp - Convolutions, pools and resizes --------------===//

#include "passes/lowering/Builders/Convolution.h"
#include "passes/lowering/Builders/Pooling.h"
#include "passes/lowering/TFCommon/Operands.h"
#include "passes/lowering/TFCommon/Operators.h"
#include "passes/tflite/ToLinalg/Activation.h"
#include "passes/tflite/ToLinalg/Operators.h"

using namespace mlir;
using namespace mlird::lowering;
using namespace mlird::lowering::tfcommon;

namespace mlird::tflite {

/// Slides over the last dimensions of depth, height and width, with the node's
/// strides, dilations and padding.
static Window getWindow(Emitter &b, Node &node, ArrayRef<Dim> extents,
                        ArrayRef<Dim> sizes, bool dilates) {
  SmallVector<int64_t> strides, dilations;
  for (char axis : StringRef("dhw").take_back(sizes.size())) {
    strides.push_back(node.getInt(llvm::formatv("stride_{0}", axis).str()));
    if (dilates)
      dilations.push_back(
          node.getInt(llvm::formatv("dilation_{0}_factor", axis).str(), 1));
  }
  Window window = makeWindow(b, sizes, strides, dilations);
  StringRef padding = node.getString("padding");
  if (!b.require(padding == "SAME" || padding == "VALID",
                 "the padding '{0}' is not supported", padding))
    return window;
  if (padding == "SAME")
    for (auto [slide, extent] : llvm::zip_equal(window, extents))
      slide.padToSame(extent);
  requireWindowFits(b, extents, window);
  return window;
}

/// The convolution of images of the shape `input`, whose channels are last.
static Convolution getConvolution(Emitter &b, Node &node, const Shape &input,
                                  const Tensor &filter,
                                  const Layout &filterLayout) {
  node.ignore("quantized_bias_type");
  Layout image = Layout::channelsLast(std::ssize(filterLayout.spatial) + 2);
  Convolution convolution{image, filterLayout, image};
  if (image.check(b, std::ssize(input)) &&
      filterLayout.check(b, filter.getRank()))
    convolution.window =
        getWindow(b, node, image.getSpatial(input),
                  filterLayout.getSpatial(filter.getShape()), /*dilates=*/true);
  return convolution;
}

/// A filter with fewer channels than the input makes groups.
static Lowering convolution(const Layout &filterLayout) {
  return [=](Emitter &b, Node &node) -> Tensors {
    Tensor x = node.input(0), filter = node.input(1);
    Convolution convolution =
        getConvolution(b, node, x.getShape(), filter, filterLayout);
    Dim channels = filter.dim(filterLayout.feature);
    b.require(channels > 0, "the filter has no input channels");
    convolution.groups = x.dim(-1) / channels;
    return {addBiasAndActivate(
        b, node, convolve(b, convolution, x, filter, x.getElementType()), 2)};
  };
}

/// IHWO. In a transposed convolution, I counts the channels of the result.
static Layout outputsLast() {
  return {.batch = 3, .feature = 0, .spatial = {1, 2}};
}

static Tensors lowerDepthwiseConvolution(Emitter &b, Node &node) {
  // The kernel takes the multiplier from the shapes too.
  node.ignore("depth_multiplier");
  b.require(node.input(1).dim(0) == 1,
            "the filter's first dimension must have size 1");
  return convolution(outputsLast())(b, node);
}

static Lowering transposedConvolution(const Layout &filterLayout) {
  return [=](Emitter &b, Node &node) -> Tensors {
    Shape shape = toShape(b, node.input(0));
    Tensor filter = node.input(1), x = node.input(2);
    Tensor sums = convolveTransposed(
        b, getConvolution(b, node, shape, filter, filterLayout), shape, filter,
        x, x.getElementType());
    return {addBiasAndActivate(b, node, sums, 3)};
  };
}

/// A slide for each of the four dimensions.
static Window getPoolWindow(Emitter &b, Node &node) {
  Tensor x = node.input(0);
  Layout image = Layout::channelsLast(4);
  if (!image.check(b, x.getRank()))
    return {};
  Window window =
      getWindow(b, node, image.getSpatial(x.getShape()),
                {node.getInt("filter_height"), node.getInt("filter_width")},
                /*dilates=*/false);
  return image.arrange<Slide>({}, {}, window);
}

/// The kernel starts from the least finite number, and passes over NaN.
static Tensors lowerMaxPool(Emitter &b, Node &node) {
  Tensor x = node.input(0);
  if (x.getElementType().isF32())
    x = mapWidened(b, x, [](ArrayRef<Scalar> e) {
          constexpr double least = std::numeric_limits<float>::lowest();
          return select(e[0] > least, e[0], least);
        }).front();
  Tensor pooled = maxPool(b, x, getPoolWindow(b, node));
  return {Activation::of(b, node).apply(b, pooled)};
}

static Tensors lowerAveragePool(Emitter &b, Node &node) {
  Tensor x = node.input(0);
  b.require(isa<FloatType>(x.getElementType()), "expected floats, but got {0}",
            x.getElementType());
  Tensor pooled = averagePool(b, x, getPoolWindow(b, node));
  return {Activation::of(b, node).apply(b, pooled)};
}

static Lowering resizing(Kernel::Kind kind) {
  return [=](Emitter &b, Node &node) -> Tensors {
    return {resizeImages(b, node, node.input(0), kind)};
  };
}

void addWindowOperators(FrontEnd &frontEnd) {
  frontEnd.addOperators({
      {"tfl.average_pool_2d", lowerAveragePool},
      {"tfl.conv_2d", convolution(Layout::channelsLast(4))},
      {"tfl.conv_3d", convolution(Layout::spatialFirst(5))},
      {"tfl.conv_3d_transpose", transposedConvolution(Layout::spatialFirst(5))},
      {"tfl.depthwise_conv_2d", lowerDepthwiseConvolution},
      {"tfl.max_pool_2d", lowerMaxPool},
      {"tfl.resize_bilinear", resizing(Kernel::Kind::Linear)},
      {"tfl.resize_nearest_neighbor", resizing(Kernel::Kind::Nearest)},
      {"tfl.transpose_conv", transposedConvolution(outputsLast())},
  });
}

} // namespace mlird::tflite
