//===- Window.cpp - Windows that slide over a tensor ----------------------===//

#include "passes/lowering/Builders/Window.h"

#include "passes/lowering/Builders/Padding.h"
#include "passes/lowering/Core/Checks.h"

using namespace mlir;

namespace mlird::lowering {

/// Keeps the arithmetic of affine maps far from overflow.
static constexpr int64_t maxStep = INT32_MAX;

static Dim getSpreadExtent(Dim extent, int64_t spread) {
  return spread == 1 ? extent : max((extent - 1) * spread + 1, 0);
}

Dim Slide::getPaddedExtent(Dim extent) const {
  return getSpreadExtent(extent, spread) + (before + after + overhang);
}

Dim Slide::getCount(Dim extent) const {
  Dim slack = before + after + overhang - getReach() + stride;
  Dim room = getSpreadExtent(extent, spread) + slack;
  return (slack.is(0) ? room : max(room, 0)) / stride;
}

void Slide::padToSame(Dim extent, bool oddFirst) {
  // The elements from the start of the last window to the end of the input.
  Dim rest = stride == 1 ? 1 : (extent + (stride - 1)) % stride + 1;
  Dim total = max(getReach() - rest, 0);
  before = (total + oddFirst) / 2;
  after = total - before;
}

void Slide::roundUp(Dim extent) {
  overhang = 0;
  Dim room = getPaddedExtent(extent) - getReach();
  Dim last = ceilDiv(room, stride) * stride;
  overhang = select(last >= extent + before, last - stride, last) - room;
}

Slide Slide::transposed(Dim extent) const {
  return {.size = size,
          .dilation = dilation,
          .before = getReach() - 1 - before,
          .after = extent + before - getSpreadExtent(getCount(extent), stride),
          .spread = stride};
}

Window makeWindow(Emitter &b, ArrayRef<Dim> sizes, ArrayRef<int64_t> strides,
                  ArrayRef<int64_t> dilations, ArrayRef<int64_t> spreads) {
  Window window(sizes.size());
  for (auto [slide, size] : llvm::zip_equal(window, sizes))
    if (requireShowing(b, size > 0, "the window {0} is empty", {sizes}))
      slide.size = size;
  auto set = [&](int64_t Slide::*member, ArrayRef<int64_t> steps,
                 StringRef name) {
    b.require(steps.empty() || steps.size() == sizes.size(),
              "expected {0} {1}, but got {2}", sizes.size(), name,
              steps.size());
    for (auto [slide, step] : llvm::zip(window, steps))
      if (b.require(step >= 1 && step <= maxStep,
                    "{0} must be from 1 to {1}, but one is {2}", name, maxStep,
                    step))
        slide.*member = step;
  };
  set(&Slide::stride, strides, "strides");
  set(&Slide::dilation, dilations, "dilations");
  set(&Slide::spread, spreads, "input dilations");
  return window;
}

Shape getWindowCounts(Emitter &b, ArrayRef<Dim> shape, ArrayRef<Slide> window) {
  b.require(shape.size() == window.size(),
            "expected rank {0}, but got rank {1}", window.size(), shape.size());
  Shape counts;
  for (auto [extent, slide] : llvm::zip(shape, window))
    counts.push_back(slide.getCount(extent));
  return counts;
}

static void limitExcess(Emitter &b, ArrayRef<Dim> shape, ArrayRef<Slide> window,
                        function_ref<int64_t(const Slide &)> getLimit) {
  for (auto [extent, slide] : llvm::zip(shape, window)) {
    if (slide.size.is(1))
      continue;
    Dim least = slide.getReach() - getLimit(slide);
    Dim padded = slide.getPaddedExtent(extent);
    requireShowing(b, (extent == 0) | (padded >= least),
                   "the window is larger than the padded input: it spans {0} "
                   "elements of {1}",
                   {slide.getReach(), padded});
  }
}

void requireWindowFits(Emitter &b, ArrayRef<Dim> shape,
                       ArrayRef<Slide> window) {
  limitExcess(b, shape, window, [](const Slide &) -> int64_t { return 0; });
}

void requireWindowNearlyFits(Emitter &b, ArrayRef<Dim> shape,
                             ArrayRef<Slide> window) {
  limitExcess(b, shape, window,
              [](const Slide &slide) { return 2 * slide.stride - 1; });
}

Tensor padForWindow(Emitter &b, const Tensor &x, ArrayRef<Slide> window,
                    Scalar value) {
  SmallVector<Margin> margins;
  for (const Slide &slide : window)
    margins.push_back(
        {slide.before, slide.after + slide.overhang, slide.spread - 1});
  return pad(b, x, margins, value);
}

static SmallVector<int64_t> getSpatialAxes(int64_t first, int64_t rank) {
  return llvm::to_vector(
      llvm::seq(first, first + std::max<int64_t>(rank - 2, 0)));
}

Layout Layout::channelsFirst(int64_t rank) {
  return {0, 1, getSpatialAxes(2, rank)};
}

Layout Layout::channelsLast(int64_t rank) {
  return {0, rank - 1, getSpatialAxes(1, rank)};
}

Layout Layout::spatialFirst(int64_t rank) {
  return {rank - 1, rank - 2, getSpatialAxes(0, rank)};
}

bool Layout::check(Emitter &b, int64_t rank) const {
  SmallVector<int64_t> axes = spatial;
  axes.append({batch, feature});
  llvm::sort(axes);
  b.require(std::ssize(axes) == rank, "expected rank {0}, but got rank {1}",
            axes.size(), rank);
  return b.require(llvm::equal(axes, llvm::seq(rank)),
                   "the layout does not name each dimension once");
}

} // namespace mlird::lowering
