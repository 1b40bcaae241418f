//===- WindowOperators.cpp - Convolutions, pools, gradients ---------------===//

#include "passes/lowering/Builders/Convolution.h"
#include "passes/lowering/Builders/Elementwise.h"
#include "passes/lowering/Builders/Indexing.h"
#include "passes/lowering/Builders/LoopNest.h"
#include "passes/lowering/Builders/Pooling.h"
#include "passes/lowering/Builders/Shapes.h"
#include "passes/tf/ToLinalg/Attributes.h"
#include "passes/tf/ToLinalg/Operators.h"

using namespace mlir;
using namespace mlird::lowering;

namespace mlird::tf {

using Integers = SmallVector<int64_t>;

static Integers getList(Node &node, StringRef name) {
  return node.get<Attribute>(name) ? *node.getInts(name) : Integers();
}

/// A slide for each dimension of `shape`, padded as the op says.
static Window getWindow(Emitter &b, Node &node, ArrayRef<Dim> shape,
                        ArrayRef<Dim> sizes, ArrayRef<int64_t> strides,
                        ArrayRef<int64_t> dilations = {}) {
  b.require(shape.size() == sizes.size(), "expected rank {0}, but got rank {1}",
            sizes.size(), shape.size());
  b.require(!strides.empty(), "there are no strides");
  Window window = makeWindow(b, sizes, strides, dilations);
  StringRef padding = node.getString("padding");
  Integers pads = node.getInts("explicit_paddings").value_or(Integers());
  b.require(llvm::is_contained({"SAME", "VALID", "EXPLICIT"}, padding),
            "the padding '{0}' is not supported", padding);
  b.require(pads.size() == (padding == "EXPLICIT" ? 2 * shape.size() : 0) &&
                llvm::all_of(pads, [](int64_t pad) { return pad >= 0; }),
            "'explicit_paddings' does not suit the padding '{0}'", padding);
  if (b.hasFailed())
    return window;
  for (auto [axis, slide] : llvm::enumerate(window)) {
    if (padding == "SAME") {
      slide.padToSame(shape[axis]);
    } else if (padding == "EXPLICIT") {
      slide.before = pads[2 * axis];
      slide.after = pads[2 * axis + 1];
    }
  }
  requireWindowNearlyFits(b, shape, window);
  return window;
}

namespace {

/// What sets Conv2D, Conv3D and DepthwiseConv2dNative apart.
struct ConvolutionKind {
  /// A depthwise filter [h, w, c, m] is the filter [h, w, 1, c * m] of a
  /// convolution with c groups.
  Shape getGroupedShape(Shape filter) const {
    if (isDepthwise && std::ssize(filter) == rank)
      return {filter[0], filter[1], 1, filter[2] * filter[3]};
    return filter;
  }
  Tensor getGroupedFilter(Emitter &b, const Tensor &filter) const {
    return reshape(b, filter, getGroupedShape(filter.getShape()));
  }

