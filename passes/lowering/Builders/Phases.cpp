//===- Phases.cpp - Convolves a spread input without its zeros ------------===//

#include "passes/lowering/Builders/Phases.h"

#include "passes/lowering/Builders/LoopNest.h"
#include "passes/lowering/Builders/Shapes.h"

using namespace mlir;

namespace mlird::lowering {
namespace {

/// Neighbouring phases that have the same number of taps.
struct Run {
  int64_t first, count, taps;
};

} // namespace

bool hasPhases(const Slide &slide) {
  return slide.spread > 1 && slide.stride == 1 && slide.dilation == 1 &&
         slide.size.getConstant() && slide.before.getConstant();
}

/// The filter whose features are the groups, the phases of `run`, and the
/// features of one group.
static Tensor getTaps(Emitter &b, const Convolution &convolution, size_t index,
                      const Tensor &filter, Run run) {
  const Slide &slide = convolution.window[index];
  int64_t axis = convolution.filter.spatial[index];
  int64_t featureAxis = convolution.filter.batch;
  Dim features = filter.dim(featureAxis) / convolution.groups;
  Shape shape = filter.getShape();
  shape[axis] = run.taps;
  Shape merged = shape;
  merged[featureAxis] = merged[featureAxis] * run.count;
  shape[featureAxis] = features;
  shape.insert(shape.begin() + featureAxis, {convolution.groups, run.count});

  Dim start = slide.size - 1 - (run.taps - 1) * slide.spread - run.first;
  Tensor taps = generate(b, shape, filter, [&](ArrayRef<Dim> position) {
    Dim group = position[featureAxis], phase = position[featureAxis + 1];
    Shape source(position.take_front(featureAxis));
    llvm::append_range(source, position.drop_front(featureAxis + 2));
    source[featureAxis] = group * features + source[featureAxis];
    source[axis] = start + source[axis] * slide.spread - phase;
    return extract(b, filter, source);
  });
  return reshape(b, taps, merged);
}

/// Takes the phases out of the features of `x`, into a dimension after `axis`.
static Tensor movePhases(Emitter &b, const Convolution &convolution,
                         int64_t axis, const Tensor &x, Dim features,
                         int64_t phases) {
  if (b.hasFailed())
    return b.placeholder();
  int64_t featureAxis = convolution.output.feature;
  Shape split = x.getShape(), result = x.getShape();
  split[featureAxis] = features / convolution.groups;
  split.insert(split.begin() + featureAxis, {convolution.groups, phases});
  result[featureAxis] = features;
  result.insert(result.begin() + axis + 1, phases);

  SmallVector<int64_t> order;
  for (int64_t old : llvm::seq(x.getRank())) {
    if (old == featureAxis)
      order.push_back(featureAxis);
    order.push_back(old < featureAxis ? old : old + 2);
    if (old == axis)
      order.push_back(featureAxis + 1);
  }
  return reshape(b, transpose(b, reshape(b, x, split), order), result);
}

Tensor convolveByPhase(Emitter &b, const Convolution &convolution, size_t index,
                       const Tensor &input, const Tensor &filter,
                       Type resultType) {
  const Slide &slide = convolution.window[index];
  int64_t size = *slide.size.getConstant(), spread = slide.spread;
  int64_t axis = convolution.output.spatial[index];
  Dim extent = input.dim(convolution.input.spatial[index]);
  Dim features = filter.dim(convolution.filter.batch);

  // Phase 0 of step 0 has the filter's last tap on the input's first element.
  int64_t first = size - 1 - *slide.before.getConstant();
  int64_t firstStep = llvm::divideFloorSigned(first, spread);
  int64_t skipped = first - firstStep * spread;
  Dim count = slide.getCount(extent), steps = ceilDiv(count + skipped, spread);

  // A tap of 0 would even out the runs, but make NaN of an infinite input.
  int64_t longer = size % spread;
  Tensors parts;
  for (Run run : {Run{0, longer, size / spread + 1},
                  Run{longer, spread - longer, size / spread}}) {
    if (run.count == 0 || b.hasFailed())
      continue;
    if (run.taps == 0) {
      Shape shape = parts.front().getShape();
      shape[axis + 1] = run.count;
      parts.push_back(fill(b, shape, b.scalar(0, resultType)));
      continue;
    }
    Convolution plain = convolution;
    plain.window[index] = {.size = run.taps,
                           .before = run.taps - 1 - firstStep,
                           .after = steps + firstStep - extent};
    Tensor taps = getTaps(b, convolution, index, filter, run);
    Tensor sums = convolve(b, plain, input, taps, resultType);
    parts.push_back(
        movePhases(b, convolution, axis, sums, features, run.count));
  }
  Tensor all = parts.size() == 1 ? parts[0] : concatenate(b, parts, axis + 1);
  if (b.hasFailed())
    return b.placeholder();

  Shape shape = all.getShape();
  shape[axis] = shape[axis] * spread;
  shape.erase(shape.begin() + axis + 1);
  all = reshape(b, all, shape);
  if (b.hasFailed())
    return b.placeholder();
  SmallVector<Span> spans = wholeSpans(all);
  spans[axis] = {skipped, count};
  return slice(b, all, spans);
}

} // namespace mlird::lowering
