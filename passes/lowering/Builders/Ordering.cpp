//===- Ordering.cpp - Running totals, sorting and top-k -------------------===//

#include "passes/lowering/Builders/Ordering.h"

#include "passes/lowering/Builders/Indexing.h"
#include "passes/lowering/Builders/LoopNest.h"
#include "passes/lowering/Builders/Updates.h"
#include "passes/lowering/Core/ScalarFunctions.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"

using namespace mlir;

namespace mlird::lowering {

Tensor cumulate(Emitter &b, const Tensor &x, Dim axis, Accumulation how) {
  Axes axes = Axes::of(b, x.getRank(), axis, /*keepDims=*/true);
  Type type = x.getElementType();
  bool isSum = how.kind == Reduction::Sum;
  Scalar identity = b.scalar(isSum ? 0 : 1, widenType(type));
  auto step = [&](ArrayRef<Dim> visit, ArrayRef<Tensor> state) -> Tensors {
    Shape position(visit), lane;
    for (auto [index, size, isAxis] :
         llvm::zip(position, x.getShape(), axes.isReduced)) {
      lane.push_back(select(isAxis, 0, index));
      if (how.isReversed)
        index = select(isAxis, size - 1 - index, index);
    }
    Scalar before = extract(b, state[1], lane);
    Scalar element = widen(extract(b, x, position));
    Scalar after = isSum ? before + element : before * element;
    Scalar total = convert(b, how.isExclusive ? before : after, type);
    return {insert(b, state[0], position, total),
            insert(b, state[1], lane, after)};
  };
  // A result with known elements lets the loop fold.
  Tensor result = isKnown(x) ? x : uninitialized(b, x.getShape(), type);
  Tensor totals = fill(b, axes.apply(b, x.getShape()), identity);
  return iterate(b, x.getShape(), {result, totals}, x, step).front();
}

/// The number of doublings that take 1 to at least `size`.
static Dim countDoublings(Emitter &b, Dim size) {
  Value last = convert(b, max(size - 1, 0), b.getI64Type()).getValue();
  if (!last)
    return 0;
  Scalar zeros(b, b.emit<math::CountLeadingZerosOp>(last), b.getI64Type());
  return convert(b, 64 - zeros, b.getIndexType());
}

static Dim powerOfTwo(Emitter &b, Dim exponent) {
  Type index = b.getIndexType();
  Value one = b.materialize(1, index), shift = b.materialize(exponent, index);
  return shift ? Dim(b, b.emit<arith::ShLIOp>(one, shift), index) : Dim();
}

static Shape withFront(Dim front, ArrayRef<Dim> rest) {
  Shape dims = {front};
  dims.append(rest.begin(), rest.end());
  return dims;
}

static Shape withAxis(ArrayRef<Dim> dims, int64_t axis, Dim value) {
  Shape result(dims);
  result[axis] = value;
  return result;
}

/// A bottom-up merge sort. Each pass merges pairs of sorted runs from one half
/// of `orders` into the other, an element to a step. `cursors` holds, for each
/// lane, the next element of the left run; that of the right run follows.
Tensor sortedOrder(Emitter &b, ArrayRef<Tensor> keys, int64_t axis,
                   Comparator precedes) {
  if (keys.empty())
    return b.fail("there is nothing to sort");
  const Shape &shape = keys.front().getShape();
  for (const Tensor &key : keys)
    requireShape(b, key, shape);
  axis = normalizeAxis(b, axis, shape.size());
  if (b.hasFailed())
    return b.placeholder();
  Type i64 = b.getI64Type(), index = b.getIndexType();
  Dim size = shape[axis], passes = countDoublings(b, size);

  auto step = [&](ArrayRef<Dim> visit, ArrayRef<Tensor> state) -> Tensors {
    const Tensor &orders = state[0], &cursors = state[1];
    Dim half = visit.front() % 2, run = powerOfTwo(b, visit.front());
    ArrayRef<Dim> position = visit.drop_front();
    Shape lane = withAxis(position, axis, 0);
    Dim next = position[axis], begin = next - next % (2 * run);
    Dim middle = min(begin + run, size), end = min(middle + run, size);
    Dim left = select(next == begin, begin,
                      convert(b, extract(b, cursors, lane), index));
    Dim right = middle + (next - left);

    auto getOrigin = [&](Dim place) {
      return extract(
          b, orders,
          withFront(half, withAxis(position, axis, min(place, size - 1))));
    };
    auto getKeys = [&](Scalar origin) {
      Shape source = withAxis(position, axis, convert(b, origin, index));
      return llvm::map_to_vector<4>(
          keys, [&](const Tensor &key) { return extract(b, key, source); });
    };
    Scalar first = getOrigin(left), second = getOrigin(right);
    Scalars firstKeys = getKeys(first), secondKeys = getKeys(second);
    Scalar overtakes = precedes(secondKeys, firstKeys);
    Scalar takesRight = (right < end) & ((left >= middle) | overtakes);
    Scalar cursor = convert(b, select(takesRight, left, left + 1), i64);
    return {insert(b, orders, withFront(1 - half, position),
                   select(takesRight, second, first)),
            insert(b, cursors, lane, cursor)};
  };
  Tensor orders =
      generate(b, withFront(2, shape), {}, [&](ArrayRef<Dim> position) {
        return convert(b, position[axis + 1], i64);
      });
  Tensor cursors = fill(b, withAxis(shape, axis, 1), b.scalar(0, i64));
  orders = iterate(b, withFront(passes, shape), {orders, cursors}, keys, step)
               .front();
  return generate(b, shape, orders, [&](ArrayRef<Dim> position) {
    return extract(b, orders, withFront(passes % 2, position));
  });
}

Tensors topK(Emitter &b, Extreme extreme, const Tensor &x, Dim k,
             int64_t axis) {
  axis = normalizeAxis(b, axis, x.getRank());
  b.require((k >= 0) & (k <= x.dim(axis)),
            "k is out of range for the shape {0}", describe(x.getShape()));
  Tensor order =
      sortedOrder(b, x, axis, [&](ArrayRef<Scalar> p, ArrayRef<Scalar> q) {
        Scalar greater = widen(p[0]), less = widen(q[0]);
        if (extreme == Extreme::Min)
          std::swap(greater, less);
        return (greater > less) | (isNaN(greater) & !isNaN(less));
      });
  if (b.hasFailed())
    return Tensors(2, b.placeholder());
  SmallVector<Span> spans = wholeSpans(order);
  spans[axis].size = k;
  order = slice(b, order, spans);
  return {gather(b, x, Selection::elements(b, x, order, axis), Bounds::Clamp),
          order};
}

} // namespace mlird::lowering
