//===- ConvolutionOperators.cpp - Conv and its relatives ------------------===//

#include "passes/lowering/Builders/Contraction.h"
#include "passes/lowering/Builders/Elementwise.h"
#include "passes/lowering/Builders/LoopNest.h"
#include "passes/lowering/Builders/Normalization.h"
#include "passes/lowering/Builders/Pooling.h"
#include "passes/lowering/Builders/Sampling.h"
#include "passes/lowering/Builders/Shapes.h"
#include "passes/lowering/Core/Checks.h"
#include "passes/lowering/Core/MathFunctions.h"
#include "passes/onnx/ToLinalg/Operators.h"
#include "passes/onnx/ToLinalg/RuntimeOperators.h"
#include "passes/onnx/ToLinalg/Windows.h"

using namespace mlir;
using namespace mlird::lowering;

namespace mlird::onnx {

/// Adds input 2, if it is there, to each channel of `sums`.
static Tensor addBias(Emitter &b, Node &node, const Tensor &sums, Type type) {
  if (!node.has(2))
    return convert(b, sums, type);
  return computeAs(b, type, {sums, alignWithAxis(b, node.input(2), sums, 1)},
                   [](ArrayRef<Scalar> e) { return e[0] + e[1]; });
}

Tensors lowerConv(Emitter &b, Node &node) {
  Tensor x = node.input(0);
  Type type = x.getElementType();
  Tensor sums = convolveNode(b, node, x, node.input(1), widenType(type));
  return {addBias(b, node, sums, type)};
}

/// The spatial sizes in `output_shape`, or none. Some exporters list the batch
/// and the channels too, and onnxruntime passes over those.
static SmallVector<int64_t> getWantedSizes(Emitter &b, Node &node,
                                           size_t count) {
  std::optional<SmallVector<int64_t>> sizes = node.getInts("output_shape");
  if (!sizes)
    return {};
  if (sizes->size() == count + 2)
    return llvm::to_vector(llvm::drop_begin(*sizes, 2));
  return getAmounts(b, node, "output_shape", count);
}

/// Finds the convolution whose input has the shape of this node's result.
static Tensors lowerConvTranspose(Emitter &b, Node &node) {
  Tensor x = node.input(0), filter = node.input(1);
  Window window = getExplicitWindow(b, node, getKernelShape(b, node, filter));
  Shape counts = getSpatialShape(b, x);
  SmallVector<int64_t> extra =
      getAmounts(b, node, "output_padding", counts.size());
  SmallVector<int64_t> wanted = getWantedSizes(b, node, counts.size());
  AutoPad mode = getAutoPad(b, node);
  bool isSame = mode == AutoPad::SameUpper || mode == AutoPad::SameLower;

  Shape shape = {x.dim(0), filter.dim(1) * node.getInt("group", 1)};
  if (!b.require(window.size() == counts.size(),
                 "the filter {0} does not suit the input {1}",
                 describe(filter.getShape()), describe(x.getShape())))
    return {};
  for (auto [axis, slide] : llvm::enumerate(window)) {
    Dim covered = (counts[axis] - 1) * slide.stride + slide.getReach();
    Dim size = covered + extra[axis] - slide.before - slide.after;
    if (isSame || !wanted.empty()) {
      size = wanted.empty() ? counts[axis] * slide.stride : wanted[axis];
      Dim total = max(covered + extra[axis] - size, 0);
      slide.before = (total + (mode != AutoPad::SameUpper)) / 2;
    }
    requireShowing(b, size >= 0,
                   "the padding leaves a negative size for the input {0}",
                   {x.getShape()});
    slide.after = covered - size - slide.before;
    shape.push_back(size);
  }
  Type type = x.getElementType();
  Tensor sums = convolveTransposed(b, getConvolution(node, window), shape,
                                   filter, x, widenType(type));
  return {addBias(b, node, sums, type)};
}

static Tensors lowerCausalConvWithState(Emitter &b, Node &node) {
  Tensor x = node.input(0), filter = node.input(1);
  StringRef activation = node.getString("activation", "none");
  b.require(llvm::is_contained({"none", "silu", "swish"}, activation),
            "the activation '{0}' is not supported", activation);
  Type type = x.getElementType();
  Window window = makeWindow(b, filter.dim(2), {});
  Shape stateShape = {x.dim(0), x.dim(1), window.front().size - 1};
  Tensor past = node.has(3) ? requireShape(b, node.input(3), stateShape)
                            : fill(b, stateShape, b.scalar(0, type));
  Tensor whole = concatenate(b, {past, x}, 2);
  Layout layout = Layout::channelsFirst(3);
  Tensor sums = convolve(b, {layout, layout, layout, window, x.dim(1)}, whole,
                         filter, widenType(type));
  Tensor y = addBias(b, node, requireShape(b, sums, x.getShape()),
                     activation == "none" ? type : widenType(type));
  if (activation != "none")
    y = computeAs(b, type, y,
                  [](ArrayRef<Scalar> e) { return e[0] * sigmoid(e[0]); });
  return {y, slice(b, whole,
                   {{0, x.dim(0)}, {0, x.dim(1)}, {x.dim(2), stateShape[2]}})};
}

static Tensors lowerCol2Im(Emitter &b, Node &node) {
  Tensor x = node.input(0);
  Shape image = toShape(b, node.input(1)), block = toShape(b, node.input(2));
  Window window = getExplicitWindow(b, node, block);
  Shape counts = getWindowCounts(b, image, window);
  if (!b.require(x.getRank() == 3, "expected rank 3, but got rank {0}",
                 x.getRank()))
    return {};
  requireShowing(
      b, (x.dim(1) % product(block) == 0) & (x.dim(2) == product(counts)),
      "the input {0} does not hold the blocks of the image", {x.getShape()});
  Shape shape = {x.dim(0), x.dim(1) / product(block)};
  shape.append(block);
  shape.append(counts);
  return {overlapWindows(b, reshape(b, x, shape), image, window)};
}

/// Samples the windows, and multiplies them by each group's filters.
static Tensors lowerDeformConv(Emitter &b, Node &node) {
  Tensor x = node.input(0), filter = node.input(1);
  int64_t groups = node.getInt("group", 1);
  Window window = getExplicitWindow(b, node, getKernelShape(b, node, filter));
  if (!b.require(groups > 0, "'group' must be positive") ||
      !b.require(x.getRank() == filter.getRank(),
                 "the input and the filter differ in rank"))
    return {b.placeholder()};
  requireShowing(
      b, (x.dim(1) == filter.dim(1) * groups) & (filter.dim(0) % groups == 0),
      "the filter {0} does not suit the input {1}",
      {filter.getShape(), x.getShape()});
  requireWindowFits(b, getSpatialShape(b, x), window);
  Tensor samples =
      sampleMovedWindows(b, x, window, node.getInt("offset_group", 1),
                         node.input(2), node.optionalInput(4));
  if (b.hasFailed())
    return {b.placeholder()};
  ArrayRef<Dim> counts = ArrayRef(samples.getShape()).slice(1, window.size());
  Dim taps = product(getSpatialShape(b, filter)), depth = filter.dim(1);
  Type wide = samples.getElementType();
  Tensor weights = reshape(b, convert(b, filter, wide),
                           {groups, filter.dim(0) / groups, depth, taps});
  enum : int64_t { Batch, Place, Tap, Group, Channel, Feature };
  Tensor sums = contract(
      b,
      {reshape(b, samples, {x.dim(0), product(counts), taps, groups, depth}),
       transpose(b, weights, {0, 3, 2, 1})},
      {{Batch, Place, Tap, Group, Channel}, {Group, Tap, Channel, Feature}},
      {Batch, Place, Group, Feature}, wide);
  sums = transpose(b, sums, {0, 2, 3, 1});
  Shape shape = {x.dim(0), filter.dim(0)};
  llvm::append_range(shape, counts);
  sums = reshape(b, sums, shape);
  if (!node.has(3))
    return {convert(b, sums, x.getElementType())};
  Shape perFeature(counts.size() + 1, 1);
  perFeature[0] = filter.dim(0);
  return {computeAs(b, x.getElementType(),
                    {sums, reshape(b, node.input(3), perFeature)},
                    [](ArrayRef<Scalar> e) { return e[0] + e[1]; })};
}

void addConvolutionOperators(FrontEnd &frontEnd) {
  frontEnd.addOperators({
      {"onnx.CausalConvWithState", lowerCausalConvWithState},
      {"onnx.Col2Im", lowerCol2Im},
      {"onnx.Conv", lowerConv},
      {"onnx.ConvTranspose", lowerConvTranspose},
      {"onnx.DeformConv", lowerDeformConv},
  });
}

} // namespace mlird::onnx
