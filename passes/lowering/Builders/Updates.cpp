//===- Updates.cpp - Writing into a tensor, step by step ------------------===//

#include "passes/lowering/Builders/Updates.h"

#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;

namespace mlird::lowering {

using Step = function_ref<Tensors(ArrayRef<Dim>, ArrayRef<Tensor>)>;

static bool isStatic(ArrayRef<Dim> dims) {
  return llvm::none_of(dims, std::mem_fn(&Dim::getValue));
}

static SmallVector<Value> getValues(ArrayRef<Tensor> tensors) {
  return llvm::map_to_vector(tensors, std::mem_fn(&Tensor::getValue));
}

Tensor insert(Emitter &b, const Tensor &x, ArrayRef<Dim> position,
              Scalar value) {
  b.require(std::ssize(position) == x.getRank(),
            "expected rank {0}, but got rank {1}", position.size(),
            x.getRank());
  Value element = b.materialize(value, x.getElementType());
  SmallVector<Value> indices;
  for (const Dim &index : position)
    indices.push_back(b.materialize(index, b.getIndexType()));
  if (b.hasFailed())
    return b.placeholder();
  if (!isKnown(x) || !isStatic(position))
    return Tensor(b,
                  tensor::InsertOp::create(b, element, x.getValue(), indices),
                  x.getElementType(), x.getShape());

  Scalars elements;
  forEachPosition(x.getShape(), [&](ArrayRef<Dim> other) {
    elements.push_back(isSameShape(other, position) ? value
                                                    : extract(b, x, other));
  });
  return fromElements(b, x.getShape(), x.getElementType(), elements);
}

/// Emits the loops for the dimensions of `shape` that `position` lacks.
static Tensors emitLoops(Emitter &b, ArrayRef<Dim> shape, Shape position,
                         ArrayRef<Tensor> state, Step step) {
  while (position.size() < shape.size() && shape[position.size()].is(1))
    position.push_back(0);
  if (position.size() == shape.size())
    return step(position, state);

  auto wrap = [&](ValueRange values) {
    Tensors tensors;
    for (auto [value, x] : llvm::zip_equal(values, state))
      tensors.emplace_back(b, value, x.getElementType(), x.getShape());
    return tensors;
  };
  Type index = b.getIndexType();
  Value zero = b.materialize(0, index), one = b.materialize(1, index);
  Value extent = b.materialize(shape[position.size()], index);
  auto loop = scf::ForOp::create(b, zero, extent, one, getValues(state));
  OpBuilder::InsertionGuard guard(b);
  b.setInsertionPointToStart(loop.getBody());
  position.emplace_back(b, loop.getInductionVar(), index);
  Tensors next =
      emitLoops(b, shape, position, wrap(loop.getRegionIterArgs()), step);
  if (!b.hasFailed())
    scf::YieldOp::create(b, getValues(next));
  return wrap(loop.getResults());
}

Tensors iterate(Emitter &b, ArrayRef<Dim> shape, ArrayRef<Tensor> initial,
                ArrayRef<Tensor> captures, Step step) {
  tensorType(b, shape, b.getI1Type());
  Tensors state(initial);
  if (!b.hasFailed() && !product(shape).is(0)) {
    if (isStatic(shape) && (product(shape) <= maxFoldedElements).is(true) &&
        llvm::all_of(initial, isKnown) && llvm::all_of(captures, isKnown))
      forEachPosition(shape, [&](ArrayRef<Dim> position) {
        if (!b.hasFailed())
          state = step(position, state);
      });
    else
      state = emitLoops(b, shape, {}, state, step);
  }
  return b.hasFailed() ? Tensors(initial.size(), b.placeholder()) : state;
}

Tensor updateSlice(Emitter &b, const Tensor &x, const Tensor &part,
                   ArrayRef<Span> spans) {
  b.require(part.getElementType() == x.getElementType(),
            "expected {0}, but got {1}", x.getElementType(),
            part.getElementType());
  b.require(std::ssize(spans) == x.getRank(),
            "expected rank {0}, but got rank {1}", spans.size(), x.getRank());
  Shape offsets, sizes, strides;
  bool isPlain = !isKnown(x) || !isKnown(part);
  for (auto [span, room] : llvm::zip(spans, x.getShape())) {
    offsets.push_back(span.offset);
    sizes.push_back(span.size);
    strides.push_back(span.size.is(1) ? 1 : span.stride);
    isPlain &= (strides.back() > 0).is(true) && !(span.offset >= room).is(true);
  }
  Tensor source = requireShape(b, part, sizes);
  if (b.hasFailed())
    return b.placeholder();
  if (product(sizes).is(0))
    return x;
  if (isPlain) {
    Value result = tensor::InsertSliceOp::create(
        b, source.getValue(), x.getValue(), b.mixed(offsets), b.mixed(sizes),
        b.mixed(strides));
    return Tensor(b, result, x.getElementType(), x.getShape());
  }
  auto step = [&](ArrayRef<Dim> position, ArrayRef<Tensor> state) -> Tensors {
    Shape target;
    for (auto [index, offset, stride] : llvm::zip(position, offsets, strides))
      target.push_back(offset + index * stride);
    return {insert(b, state[0], target, extract(b, source, position))};
  };
  return iterate(b, sizes, x, source, step).front();
}

} // namespace mlird::lowering
