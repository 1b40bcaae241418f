//===- WindowOperators.cpp - Convolutions and other sliding windows -------===//

#include "passes/lowering/Builders/Convolution.h"
#include "passes/lowering/Builders/Indexing.h"
#include "passes/lowering/Builders/LoopNest.h"
#include "passes/lowering/Builders/Ordering.h"
#include "passes/lowering/Builders/Pooling.h"
#include "passes/lowering/Builders/Rearrange.h"
#include "passes/lowering/Builders/Shapes.h"
#include "passes/lowering/Core/ComplexParts.h"
#include "passes/lowering/Core/ScalarFunctions.h"
#include "passes/stablehlo/IR/Dialect.h"
#include "passes/stablehlo/ToLinalg/Operands.h"
#include "passes/stablehlo/ToLinalg/Operators.h"
#include "passes/stablehlo/ToLinalg/Reducer.h"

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

/// The axis along which each window reaches from its own element to one end, if
/// it has only that element along the others. JAX writes cumsum in this way.
static std::optional<int64_t> findScanAxis(const Window &window,
                                           ArrayRef<Dim> shape) {
  if (window.size() != shape.size())
    return std::nullopt;
  std::optional<int64_t> found;
  for (auto [axis, slide, extent] : llvm::enumerate(window, shape)) {
    Scalar isOneSided = (slide.before == 0) | (slide.after == 0);
    if (slide.stride != 1 || slide.dilation != 1 || slide.spread != 1 ||
        !(isOneSided & (slide.before + slide.after == slide.size - 1)).is(true))
      return std::nullopt;
    if (slide.size.is(1))
      continue;
    if (found || !(slide.size >= extent).is(true))
      return std::nullopt;
    found = axis;
  }
  return found;
}

/// Whether the region of `node` gives the sum of its two arguments.
static bool isSum(Node &node) {
  Region &body = node.getOp()->getRegion(0);
  if (!body.hasOneBlock() || !llvm::hasNItems(body.front(), 2))
    return false;
  Operation &add = body.front().front();
  return add.getName().getStringRef() == "stablehlo.add" &&
         std::ranges::is_permutation(llvm::to_vector(add.getOperands()),
                                     SmallVector<Value>(body.getArguments())) &&
         llvm::equal(body.front().back().getOperands(), add.getResults());
}

/// The windows of `findScanAxis` in linear time, or nothing if the padding
/// could count.
static Tensor scanWindows(Emitter &b, Node &node, const Tensor &x, int64_t axis,
                          bool isReversed, Scalar start, Combiner step) {
  auto combine = [&](Scalar total, Scalar element) {
    if (isReversed)
      std::swap(total, element);
    Scalars next = step(total, element, {});
    return b.hasFailed() ? Scalar() : next.front();
  };
  Type type = start.getType();
  // Complex ops do not fold.
  Scalar isNeutral =
      isa<ComplexType>(type)
          ? (realPart(start) == 0) & (imaginaryPart(start) == 0) & isSum(node)
          : combine(start, start) == start;
  if (!isNeutral.is(true))
    return {};
  Scan how{start, combine, /*isExclusive=*/false, isReversed};
  // A running total in f32 would not keep the bound on long sums.
  auto add = [](Scalar total, Scalar element) { return total + element; };
  Type f32 = b.getF32Type(), f64 = b.getF64Type();
  if (isSum(node) && (type == f32 || type == ComplexType::get(f32))) {
    how.initial = convert(b, start, type == f32 ? f64 : ComplexType::get(f64));
    how.combine = add;
  }
  return scan(b, x, axis, how, type);
}

/// The initial values also fill the padding and the gaps of a dilated input.
static Tensors lowerReduceWindow(Emitter &b, Node &node) {
  Tensors operands = node.inputs();
  size_t count = operands.size() / 2;
  if (!b.require(count > 0 && operands.size() % 2 == 0,
                 "expected an initial value for each input"))
    return {};
  Scalars initial;
  for (const Tensor &value : llvm::drop_begin(operands, count))
    initial.push_back(getOnlyElement(b, value));
  Window window = getPoolingWindow(b, node, operands.front().getRank());
  return reduceWithBody(
      b, node, initial, [&](ArrayRef<Scalar> start, Combiner step) -> Tensors {
        const Tensor &x = operands.front();
        if (auto axis = findScanAxis(window, x.getShape()); axis && count == 1)
          if (Tensor totals =
                  scanWindows(b, node, x, *axis, window[*axis].before.is(0),
                              start.front(), step))
            return {totals};
        return reduceWindows(b, ArrayRef(operands).take_front(count), initial,
                             window, start, step);
      });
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
      {"stablehlo.dynamic_conv", lowerConvolution},
      {"stablehlo.reduce_window", lowerReduceWindow},
      {"stablehlo.select_and_scatter", lowerSelectAndScatter},
  });
}

} // namespace mlird::stablehlo
