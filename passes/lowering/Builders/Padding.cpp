//===- Padding.cpp - Growing and cropping at the edges --------------------===//

#include "passes/lowering/Builders/Padding.h"

#include "passes/lowering/Builders/LoopNest.h"
#include "passes/lowering/Builders/Updates.h"
#include "passes/lowering/Core/Checks.h"

using namespace mlir;

namespace mlird::lowering {

/// Keeps the sums and products of margins and sizes from overflowing.
static constexpr int64_t maxMargin = int64_t(1) << 31;

static Shape getPaddedShape(Emitter &b, const Tensor &x,
                            ArrayRef<Margin> margins) {
  b.require(std::ssize(margins) == x.getRank(),
            "expected padding for {0} dimensions, but got it for {1}",
            x.getRank(), margins.size());
  Shape shape;
  for (auto [margin, size] : llvm::zip(margins, x.getShape())) {
    Scalar valid = margin.interior >= 0;
    for (const Dim &amount : {margin.low, margin.high, margin.interior})
      valid = valid & (amount > -maxMargin) & (amount < maxMargin);
    requireShowing(b, valid,
                   "an amount of padding is out of range (got {0} before, {1} "
                   "after and {2} between)",
                   {margin.low, margin.high, margin.interior});
    Dim gaps = margin.interior.is(0) ? 0 : max(size - 1, 0) * margin.interior;
    shape.push_back(size + gaps + (margin.low + margin.high));
    requireShowing(
        b, shape.back() >= 0,
        "the padding leaves a negative size (got {0} and {1} for size {2})",
        {margin.low, margin.high, size});
  }
  return shape;
}

static bool isEmpty(const Margin &margin) {
  return margin.low.is(0) && margin.high.is(0) && margin.interior.is(0);
}

/// The elements of a dimension that are still there after padding.
static Span getSurvivors(const Margin &margin, Dim size) {
  auto removedBy = [&](Dim amount) {
    return ceilDiv(max(-amount, 0), margin.interior + 1);
  };
  Dim first = removedBy(margin.low), removed = first + removedBy(margin.high);
  if (removed.is(0))
    return {0, size};
  return {select(removed < size, first, 0), max(size - removed, 0)};
}

Tensor pad(Emitter &b, const Tensor &x, ArrayRef<Margin> margins,
           Scalar value) {
  Shape shape = getPaddedShape(b, x, margins);
  value = b.scalar(value, x.getElementType());
  if (b.hasFailed())
    return b.placeholder();
  if (llvm::all_of(margins, isEmpty))
    return x;
  SmallVector<Span> sources, targets;
  for (auto [margin, size] : llvm::zip_equal(margins, x.getShape())) {
    Span kept = sources.emplace_back(getSurvivors(margin, size));
    Dim stride = margin.interior + 1;
    targets.push_back(
        {max(margin.low + kept.offset * stride, 0), kept.size, stride});
  }
  return updateSlice(b, fill(b, shape, value), slice(b, x, sources), targets);
}

Dim foldIndex(Border border, Dim index, Dim size) {
  auto modulo = [&](Dim period) {
    Dim rest = index % period;
    return select(rest < 0, rest + period, rest);
  };
  switch (border) {
  case Border::Edge:
    return clamp(index, 0, size - 1);
  case Border::Reflect: {
    Dim period = max(2 * size - 2, 1), phase = modulo(period);
    return select(phase < size, phase, period - phase);
  }
  case Border::Symmetric: {
    Dim phase = modulo(2 * size);
    return select(phase < size, phase, 2 * size - 1 - phase);
  }
  case Border::Wrap:
    return modulo(size);
  }
}

Tensor pad(Emitter &b, const Tensor &x, ArrayRef<Margin> margins,
           Border border) {
  Shape shape = getPaddedShape(b, x, margins);
  SmallVector<Span> sources;
  for (auto [margin, size, padded] : llvm::zip(margins, x.getShape(), shape)) {
    b.require(margin.interior == 0, "interior padding needs a value");
    sources.push_back(getSurvivors(margin, size));
    if (!isEmpty(margin))
      b.require((sources.back().size > 0) | (padded == 0),
                "there are no elements to pad with");
  }
  if (llvm::all_of(margins, isEmpty))
    return x;
  return generate(b, shape, x, [&](ArrayRef<Dim> position) {
    Shape source(position);
    for (auto [index, margin, kept] : llvm::zip(source, margins, sources))
      if (!isEmpty(margin))
        index = kept.offset + foldIndex(border, index - max(margin.low, 0),
                                        max(kept.size, 1));
    return extract(b, x, source);
  });
}

} // namespace mlird::lowering
