//===- Convolution.cpp - Convolution and its gradients --------------------===//

#include "passes/lowering/Builders/Convolution.h"

#include "passes/lowering/Builders/Contraction.h"
#include "passes/lowering/Builders/ControlFlow.h"
#include "passes/lowering/Builders/Finite.h"
#include "passes/lowering/Builders/LoopNest.h"
#include "passes/lowering/Builders/Phases.h"
#include "passes/lowering/Builders/Shapes.h"
#include "passes/lowering/Core/Checks.h"

using namespace mlir;

namespace mlird::lowering {
namespace {

/// A convolution ties three tensors together:
///
///   input[n, g, i, p * stride + k * dilation]
///   filter[g, o, i, k]
///   output[n, g, o, p]
///
/// The convolution and its two gradients each multiply two of them, and sum
/// over the indices that the third lacks.
class ConvolutionBuilder {
public:
  ConvolutionBuilder(Emitter &b, const Convolution &convolution,
                     ArrayRef<Dim> inputShape, ArrayRef<Dim> filterShape);

  Tensor getOutput(const Tensor &input, const Tensor &filter, Type type);
  Tensor getInput(const Tensor &filter, const Tensor &output, Type type);
  Tensor getFilter(const Tensor &input, const Tensor &output, Type type);

private:
  using Indices = SmallVector<AffineExpr>;

  /// The index of each dimension of a tensor. The dimension `grouped` is split
  /// into g and its index.
  struct Access {
    Indices position;
    int64_t grouped;
  };

  AffineExpr addIndex(Dim extent);
  Dim &getExtent(AffineExpr index);
  Access access(const Layout &layout, AffineExpr batch, AffineExpr feature,
                ArrayRef<AffineExpr> spatial) const;
  Access accessInput(ArrayRef<AffineExpr> spatial) const;
  Access accessFilter() const;
  Indices getWindowPositions(const Window &window) const;
  Factor read(const Tensor &x, Access access);
  Factor readPadded(const Tensor &x, const Layout &layout, const Window &window,
                    Access access);
  Factor readInputWindows(const Tensor &input);
  Tensor swapFeatures(const Tensor &filter);
  Factor readUnpadded(const Window &window);
  Tensor sum(const Factor &x, const Factor &y, Access result,
             ArrayRef<Dim> shape, Type type, const Factor *mask = nullptr);

