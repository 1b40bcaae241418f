//===- Segments.cpp - Totals of rows with the same id ---------------------===//

#include "passes/lowering/Builders/Segments.h"

#include "passes/lowering/Builders/Elementwise.h"
#include "passes/lowering/Builders/Indexing.h"
#include "passes/lowering/Builders/LoopNest.h"
#include "passes/lowering/Builders/Shapes.h"
#include "passes/lowering/Core/Checks.h"
#include "passes/lowering/Core/ScalarFunctions.h"

using namespace mlir;

namespace mlird::lowering {

Tensor sumSortedSegments(Emitter &b, const Tensor &data, const Tensor &ids) {
  Tensor checked = requireShape(b, ids, data.dim(0));
  Scalar last = toScalar(b, reduce(b, Reduction::Max, checked,
                                   Axes::of(b, 1, Dim(0), /*keepDims=*/false)));
  if (b.hasFailed())
    return b.placeholder();
  Shape shape = data.getShape();
  shape.front() = max(convert(b, last, b.getIndexType()) + 1, 0);
  Tensor zeros = fill(b, shape, b.scalar(0, data.getElementType()));
  return scatter(b, zeros, Selection::slices(b, zeros, checked, 0), data,
                 Bounds::Check,
                 [](Scalar total, Scalar x) { return total + x; });
}

/// What a segment with no elements holds. It is finite, also for Max and Min.
static Scalar getEmptySegment(Emitter &b, Reduction kind, Type type) {
  if (kind == Reduction::Sum || kind == Reduction::Prod)
    return b.scalar(kind == Reduction::Sum ? 0 : 1, widenType(type));
  bool isMax = kind == Reduction::Max;
  if (auto real = dyn_cast<FloatType>(type)) {
    APFloat value = APFloat::getLargest(real.getFloatSemantics(), isMax);
    return widen(Scalar(b, b.constant(FloatAttr::get(type, value)), type));
  }
  return isMax ? lowest(b, type) : highest(b, type);
}

Tensor reduceSegments(Emitter &b, Reduction kind, const Tensor &data,
                      const Tensor &ids, Dim count,
                      Scalar (*combine)(Scalar, Scalar)) {
  requireShowing(b, count >= 0, "the number of segments is negative (got {0})",
                 {count});
  if (!b.require(ids.getRank() <= data.getRank(),
                 "the segment ids {0} do not fit the data {1}",
                 describe(ids.getShape()), describe(data.getShape())))
    return b.placeholder();
  // A negative id drops its data.
  requireInRange(b, ids, INT64_MIN, count);
  Shape shape = {count};
  llvm::append_range(shape, llvm::drop_begin(data.getShape(), ids.getRank()));
  Tensor empty =
      fill(b, shape, getEmptySegment(b, kind, data.getElementType()));
  Tensor totals =
      scatter(b, empty, Selection::slices(b, empty, ids, 0), data, Bounds::Skip,
              [&](Scalar total, Scalar x) { return combine(total, widen(x)); });
  return convert(b, totals, data.getElementType());
}

} // namespace mlird::lowering
