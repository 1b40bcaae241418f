//===- Ordering.cpp - Running totals, sorting and top-k -------------------===//

#include "passes/lowering/Builders/Ordering.h"

#include "passes/lowering/Builders/ControlFlow.h"
#include "passes/lowering/Builders/Elementwise.h"
#include "passes/lowering/Builders/Heap.h"
#include "passes/lowering/Builders/Indexing.h"
#include "passes/lowering/Builders/LoopNest.h"
#include "passes/lowering/Builders/Shapes.h"
#include "passes/lowering/Builders/Split.h"
#include "passes/lowering/Builders/Updates.h"
#include "passes/lowering/Core/Checks.h"
#include "passes/lowering/Core/ScalarFunctions.h"

#include "mlir/Dialect/Arith/IR/Arith.h"

using namespace mlir;

namespace mlird::lowering {

Tensor scan(Emitter &b, const Tensor &x, Dim axis, const Scan &how,
            Type resultType) {
  Axes axes = Axes::of(b, x.getRank(), axis, /*keepDims=*/true);
  auto step = [&](ArrayRef<Dim> visit, ArrayRef<Tensor> state) -> Tensors {
    Shape position(visit), lane;
    for (auto [index, size, isAxis] :
         llvm::zip(position, x.getShape(), axes.isReduced)) {
      lane.push_back(select(isAxis, 0, index));
      if (how.isReversed)
        index = select(isAxis, size - 1 - index, index);
    }
    Scalar before = extract(b, state[1], lane);
    Scalar after = how.combine(
        before, convert(b, extract(b, x, position), how.initial.getType()));
    Scalar total = convert(b, how.isExclusive ? before : after, resultType);
    return {insert(b, state[0], position, total),
            insert(b, state[1], lane, after)};
  };
  // A result with known elements lets the loop fold.
  Tensor result = isKnown(x) && x.getElementType() == resultType
                      ? x
                      : uninitialized(b, x.getShape(), resultType);
  Tensor totals = fill(b, axes.apply(b, x.getShape()), how.initial);
  return iterate(b, x.getShape(), {result, totals}, x, step).front();
}

Tensor cumulate(Emitter &b, const Tensor &x, Dim axis, Accumulation how) {
  Type type = x.getElementType();
  bool isSum = how.kind == Reduction::Sum;
  auto combine = [&](Scalar total, Scalar element) {
    return isSum ? total + element : total * element;
  };
  return scan(b, x, axis,
              {b.scalar(isSum ? 0 : 1, widenType(type)), combine,
               how.isExclusive, how.isReversed},
              type);
}

Tensor findNonZero(Emitter &b, const Tensor &x) {
  Type i64 = b.getI64Type();
  Tensor flags = convert(b, convert(b, x, b.getI1Type()), i64);
  Axes all{Scalars(x.getRank(), true), /*keepDims=*/false};
  Scalar total = toScalar(b, reduce(b, Reduction::Sum, flags, all));
  Dim count = convert(b, total, b.getIndexType());

  auto step = [&](ArrayRef<Dim> position, ArrayRef<Tensor> state) {
    auto append = [&]() -> Tensors {
      Scalar found = toScalar(b, state[1]);
      Dim row = convert(b, found, b.getIndexType());
      Tensor rows = state[0];
      for (auto [axis, index] : llvm::enumerate(position))
        rows = insert(b, rows, {row, axis}, convert(b, index, i64));
      return {rows, insert(b, state[1], {}, found + 1)};
    };
    return branch(b, extract(b, flags, position) != 0, append,
                  [&] { return Tensors(state); });
  };
  Scalar zero = b.scalar(0, i64);
  return iterate(b, x.getShape(),
                 {fill(b, {count, x.getRank()}, zero), fill(b, {}, zero)},
                 flags, step)
      .front();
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
    Dim next = position[axis], begin = next & -(2 * run);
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
  requireShowing(b, (k >= 0) & (k <= x.dim(axis)),
                 "k is out of range for the shape {0} (got {1})",
                 {x.getShape(), k});
  auto precedes = [&](Scalar p, Scalar q) {
    Scalar greater = widen(p), less = widen(q);
    if (extreme == Extreme::Min)
      std::swap(greater, less);
    return (greater > less) | (isNaN(greater) & !isNaN(less));
  };
  auto pick = [&](const Tensor &from, const Tensor &order) {
    return gather(b, from, Selection::elements(b, from, order, axis),
                  Bounds::Clamp);
  };
  if (b.hasFailed())
    return Tensors(2, b.placeholder());

  // A heap pays only if it leaves most of the elements out.
  if (!isKnown(x) && !k.isSameAs(x.dim(axis)) &&
      !(4 * k > x.dim(axis)).is(true)) {
    Tensor positions = findFirst(b, x, k, axis, precedes);
    Tensor values = pick(x, positions);
    Tensor order = sortedOrder(b, {values, positions}, axis,
                               [&](ArrayRef<Scalar> p, ArrayRef<Scalar> q) {
                                 Scalar wins = precedes(p[0], q[0]),
                                        loses = precedes(q[0], p[0]);
                                 return wins | ((!loses) & (p[1] < q[1]));
                               });
    return {pick(values, order), pick(positions, order)};
  }
  Tensor order =
      sortedOrder(b, x, axis, [&](ArrayRef<Scalar> p, ArrayRef<Scalar> q) {
        return precedes(p[0], q[0]);
      });
  if (b.hasFailed())
    return Tensors(2, b.placeholder());
  SmallVector<Span> spans = wholeSpans(order);
  spans[axis].size = k;
  order = slice(b, order, spans);
  return {pick(x, order), order};
}

static Tensor take(Emitter &b, const Tensor &list, const Tensor &indices) {
  return gather(b, list, Selection::slices(b, list, indices, 0), Bounds::Clamp);
}

/// A list of `size` sums, to which `terms[i]` is added at `indices[i]`.
static Tensor addUp(Emitter &b, Dim size, const Tensor &indices,
                    const Tensor &terms) {
  Tensor zeros = fill(b, size, b.scalar(0, b.getI64Type()));
  return scatter(b, zeros, Selection::slices(b, zeros, indices, 0), terms,
                 Bounds::Clamp,
                 [](Scalar sum, Scalar term) { return sum + term; });
}

UniqueValues findUnique(Emitter &b, const Tensor &list, bool isSorted) {
  b.require(list.getRank() == 1, "expected rank 1, but got rank {0}",
            list.getRank());
  Type i64 = b.getI64Type();
  Dim size = list.dim(0);
  Tensors sorted = topK(b, Extreme::Min, list, size, 0);
  Tensor isNew = generate(b, size, sorted[0], [&](ArrayRef<Dim> at) {
    Scalar differs =
        extract(b, sorted[0], at) != extract(b, sorted[0], max(at[0] - 1, 0));
    return convert(b, differs | (at[0] == 0), i64);
  });
  Tensor firsts = take(b, sorted[1], squeeze(b, findNonZero(b, isNew), Dim(1)));
  Tensor places =
      elementwise(b, cumulate(b, isNew, 0, {Reduction::Sum}),
                  [](ArrayRef<Scalar> seen) { return seen[0] - 1; });
  Dim count = firsts.dim(0);
  if (!isSorted) {
    Tensors byPosition = topK(b, Extreme::Min, firsts, count, 0);
    Tensor ranks = generate(
        b, count, {}, [&](ArrayRef<Dim> at) { return convert(b, at[0], i64); });
    firsts = byPosition[0];
    places = take(b, addUp(b, count, byPosition[1], ranks), places);
  }
  return {.values = take(b, list, firsts),
          .firsts = firsts,
          .counts = addUp(b, count, places, fill(b, size, b.scalar(1, i64))),
          .inverse = addUp(b, size, sorted[1], places)};
}

/// Ranks the slices by their first element, and refines the ranks by each
/// further one.
UniqueValues findUniqueSlices(Emitter &b, const Tensor &x, int64_t axis,
                              bool isSorted) {
  if (x.getRank() == 1 && normalizeAxis(b, axis, 1) == 0)
    return findUnique(b, x, isSorted);
  axis = normalizeAxis(b, axis, x.getRank());
  if (b.hasFailed())
    return {b.placeholder(), b.placeholder(), b.placeholder(), b.placeholder()};
  ArrayRef<Dim> shape = x.getShape();
  Dim size = shape[axis], outer = product(shape.take_front(axis)),
      inner = product(shape.drop_front(axis + 1));
  Tensor slices = reshape(b, x, {outer, size, inner});
  auto rank = [&](const Tensor &list) {
    return findUnique(b, list, /*isSorted=*/true).inverse;
  };
  auto refine = [&](ArrayRef<Dim> at, ArrayRef<Tensor> ranks) -> Tensors {
    Tensor elements =
        selectAlongAxis(b, selectAlongAxis(b, slices, 2, at[1]), 0, at[0]);
    return {rank(
        elementwise(b, {ranks[0], rank(elements)}, [&](ArrayRef<Scalar> e) {
          return e[0] * convert(b, size, b.getI64Type()) + e[1];
        }))};
  };
  Tensors ranks =
      iterate(b, {outer, inner}, fill(b, size, b.scalar(0, b.getI64Type())),
              slices, refine);
  UniqueValues unique = findUnique(b, ranks.front(), isSorted);
  unique.values =
      gather(b, x, Selection::slices(b, x, unique.firsts, axis), Bounds::Clamp);
  return unique;
}

} // namespace mlird::lowering
