//===- WindowOperators.cpp - Convolutions and other sliding windows -------===//

#include "passes/lowering/Builders/Convolution.h"
#include "passes/lowering/Builders/Indexing.h"
#include "passes/lowering/Builders/LoopNest.h"
#include "passes/lowering/Builders/Pooling.h"
#include "passes/lowering/Builders/Rearrange.h"
#include "passes/lowering/Builders/Shapes.h"
#include "passes/lowering/Core/Checks.h"
#include "passes/stablehlo/IR/Dialect.h"
#include "passes/stablehlo/ToLinalg/Operands.h"
#include "passes/stablehlo/ToLinalg/Operators.h"
#include "passes/stablehlo/ToLinalg/WindowReduction.h"

using namespace mlir;
using namespace mlird::lowering;

namespace mlird::stablehlo {

/// An absent list is empty.
static SmallVector<int64_t> getOptionalList(Node &node, StringRef name) {
  return node.getInts(name).value_or(SmallVector<int64_t>());
}

/// `padding` has a row of two amounts for each slide.
static void setPadding(Emitter &b, Window &window, const Tensor &padding) {
  Shape amounts = toDims(b, requireShape(b, padding, {window.size(), 2}));
  if (b.hasFailed())
    return;
  for (auto [axis, slide] : llvm::enumerate(window)) {
    slide.before = amounts[2 * axis];
    slide.after = amounts[2 * axis + 1];
  }
}

static void readPadding(Emitter &b, Node &node, Window &window) {
  if (auto padding = node.getOptional<DenseIntElementsAttr>("padding"))
    setPadding(b, window, constant(b, padding));
}

/// Flips the spatial dimensions of the filter that `window_reversal` names.
static Tensor applyReversal(Emitter &b, Node &node, const Tensor &filter,
                            const Layout &layout) {
  auto flags = node.getOptional<DenseBoolArrayAttr>("window_reversal");
  if (!flags || flags.empty() ||
      !b.require(flags.size() == std::ssize(layout.spatial),
                 "expected {0} reversal flags, but got {1}",
                 layout.spatial.size(), flags.size()))
    return filter;
  Shape axes;
  for (auto [axis, isReversed] :
       llvm::zip_equal(layout.spatial, flags.asArrayRef()))
    if (isReversed)
      axes.push_back(axis);
  if (axes.empty())
    return filter;
  return reverse(b, filter, Axes::distinct(b, filter.getRank(), axes));
}

/// dynamic_conv differs only in taking its padding as a third input.
static Tensors lowerConvolution(Emitter &b, Node &node) {
  node.ignore("precision_config");
  Tensor input = node.input(0), filter = node.input(1);
  auto numbers = node.get<ConvDimensionNumbersAttr>("dimension_numbers");
  if (!numbers)
    return {};
  Convolution convolution{
      .input = {numbers.getInputBatchDimension(),
                numbers.getInputFeatureDimension(),
                llvm::to_vector(numbers.getInputSpatialDimensions())},
      .filter = {numbers.getKernelOutputFeatureDimension(),
                 numbers.getKernelInputFeatureDimension(),
                 llvm::to_vector(numbers.getKernelSpatialDimensions())},
      .output = {numbers.getOutputBatchDimension(),
                 numbers.getOutputFeatureDimension(),
                 llvm::to_vector(numbers.getOutputSpatialDimensions())}};
  if (!convolution.filter.check(b, filter.getRank()))
    return {};

  convolution.window =
      makeWindow(b, convolution.filter.getSpatial(filter.getShape()),
                 getOptionalList(node, "window_strides"),
                 getOptionalList(node, "rhs_dilation"),
                 getOptionalList(node, "lhs_dilation"));
  if (node.has(2))
    setPadding(b, convolution.window, node.input(2));
  else
    readPadding(b, node, convolution.window);

  int64_t featureGroups = node.getInt("feature_group_count");
  int64_t batchGroups = node.getInt("batch_group_count");
  b.require(featureGroups == 1 || batchGroups == 1,
            "only one of feature_group_count and batch_group_count may differ "
            "from 1");
  convolution.groupsBatch = batchGroups != 1;
  convolution.groups = convolution.groupsBatch ? batchGroups : featureGroups;
  filter = applyReversal(b, node, filter, convolution.filter);
  return {
      convolve(b, convolution, input, filter, getResultElementType(b, node))};
}

static Window getPoolingWindow(Emitter &b, Node &node, int64_t rank) {
  SmallVector<int64_t> sizes =
      node.getInts("window_dimensions").value_or(SmallVector<int64_t>(rank, 1));
  Window window = makeWindow(b, Shape(sizes.begin(), sizes.end()),
                             getOptionalList(node, "window_strides"),
                             getOptionalList(node, "window_dilations"),
                             getOptionalList(node, "base_dilations"));
  readPadding(b, node, window);
  return window;
}

/// The first `count` inputs, and the initial values that follow them.
static std::pair<Tensors, Scalars> getReducedInputs(Emitter &b, Node &node,
                                                    unsigned count) {
  Tensors inputs;
  Scalars initial;
  for (unsigned index : llvm::seq(count)) {
    inputs.push_back(node.input(index));
    initial.push_back(getOnlyElement(b, node.input(count + index)));
  }
  return {requireSameShape(b, inputs), initial};
}

static Tensors lowerReduceWindow(Emitter &b, Node &node) {
  auto [inputs, initial] =
      getReducedInputs(b, node, node.getInputTypes().size() / 2);
  Window window = getPoolingWindow(b, node, inputs.front().getRank());
  return reduceWindowsWithBody(b, node, inputs, initial, window);
}

/// Nothing if one of `dims` is known only at run time.
static std::optional<SmallVector<int64_t>> getConstants(ArrayRef<Dim> dims) {
  SmallVector<int64_t> values;
  for (const Dim &dim : dims) {
    if (!dim.getConstant())
      return std::nullopt;
    values.push_back(*dim.getConstant());
  }
  return values;
}

/// Five more inputs stand for the attributes of reduce_window.
static Tensors lowerDynamicReduceWindow(Emitter &b, Node &node) {
  unsigned count = node.getResultTypes().size();
  auto [inputs, initial] = getReducedInputs(b, node, count);
  unsigned next = 2 * count;
  auto getList = [&](StringRef name) {
    Shape list = toDims(
        b, requireShape(b, node.input(next++), Dim(inputs.front().getRank())));
    // The product of two such numbers cannot wrap.
    for (const Dim &number : list)
      requireShowing(b, (number >= 1) & (number <= INT32_MAX),
                     ("the " + name + " {0} must be from 1 to 2^31 - 1").str(),
                     {list});
    return list;
  };
  Shape sizes = getList("window's sizes");
  Steps steps = {.strides = getList("strides"),
                 .spreads = getList("input dilations"),
                 .dilations = getList("dilations")};
  auto strides = getConstants(steps.strides);
  auto spreads = getConstants(steps.spreads);
  auto dilations = getConstants(steps.dilations);
  bool areKnown = strides && spreads && dilations;
  Window window = areKnown
                      ? makeWindow(b, sizes, *strides, *dilations, *spreads)
                      : makeWindow(b, sizes, {});
  setPadding(b, window, node.input(next));
  if (b.hasFailed())
    return {};
  return areKnown
             ? reduceWindowsWithBody(b, node, inputs, initial, window)
             : reduceWindowsWithBody(b, node, inputs, initial, window, steps);
}

/// Finds the flat position that each window selects, and scatters to those.
static Tensors lowerSelectAndScatter(Emitter &b, Node &node) {
  Tensor x = node.input(0), source = node.input(1);
  constexpr unsigned selectBody = 0, scatterBody = 1;
  Scalar initial =
      promoteForBody(b, node, scatterBody, 0, getOnlyElement(b, node.input(2)));
  Window window = getPoolingWindow(b, node, x.getRank());
  Tensor chosen = chooseInWindows(
      b, x, window, getRowMajorWeights(x.getShape()),
      [&](Scalar held, Scalar next) {
        return !applyBody(b, node, selectBody, {held, next}, 1).front();
      });
  Tensor flat = fill(b, product(x.getShape()), initial);
  flat = scatter(
      b, flat, Selection::slices(b, flat, chosen, 0), source, Bounds::Skip,
      [&](Scalar present, Scalar update) {
        return combineWithBody(b, node, scatterBody, present, update).front();
      });
  return {reshape(b, flat, x.getShape())};
}

void addWindowOperators(FrontEnd &frontEnd) {
  frontEnd.addOperators({
      {"stablehlo.convolution", lowerConvolution},
      {"stablehlo.custom_call(stablehlo.dynamic_reduce_window)",
       lowerDynamicReduceWindow},
      {"stablehlo.dynamic_conv", lowerConvolution},
      {"stablehlo.reduce_window", lowerReduceWindow},
      {"stablehlo.select_and_scatter", lowerSelectAndScatter},
  });
}

} // namespace mlird::stablehlo
