//===- SliceOperators.cpp - Slices and padding ----------------------------===//

#include "passes/lowering/Builders/Padding.h"
#include "passes/lowering/Builders/Updates.h"
#include "passes/lowering/Core/Checks.h"
#include "passes/stablehlo/ToLinalg/Operands.h"
#include "passes/stablehlo/ToLinalg/Operators.h"

using namespace mlir;
using namespace mlird::lowering;

namespace mlird::stablehlo {

/// An entry for each dimension of `x`, also after an error.
static Shape checkLength(Emitter &b, const Tensor &x, Shape list,
                         const Twine &name) {
  b.require(std::ssize(list) == x.getRank(),
            "{0} must have {1} entries, but has {2}", name, x.getRank(),
            list.size());
  list.resize(x.getRank());
  return list;
}

static Shape getList(Emitter &b, Node &node, const Tensor &x, StringRef name) {
  SmallVector<int64_t> list = getIntegerList(b, node, name);
  return checkLength(b, x, Shape(list.begin(), list.end()), "'" + name + "'");
}

static Shape getList(Emitter &b, Node &node, const Tensor &x, unsigned input) {
  return checkLength(b, x, toDims(b, node.input(input)),
                     "input " + Twine(input));
}

/// `lists` are three attribute names, or three positions of inputs.
template <typename Source>
static Lowering sliceBy(std::array<Source, 3> lists) {
  return [=](Emitter &b, Node &node) -> Tensors {
    Tensor x = node.input(0);
    Shape starts = getList(b, node, x, lists[0]);
    Shape limits = getList(b, node, x, lists[1]);
    Shape strides = getList(b, node, x, lists[2]);
    SmallVector<Span> spans;
    for (auto [start, limit, stride, size] :
         llvm::zip_equal(starts, limits, strides, x.getShape())) {
      requireShowing(b, stride > 0, "a stride is not positive (got {0})",
                     {stride});
      if (!requireShowing(
              b, (start >= 0) & (start <= limit) & (limit <= size),
              "the slice from {0} to {1} is not within the shape {2}",
              {starts, limits, x.getShape()}))
        return {};
      spans.push_back({start, ceilDiv(limit - start, stride), stride});
    }
    return {slice(b, x, spans)};
  };
}

template <typename Source>
static Lowering padBy(std::array<Source, 3> lists) {
  return [=](Emitter &b, Node &node) -> Tensors {
    Tensor x = node.input(0);
    Shape lows = getList(b, node, x, lists[0]);
    Shape highs = getList(b, node, x, lists[1]);
    Shape interiors = getList(b, node, x, lists[2]);
    SmallVector<Margin> margins;
    for (auto [low, high, interior] : llvm::zip_equal(lows, highs, interiors))
      margins.push_back({low, high, interior});
    return {pad(b, x, margins, getOnlyElement(b, node.input(1)))};
  };
}

/// A window of `sizes` at `starts`, moved as far as it takes to lie within `x`.
static SmallVector<Span> placeWindow(Emitter &b, const Tensor &x,
                                     ArrayRef<Tensor> starts,
                                     ArrayRef<Dim> sizes) {
  b.require(std::ssize(starts) == x.getRank(),
            "expected {0} start indices, but got {1}", x.getRank(),
            starts.size());
  SmallVector<Span> spans;
  for (auto [start, size, room] : llvm::zip(starts, sizes, x.getShape())) {
    requireShowing(b, (size >= 0) & (size <= room),
                   "a slice of {0} does not fit the shape {1}",
                   {sizes, x.getShape()});
    Dim offset = clampStart(b, getOnlyElement(b, start), room - size);
    spans.push_back({size.isSameAs(room) ? 0 : offset, size});
  }
  return spans;
}

static Tensors lowerDynamicSlice(Emitter &b, Node &node) {
  Tensor x = node.input(0);
  SmallVector<Span> spans =
      placeWindow(b, x, node.inputs(1), getList(b, node, x, "slice_sizes"));
  return {b.hasFailed() ? b.placeholder() : slice(b, x, spans)};
}

static Tensors lowerDynamicUpdateSlice(Emitter &b, Node &node) {
  Tensor x = node.input(0), update = node.input(1);
  b.require(update.getRank() == x.getRank(),
            "expected rank {0}, but got rank {1}", x.getRank(),
            update.getRank());
  SmallVector<Span> spans =
      placeWindow(b, x, node.inputs(2), update.getShape());
  if (isSameShape(x.getShape(), update.getShape()) &&
      x.getElementType() == update.getElementType())
    return {update};
  return {updateSlice(b, x, update, spans)};
}

void addSliceOperators(FrontEnd &frontEnd) {
  frontEnd.addOperators({
      {"stablehlo.dynamic_pad", padBy<unsigned>({2, 3, 4})},
      {"stablehlo.dynamic_slice", lowerDynamicSlice},
      {"stablehlo.dynamic_update_slice", lowerDynamicUpdateSlice},
      {"stablehlo.pad",
       padBy<StringRef>(
           {"edge_padding_low", "edge_padding_high", "interior_padding"})},
      {"stablehlo.real_dynamic_slice", sliceBy<unsigned>({1, 2, 3})},
      {"stablehlo.slice",
       sliceBy<StringRef>({"start_indices", "limit_indices", "strides"})},
  });
}

} // namespace mlird::stablehlo
