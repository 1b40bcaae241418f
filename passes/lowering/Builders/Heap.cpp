//===- Heap.cpp - The first few elements of an order ----------------------===//

#include "passes/lowering/Builders/Heap.h"

#include "passes/lowering/Builders/ControlFlow.h"
#include "passes/lowering/Builders/LoopNest.h"
#include "passes/lowering/Builders/Updates.h"
#include "passes/lowering/Core/ScalarFunctions.h"

#include "mlir/Dialect/Math/IR/Math.h"

using namespace mlir;

namespace mlird::lowering {
namespace {

/// A binary heap of positions in one lane of `x`. Its root is the one that goes
/// last. A free place holds -1, which goes after all.
struct Heap {
  Shape at(Dim place) const {
    Shape position(lane);
    position[axis] = place;
    return position;
  }
  Dim read(const Tensor &places, Dim place) const {
    return convert(b, extract(b, places, at(place)), b.getIndexType());
  }
  Tensor write(const Tensor &places, Dim place, Dim position) const {
    return insert(b, places, at(place), convert(b, position, b.getI64Type()));
  }
  Scalar getElement(Dim position) const {
    return extract(b, x, at(max(position, 0)));
  }

  Scalar goesAfter(Dim p, Dim q) const;
  Tensor replaceRoot(const Tensor &places, Dim position) const;

  Emitter &b;
  const Tensor &x;
  Dim size;
  int64_t axis;
  function_ref<Scalar(Scalar, Scalar)> precedes;
  ArrayRef<Dim> lane;
};

} // namespace

Dim countDoublings(Emitter &b, Dim size) {
  Value last = convert(b, max(size - 1, 0), b.getI64Type()).getValue();
  if (!last)
    return 0;
  Scalar zeros(b, b.emit<math::CountLeadingZerosOp>(last), b.getI64Type());
  return convert(b, 64 - zeros, b.getIndexType());
}

Scalar Heap::goesAfter(Dim p, Dim q) const {
  Scalar first = getElement(p), second = getElement(q);
  Scalar loses = precedes(second, first), wins = precedes(first, second);
  return (p < 0) | ((q >= 0) & (loses | ((!wins) & (p > q))));
}

/// Moves a hole down from the root, until `position` fits into it.
Tensor Heap::replaceRoot(const Tensor &places, Dim position) const {
  Type i64 = b.getI64Type();
  auto getHole = [&](ArrayRef<Tensor> state) {
    return convert(b, toScalar(b, state[1]), b.getIndexType());
  };
  auto descend = [&](ArrayRef<Dim>, ArrayRef<Tensor> state) -> Tensors {
    Dim hole = getHole(state);
    Dim left = min(2 * hole + 1, size - 1), right = min(left + 1, size - 1);
    Dim ofLeft = read(state[0], left), ofRight = read(state[0], right);
    Scalar takesRight = goesAfter(ofRight, ofLeft);
    Dim child = select(takesRight, right, left);
    Dim ofChild = select(takesRight, ofRight, ofLeft);
    Scalar moves = (2 * hole + 1 < size) & goesAfter(ofChild, position);
    Scalar next = convert(b, select(moves, child, hole), i64);
    return {write(state[0], hole, ofChild), insert(b, state[1], {}, next)};
  };
  Tensors last = iterate(b, countDoublings(b, size),
                         {places, fill(b, {}, b.scalar(0, i64))}, x, descend);
  return write(last[0], getHole(last), position);
}

Tensor findFirst(Emitter &b, const Tensor &x, Dim k, int64_t axis,
                 function_ref<Scalar(Scalar, Scalar)> precedes) {
  auto step = [&](ArrayRef<Dim> position, ArrayRef<Tensor> state) {
    Heap heap{b, x, k, axis, precedes, position};
    Dim root = heap.read(state[0], 0);
    Scalar element = extract(b, x, position);
    Scalar enters = precedes(element, heap.getElement(root));
    return branch(
        b, enters | (root < 0),
        [&] { return Tensors{heap.replaceRoot(state[0], position[axis])}; },
        [&] { return Tensors(state); });
  };
  Shape shape = x.getShape(), visited = shape;
  shape[axis] = k;
  visited[axis] = select(k > 0, visited[axis], 0);
  Tensor free = fill(b, shape, b.scalar(-1, b.getI64Type()));
  return iterate(b, visited, free, x, step).front();
}

} // namespace mlird::lowering
