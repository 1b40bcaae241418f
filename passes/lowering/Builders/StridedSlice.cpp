//===- StridedSlice.cpp - Python's x[a:b:c, i, ..., None] -----------------===//

#include "passes/lowering/Builders/StridedSlice.h"

#include "passes/lowering/Builders/Elementwise.h"
#include "passes/lowering/Builders/Updates.h"
#include "passes/lowering/Core/Checks.h"

using namespace mlir;

namespace mlird::lowering {

/// The masks have 32 bits.
static constexpr size_t maxEntries = 32;

static Span resolveRange(std::optional<Dim> begin, std::optional<Dim> end,
                         Dim stride, Dim size) {
  if (!begin && !end && stride.is(1))
    return {0, size};
  Scalar isBackward = stride < 0;
  Dim low = select(isBackward, -1, 0), high = size + low;
  auto resolve = [&](Dim index) {
    if (index.is(0) && low.is(0))
      return index;
    return clamp(index + select(index < 0, size, 0), low, high);
  };
  Dim first = begin ? resolve(*begin) : select(isBackward, high, low);
  Dim last = end ? resolve(*end) : select(isBackward, low, high);
  return {max(first, 0), max(ceilDiv(last - first, stride), 0), stride};
}

static Span resolveIndex(Emitter &b, Dim index, Dim size) {
  requireShowing(b, (index >= -size) & (index < size),
                 "index {0} is out of range for size {1}", {index, size});
  return {index + select(index < 0, size, 0), 1};
}

StridedSlice StridedSlice::of(Emitter &b, ArrayRef<Dim> source,
                              const Subscript &subscript) {
  size_t count = subscript.begins.size();
  if (!b.require(count <= maxEntries && subscript.ends.size() == count &&
                     subscript.strides.size() == count,
                 "begins, ends and strides must have one length, up to {0}",
                 maxEntries))
    return {};
  uint64_t used = llvm::maskTrailingOnes<uint64_t>(count);
  uint64_t ellipsis = subscript.ellipsisMask & used;
  uint64_t newAxes = subscript.newAxisMask & used & ~ellipsis;
  size_t named = count - llvm::popcount(ellipsis | newAxes);
  b.require(llvm::popcount(ellipsis) <= 1, "there is more than one ellipsis");
  if (!b.require(named <= source.size(),
                 "{0} indices are too many for rank {1}", named, source.size()))
    return {};

  StridedSlice result;
  auto keepWhole = [&](size_t dimensions) {
    for (const Dim &size : source.slice(result.spans.size(), dimensions)) {
      result.spans.push_back({0, size});
      result.shape.push_back(size);
    }
  };
  for (size_t entry = 0; entry < count; ++entry) {
    auto isSet = [&](uint64_t mask) { return (mask >> entry & 1) != 0; };
    auto unless = [&](uint64_t mask, const Shape &list) {
      return isSet(mask) ? std::nullopt : std::optional(list[entry]);
    };
    Dim stride = subscript.strides[entry];
    if (isSet(ellipsis)) {
      keepWhole(source.size() - named);
    } else if (isSet(newAxes)) {
      result.shape.push_back(1);
    } else if (isSet(subscript.shrinkMask)) {
      b.require(stride > 0, "a single index needs a positive stride");
      result.spans.push_back(resolveIndex(b, subscript.begins[entry],
                                          source[result.spans.size()]));
    } else {
      b.require(stride != 0, "a stride must not be 0");
      result.spans.push_back(
          resolveRange(unless(subscript.beginMask, subscript.begins),
                       unless(subscript.endMask, subscript.ends), stride,
                       source[result.spans.size()]));
      result.shape.push_back(result.spans.back().size);
    }
  }
  keepWhole(source.size() - result.spans.size());
  return result;
}

Tensor StridedSlice::read(Emitter &b, const Tensor &x) const {
  return reshape(b, slice(b, x, spans), shape);
}

Tensor StridedSlice::write(Emitter &b, const Tensor &x,
                           const Tensor &part) const {
  Shape sizes = llvm::map_to_vector<4>(spans, std::mem_fn(&Span::size));
  return updateSlice(b, x, reshape(b, broadcastTo(b, part, shape), sizes),
                     spans);
}

} // namespace mlird::lowering