  Emitter &b;
  const Convolution &convolution;
  Shape inputShape, filterShape, outputShape, extents;
  /// g is null if there is one group.
  AffineExpr n, g, i, o;
  Indices p, k;
};

} // namespace

ConvolutionBuilder::ConvolutionBuilder(Emitter &b,
                                       const Convolution &convolution,
                                       ArrayRef<Dim> inputShape,
                                       ArrayRef<Dim> filterShape)
    : b(b), convolution(convolution), inputShape(inputShape),
      filterShape(filterShape) {
  const auto &[input, filter, output, window, groups, groupsBatch] =
      convolution;
  int64_t rank = std::ssize(window) + 2;
  for (const Layout *layout : {&input, &filter, &output})
    layout->check(b, rank);
  input.check(b, std::ssize(inputShape));
  filter.check(b, std::ssize(filterShape));
  if (!b.require(groups > 0, "the number of groups must be positive"))
    return;
  Dim features = filterShape[filter.batch];
  Dim featureGroups = groupsBatch ? 1 : groups;
  requireShowing(b,
                 (inputShape[input.feature] ==
                  filterShape[filter.feature] * featureGroups) &
                     (features % groups == 0),
                 "the filter {0} does not suit the features of the input {1}",
                 {filterShape, inputShape});
  Dim batch = inputShape[input.batch];
  if (groupsBatch) {
    requireShowing(b, batch % groups == 0,
                   "the batch of the input {0} does not divide into the groups",
                   {inputShape});
    batch = batch / groups;
  }

  Shape counts = getWindowCounts(b, input.getSpatial(this->inputShape), window);
  outputShape = output.arrange<Dim>(batch, features, counts);
  n = addIndex(batch);
  if (!groups.is(1))
    g = addIndex(groups);
  o = addIndex(features / groups);
  i = addIndex(filterShape[filter.feature]);
  for (const Dim &count : counts)
    p.push_back(addIndex(count));
  for (int64_t axis : filter.spatial)
    k.push_back(addIndex(filterShape[axis]));
}

AffineExpr ConvolutionBuilder::addIndex(Dim extent) {
  extents.push_back(extent);
  return b.getAffineDimExpr(extents.size() - 1);
}

Dim &ConvolutionBuilder::getExtent(AffineExpr index) {
  return extents[cast<AffineDimExpr>(index).getPosition()];
}

ConvolutionBuilder::Access
ConvolutionBuilder::access(const Layout &layout, AffineExpr batch,
                           AffineExpr feature,
                           ArrayRef<AffineExpr> spatial) const {
  return {Indices(layout.arrange(batch, feature, spatial)), layout.feature};
}

ConvolutionBuilder::Access
ConvolutionBuilder::accessInput(ArrayRef<AffineExpr> spatial) const {
  Access result = access(convolution.input, n, i, spatial);
  if (convolution.groupsBatch)
    result.grouped = convolution.input.batch;
  return result;
}

ConvolutionBuilder::Access ConvolutionBuilder::accessFilter() const {
  return {access(convolution.filter, o, i, k).position,
          convolution.filter.batch};
}

Factor ConvolutionBuilder::read(const Tensor &x, Access access) {
  if (!g || b.hasFailed())
    return {x, access.position};
  Shape shape = x.getShape();
  shape[access.grouped] = getExtent(access.position[access.grouped]);
  shape.insert(shape.begin() + access.grouped, convolution.groups);
  access.position.insert(access.position.begin() + access.grouped, g);
  return {reshape(b, x, shape), access.position};
}

ConvolutionBuilder::Indices
ConvolutionBuilder::getWindowPositions(const Window &window) const {
  Indices spatial;
  for (auto [slide, start, offset] : llvm::zip_equal(window, p, k))
    spatial.push_back(start * slide.stride + offset * slide.dilation);
  return spatial;
}

Factor ConvolutionBuilder::readPadded(const Tensor &x, const Layout &layout,
                                      const Window &window, Access access) {
  Tensor padded = padForWindow(b, x, layout.arrange<Slide>({}, {}, window),
                               b.scalar(0, x.getElementType()));
  return read(padded, std::move(access));
}

Factor ConvolutionBuilder::readInputWindows(const Tensor &input) {
  return readPadded(input, convolution.input, convolution.window,
                    accessInput(getWindowPositions(convolution.window)));
}

Tensor ConvolutionBuilder::sum(const Factor &x, const Factor &y, Access result,
                               ArrayRef<Dim> shape, Type type,
                               const Factor *mask) {
  b.require(x.tensor.getElementType() == y.tensor.getElementType(),
            "expected {0}, but got {1}", x.tensor.getElementType(),
            y.tensor.getElementType());
  if (g)
    result.position.insert(result.position.begin() + result.grouped, g);
  return reshape(
      b, sumOfProducts(b, extents, {x, y}, result.position, type, mask), shape);
}

Tensor ConvolutionBuilder::getOutput(const Tensor &input, const Tensor &filter,
                                     Type type) {
  if (b.hasFailed())
    return b.placeholder();
  const Window &window = convolution.window;
  for (size_t index : llvm::seq(window.size()))
    if (hasPhases(window[index]) && !product(outputShape).is(0))
      return convolveByPhase(b, convolution, index, input, filter, type);
  Factor windows = readInputWindows(input);
  return sum(windows, read(filter, accessFilter()),
             access(convolution.output, n, o, p), outputShape, type);
}

Tensor ConvolutionBuilder::getFilter(const Tensor &input, const Tensor &output,
                                     Type type) {
  Tensor checked = requireShape(b, output, outputShape);
  if (b.hasFailed())
    return b.placeholder();
  Factor windows = readInputWindows(input);
  return sum(windows, read(checked, access(convolution.output, n, o, p)),
             accessFilter(), filterShape, type);
}

/// filter[g, o, i, k] as filter[g, i, o, k].
Tensor ConvolutionBuilder::swapFeatures(const Tensor &filter) {
  const Layout &layout = convolution.filter;
  Shape split = filterShape, swapped = filterShape;
  split[layout.batch] = getExtent(o);
  split.insert(split.begin() + layout.batch, convolution.groups);
  swapped[layout.batch] = convolution.groups * getExtent(i);
  swapped[layout.feature] = getExtent(o);
  auto order = llvm::to_vector(llvm::seq(std::ssize(split)));
  std::swap(order[layout.batch + 1],
            order[layout.feature + (layout.feature > layout.batch)]);
  return reshape(b, transpose(b, reshape(b, filter, split), order), swapped);
}

/// True where `window` lies on the output, and not on the zeros that pad it.
Factor ConvolutionBuilder::readUnpadded(const Window &window) {
  Tensor inside = fill(b, convolution.output.getSpatial(outputShape),
                       b.scalar(1, b.getI1Type()));
  return {padForWindow(b, inside, window, b.scalar(0, b.getI1Type())),
          getWindowPositions(window)};
}

/// Here p runs over the input, and the flipped filter slides over the output.
Tensor ConvolutionBuilder::getInput(const Tensor &filter, const Tensor &output,
                                    Type type) {
  Tensor checked = requireShape(b, output, outputShape);
  if (b.hasFailed())
    return b.placeholder();
  Window window;
  for (auto [slide, axis, index] :
       llvm::zip_equal(convolution.window, convolution.input.spatial, p)) {
    window.push_back(slide.transposed(inputShape[axis]));
    getExtent(index) = inputShape[axis];
  }
  SmallVector<Span> flipped = wholeSpans(filter);
  for (int64_t axis : convolution.filter.spatial)
    flipped[axis] = {filterShape[axis] - 1, filterShape[axis], -1};
  auto slideOverOutput = [&](const Factor *mask) {
    Factor windows = readPadded(
        checked, convolution.output, window,
        access(convolution.output, n, o, getWindowPositions(window)));
    return sum(windows, read(slice(b, filter, flipped), accessFilter()),
               accessInput(p), inputShape, type, mask);
  };
  Tensor sums;
  if (!convolution.groupsBatch && llvm::any_of(window, hasPhases)) {
    Convolution forward{convolution.output, convolution.filter,
                        convolution.input, window, convolution.groups};
    Tensor swapped = swapFeatures(slice(b, filter, flipped));
    sums = requireShape(b, convolve(b, forward, checked, swapped, type),
                        inputShape);
  } else {
    sums = slideOverOutput(nullptr);
  }
  if (b.hasFailed())
    return b.placeholder();
  // The frameworks pad nothing, so an infinite weight must not meet our zeros.
  return branch(
             b, isAllFinite(b, filter), [&] { return Tensors{sums}; },
             [&] {
               Factor mask = readUnpadded(window);
               return Tensors{slideOverOutput(&mask)};
             })
      .front();
}

Tensor convolve(Emitter &b, const Convolution &convolution, const Tensor &input,
                const Tensor &filter, Type resultType) {
  return ConvolutionBuilder(b, convolution, input.getShape(), filter.getShape())
      .getOutput(input, filter, resultType);
}

Tensor convolveTransposed(Emitter &b, const Convolution &convolution,
                          ArrayRef<Dim> inputShape, const Tensor &filter,
                          const Tensor &output, Type resultType) {
  return ConvolutionBuilder(b, convolution, inputShape, filter.getShape())
      .getInput(filter, output, resultType);
}

Tensor filterGradient(Emitter &b, const Convolution &convolution,
                      const Tensor &input, ArrayRef<Dim> filterShape,
                      const Tensor &output, Type resultType) {
  return ConvolutionBuilder(b, convolution, input.getShape(), filterShape)
      .getFilter(input, output, resultType);
}

} // namespace mlird::lowering
