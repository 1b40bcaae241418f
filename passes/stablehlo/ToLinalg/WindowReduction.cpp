//===- WindowReduction.cpp - The loops of reduce_window -------------------===//

#include "passes/stablehlo/ToLinalg/WindowReduction.h"

#include "passes/lowering/Builders/ControlFlow.h"
#include "passes/lowering/Builders/LoopNest.h"
#include "passes/lowering/Builders/Ordering.h"
#include "passes/lowering/Builders/Padding.h"
#include "passes/lowering/Builders/Pooling.h"
#include "passes/lowering/Core/ComplexParts.h"
#include "passes/lowering/Core/ScalarFunctions.h"
#include "passes/stablehlo/ToLinalg/Operands.h"
#include "passes/stablehlo/ToLinalg/Reducer.h"

using namespace mlir;
using namespace mlird::lowering;

namespace mlird::stablehlo {

/// The only axis along which the window has more than its own element, if it
/// is padded at just one end there and moves in single steps.
static std::optional<int64_t> findScanAxis(const Window &window) {
  std::optional<int64_t> found;
  for (auto [axis, slide] : llvm::enumerate(window)) {
    if (slide.stride != 1 || slide.dilation != 1 || slide.spread != 1)
      return std::nullopt;
    if (slide.size.is(1) && slide.before.is(0) && slide.after.is(0))
      continue;
    if (found || slide.before.is(0) == slide.after.is(0))
      return std::nullopt;
    found = axis;
  }
  return found;
}

/// Whether each such window reaches from its own element to one end. JAX writes
/// cumsum in this way.
static Scalar reachesEnd(const Slide &slide, Dim extent) {
  return (slide.before + slide.after == slide.size - 1) &
         (slide.size >= extent);
}

/// Whether the region of `node` gives the sum of its two arguments.
static bool isSum(Emitter &b, Node &node) {
  Region *body = getBody(b, node, 0);
  if (!body || !llvm::hasNItems(body->front(), 2))
    return false;
  Operation &add = body->front().front();
  return add.getName().getStringRef() == "stablehlo.add" &&
         std::ranges::is_permutation(
             llvm::to_vector(add.getOperands()),
             SmallVector<Value>(body->getArguments())) &&
         llvm::equal(body->front().back().getOperands(), add.getResults());
}

static Scalar combineTwo(Emitter &b, Combiner step, Scalar x, Scalar y) {
  Scalars next = step(x, y, {});
  return b.hasFailed() ? Scalar() : next.front();
}

/// Whether it makes no difference how much padding a window holds.
static Scalar isNeutral(Emitter &b, Node &node, Scalar start, Combiner step) {
  // Complex ops do not fold.
  if (isa<ComplexType>(start.getType()) && isSum(b, node))
    return (realPart(start) == 0) & (imaginaryPart(start) == 0);
  return combineTwo(b, step, start, start) == start;
}

/// The windows of `reachesEnd` in linear time.
static Tensor scanWindows(Emitter &b, Node &node, const Tensor &x, int64_t axis,
                          bool isReversed, Scalar start, Combiner step) {
  auto combine = [&](Scalar total, Scalar element) {
    if (isReversed)
      std::swap(total, element);
    return combineTwo(b, step, total, element);
  };
  Scan how{start, combine, /*isExclusive=*/false, isReversed};
  // A running total in f32 would not keep the bound on long sums.
  auto add = [](Scalar total, Scalar element) { return total + element; };
  Type type = start.getType(), f32 = b.getF32Type(), f64 = b.getF64Type();
  if (isSum(b, node) && (type == f32 || type == ComplexType::get(f32))) {
    how.initial = convert(b, start, type == f32 ? f64 : ComplexType::get(f64));
    how.combine = add;
  }
  return scan(b, x, axis, how, type);
}

Tensors reduceWindowsWithBody(Emitter &b, Node &node, ArrayRef<Tensor> inputs,
                              ArrayRef<Scalar> initial, const Window &window) {
  const Tensor &x = inputs.front();
  std::optional<int64_t> axis;
  if (inputs.size() == 1 && std::ssize(window) == x.getRank())
    axis = findScanAxis(window);
  Scalar isScan = axis ? reachesEnd(window[*axis], x.dim(*axis)) : false;
  // A window of a fixed size takes linear time as it is.
  if (axis && window[*axis].size.getConstant())
    isScan = isScan.is(true);
  return reduceWithBody(
      b, node, initial, [&](ArrayRef<Scalar> start, Combiner step) -> Tensors {
        auto visitAll = [&] {
          return reduceWindows(b, inputs, initial, window, start, step);
        };
        if (isScan.is(false))
          return visitAll();
        // With symbolic sizes, only the running program can tell.
        return branch(
            b, isScan & isNeutral(b, node, start.front(), step),
            [&]() -> Tensors {
              return {scanWindows(b, node, x, *axis, window[*axis].before.is(0),
                                  start.front(), step)};
            },
            visitAll);
      });
}

Tensors reduceWindowsWithBody(Emitter &b, Node &node, ArrayRef<Tensor> inputs,
                              ArrayRef<Scalar> initial, const Window &window,
                              const Steps &steps) {
  SmallVector<Margin> margins;
  for (auto [slide, spread] : llvm::zip_equal(window, steps.spreads))
    margins.push_back({slide.before, slide.after, spread - 1});
  Tensors padded;
  for (auto [x, value] : llvm::zip_equal(inputs, initial))
    padded.push_back(pad(b, x, margins, value));
  if (b.hasFailed())
    return {};

  LoopNest nest(b);
  SmallVector<AffineExpr> windows, offsets;
  for (auto [slide, extent, stride, dilation] : llvm::zip_equal(
           window, padded.front().getShape(), steps.strides, steps.dilations)) {
    Dim reach = (slide.size - 1) * dilation + 1;
    windows.push_back(nest.parallel(max(extent - reach + stride, 0) / stride));
  }
  for (const Slide &slide : window)
    offsets.push_back(slide.size.is(1) ? b.getAffineConstantExpr(0)
                                       : nest.reduction(slide.size));
  for (const Tensor &x : padded)
    nest.capture(x);
  return reduceWithBody(
      b, node, initial, [&](ArrayRef<Scalar> start, Combiner step) {
        return nest.reduce(start, [&](const LoopNest::Point &point) {
          Shape position;
          for (auto [index, offset, stride, dilation] : llvm::zip_equal(
                   windows, offsets, steps.strides, steps.dilations))
            position.push_back(point.index(index) * stride +
                               point.index(offset) * dilation);
          Scalars elements;
          for (const Tensor &x : padded)
            elements.push_back(extract(b, x, position));
          return step(point.accumulators, elements, position);
        });
      });
}

} // namespace mlird::stablehlo