  int64_t rank;
  bool isDepthwise = false;
};

} // namespace

static Convolution getConvolution(Emitter &b, Node &node, ConvolutionKind kind,
                                  const Shape &input, const Shape &filter) {
  node.ignore("use_cudnn_on_gpu");
  Layout image = isChannelsFirst(b, node) ? Layout::channelsFirst(kind.rank)
                                          : Layout::channelsLast(kind.rank);
  Convolution convolution{image, Layout::spatialFirst(kind.rank), image};
  if (!image.check(b, std::ssize(input)) || !image.check(b, std::ssize(filter)))
    return convolution;
  Window window = getWindow(
      b, node, input,
      image.arrange<Dim>(1, 1, convolution.filter.getSpatial(filter)),
      getList(node, "strides"), node.getInts("dilations").value_or(Integers()));
  for (const Slide &slide : {window[image.batch], window[image.feature]})
    b.require((slide.stride == 1 && slide.dilation == 1) & (slide.before == 0) &
                  (slide.after == 0),
              "only spatial dimensions take strides, dilations and padding");
  convolution.window = image.getSpatial(window);
  Dim features = filter[convolution.filter.feature];
  b.require(features > 0, "the filter has no input features");
  convolution.groups =
      kind.isDepthwise ? features : input[image.feature] / features;
  return convolution;
}

static Lowering convolution(ConvolutionKind kind) {
  return [=](Emitter &b, Node &node) -> Tensors {
    Tensor x = node.input(0), filter = node.input(1);
    Convolution convolution =
        getConvolution(b, node, kind, x.getShape(), filter.getShape());
    return {convolve(b, convolution, x, kind.getGroupedFilter(b, filter),
                     x.getElementType())};
  };
}

/// A gradient is told the shape of its result by a list of sizes, or by a
/// tensor of that shape.
static Shape getResultShape(Emitter &b, const Tensor &given) {
  return given.getRank() == 1 ? toShape(b, given) : given.getShape();
}

static Lowering inputBackprop(ConvolutionKind kind) {
  return [=](Emitter &b, Node &node) -> Tensors {
    Shape shape = getResultShape(b, node.input(0));
    Tensor filter = node.input(1), gradient = node.input(2);
    Convolution convolution =
        getConvolution(b, node, kind, shape, filter.getShape());
    return {convolveTransposed(b, convolution, shape,
                               kind.getGroupedFilter(b, filter), gradient,
                               gradient.getElementType())};
  };
}

static Lowering filterBackprop(ConvolutionKind kind) {
  return [=](Emitter &b, Node &node) -> Tensors {
    Tensor x = node.input(0);
    Shape shape = getResultShape(b, node.input(1));
    Convolution convolution =
        getConvolution(b, node, kind, x.getShape(), shape);
    Tensor grouped =
        filterGradient(b, convolution, x, kind.getGroupedShape(shape),
                       node.input(2), x.getElementType());
    return {reshape(b, grouped, shape)};
  };
}

/// The V2 ops take `ksize` and `strides` as their inputs from `listsAt` on.
static Window getPoolWindow(Emitter &b, Node &node, ArrayRef<Dim> shape,
                            unsigned listsAt) {
  // Both lists are in the order of the data already.
  isChannelsFirst(b, node);
  if (node.has(listsAt))
    return getWindow(b, node, shape, toDims(b, node.input(listsAt)),
                     toConstants(b, node.input(listsAt + 1), "strides"));
  Integers sizes = getList(node, "ksize");
  return getWindow(b, node, shape, Shape(sizes.begin(), sizes.end()),
                   getList(node, "strides"));
}

static Tensors lowerMaxPool(Emitter &b, Node &node) {
  Tensor x = node.input(0);
  return {maxPool(b, x, getPoolWindow(b, node, x.getShape(), 1))};
}

static Tensors lowerMaxPoolWithArgmax(Emitter &b, Node &node) {
  Tensor x = node.input(0);
  Window window = getPoolWindow(b, node, x.getShape(), 1);
  Shape weights = getRowMajorWeights(x.getShape());
  if (!node.getBool("include_batch_in_index", false) && !weights.empty())
    weights.front() = 0;
  return {maxPool(b, x, window), convert(b, argMaxPool(b, x, window, weights),
                                         getResultElementType(b, node, 1))};
}

static Tensors lowerMaxPoolGrad(Emitter &b, Node &node) {
  Tensor x = node.input(0), gradient = node.input(2);
  requireShape(b, node.input(1), gradient.getShape());
  return {
      maxPoolGradient(b, x, getPoolWindow(b, node, x.getShape(), 3), gradient)};
}

/// Unlike its kernel for two dimensions, TensorFlow's for three rewards ties.
static Tensors lowerMaxPool3DGrad(Emitter &b, Node &node) {
  Tensor x = node.input(0);
  return {sharedMaxPoolGradient(b, x, getPoolWindow(b, node, x.getShape(), 3),
                                node.input(1), node.input(2),
                                /*tolerance=*/1e-5)};
}

static Tensors lowerAvgPool(Emitter &b, Node &node) {
  Tensor x = node.input(0);
  return {averagePool(b, x, getPoolWindow(b, node, x.getShape(), 1))};
}

static Tensors lowerAvgPoolGrad(Emitter &b, Node &node) {
  Shape shape = toShape(b, node.input(0));
  return {averagePoolGradient(b, shape, getPoolWindow(b, node, shape, 2),
                              node.input(1))};
}

static Tensors lowerMaxPoolGradWithArgmax(Emitter &b, Node &node) {
  Tensor x = node.input(0), gradient = node.input(1);
  getPoolWindow(b, node, x.getShape(), 3);
  Tensor places = requireShape(b, node.input(2), gradient.getShape());
  Dim rows = node.getBool("include_batch_in_index", false) ? 1 : x.dim(0);
  auto flatten = [&](const Tensor &y) {
    return reshape(b, y, {rows, product(y.getShape()) / max(rows, 1)});
  };
  Tensor zeros =
      flatten(fill(b, x.getShape(), b.scalar(0, x.getElementType())));
  Tensor sums =
      scatter(b, zeros,
              Selection::slices(b, zeros, flatten(places), 1, /*batchRank=*/1),
              flatten(gradient), Bounds::Check,
              [](Scalar sum, Scalar y) { return sum + y; });
  return {reshape(b, sums, x.getShape())};
}

/// Moves the elements of each window into the channels.
static Tensors lowerExtractPatches(Emitter &b, Node &node) {
  Tensor x = node.input(0);
  Integers sizes = getList(node, "ksizes");
  Window window = getWindow(
      b, node, x.getShape(), Shape(sizes.begin(), sizes.end()),
      getList(node, "strides"), node.getInts("rates").value_or(Integers()));
  Shape shape = getWindowCounts(b, x.getShape(), window);
  if (b.hasFailed() ||
      !b.require(x.getRank() >= 3 && sizes.front() == 1 && sizes.back() == 1,
                 "a patch spans only the spatial dimensions"))
    return {};
  Tensor padded = padForWindow(b, x, window, b.scalar(0, x.getElementType()));
  Shape elements = {shape.pop_back_val()};
  LoopNest nest(b);
  SmallVector<AffineExpr> source = nest.parallel(shape);
  for (auto [index, slide] : llvm::zip(source, window)) {
    index = index * slide.stride;
    if (!slide.size.is(1))
      index = index + nest.parallel(slide.size) * slide.dilation;
    elements.push_back(slide.size);
  }
  source.push_back(nest.parallel(elements[0]) * window.back().stride);
  nest.read(padded, source);
  shape.push_back(product(elements));
  return {
      reshape(b, nest.map([](const LoopNest::Point &p) { return p.inputs[0]; }),
              shape)};
}

void addWindowOperators(FrontEnd &frontEnd) {
  constexpr ConvolutionKind planar{4}, solid{5}, depthwise{4, true};
  frontEnd.addOperators({
      {"tf.AvgPool", lowerAvgPool},
      {"tf.AvgPool3D", lowerAvgPool},
      {"tf.AvgPool3DGrad", lowerAvgPoolGrad},
      {"tf.AvgPoolGrad", lowerAvgPoolGrad},
      {"tf.Conv2D", convolution(planar)},
      {"tf.Conv2DBackpropFilter", filterBackprop(planar)},
      {"tf.Conv2DBackpropFilterV2", filterBackprop(planar)},
      {"tf.Conv2DBackpropInput", inputBackprop(planar)},
      {"tf.Conv2DBackpropInputV2", inputBackprop(planar)},
      {"tf.Conv3D", convolution(solid)},
      {"tf.Conv3DBackpropFilter", filterBackprop(solid)},
      {"tf.Conv3DBackpropFilterV2", filterBackprop(solid)},
      {"tf.Conv3DBackpropInput", inputBackprop(solid)},
      {"tf.Conv3DBackpropInputV2", inputBackprop(solid)},
      {"tf.DepthwiseConv2dNative", convolution(depthwise)},
      {"tf.DepthwiseConv2dNativeBackpropFilter", filterBackprop(depthwise)},
      {"tf.DepthwiseConv2dNativeBackpropInput", inputBackprop(depthwise)},
      {"tf.ExtractImagePatches", lowerExtractPatches},
      {"tf.ExtractVolumePatches", lowerExtractPatches},
      {"tf.MaxPool", lowerMaxPool},
      {"tf.MaxPool3D", lowerMaxPool},
      {"tf.MaxPool3DGrad", lowerMaxPool3DGrad},
      {"tf.MaxPoolGrad", lowerMaxPoolGrad},
      {"tf.MaxPoolGradV2", lowerMaxPoolGrad},
      {"tf.MaxPoolGradWithArgmax", lowerMaxPoolGradWithArgmax},
      {"tf.MaxPoolV2", lowerMaxPool},
      {"tf.MaxPoolWithArgmax", lowerMaxPoolWithArgmax},
  });
}

} // namespace mlird::tf
