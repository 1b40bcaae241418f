//===- Stacks.cpp - Items of one shape, in one tensor ---------------------===//

#include "passes/lowering/Builders/Stacks.h"

#include "passes/lowering/Builders/ControlFlow.h"
#include "passes/lowering/Builders/LoopNest.h"
#include "passes/lowering/Builders/Shapes.h"
#include "passes/lowering/Builders/Split.h"
#include "passes/lowering/Core/Checks.h"

using namespace mlir;

namespace mlird::lowering {

static Tensor allocate(Emitter &b, ArrayRef<Dim> shape, Type type,
                       Unset unset) {
  return unset == Unset::Zero ? fill(b, shape, b.scalar(0, type))
                              : uninitialized(b, shape, type);
}

Shape getLeastShape(RankedTensorType type) {
  Shape shape;
  for (int64_t size : type.getShape())
    shape.push_back(ShapedType::isDynamic(size) ? 0 : size);
  return shape;
}

Tensor emptyStack(Emitter &b, RankedTensorType type, Dim count) {
  Shape shape = {count};
  shape.append(getLeastShape(type));
  return uninitialized(b, shape, type.getElementType());
}

Tensor settleStack(Emitter &b, const Tensor &stack, Scalar isBlank,
                   ArrayRef<Dim> shape, Unset unset) {
  if (isSameShape(stack.getShape(), shape))
    return stack;
  Tensors settled = branch(
      b, isBlank,
      [&]() -> Tensors {
        return {allocate(b, shape, stack.getElementType(), unset)};
      },
      [&]() -> Tensors { return {requireShape(b, stack, shape)}; });
  return b.hasFailed() ? b.placeholder() : settled.front();
}

Tensor resizeStack(Emitter &b, const Tensor &stack, Dim length, Unset unset) {
  if (b.hasFailed())
    return b.placeholder();
  Shape shape = stack.getShape();
  shape[0] = length;
  Tensors resized = branch(
      b, length == stack.dim(0),
      [&]() -> Tensors { return {assumeShape(b, stack, shape)}; },
      [&]() -> Tensors {
        Tensor fresh = allocate(b, shape, stack.getElementType(), unset);
        Tensor kept = sliceAxis(b, stack, 0, 0, min(length, stack.dim(0)));
        return {insertSlice(b, fresh, kept, Shape(shape.size(), 0))};
      });
  return b.hasFailed() ? b.placeholder() : resized.front();
}

Tensor reserve(Emitter &b, const Tensor &stack, Dim count) {
  Dim room = stack.dim(0);
  return resizeStack(b, stack,
                     select(count <= room, room, max(count, room * 2)),
                     Unset::Undefined);
}

bool requireItem(Emitter &b, Dim index, Dim length) {
  return requireShowing(b, (index >= 0) & (index < length),
                        "index {0} is outside the list of {1} items",
                        {index, length});
}

Tensor putItem(Emitter &b, const Tensor &stack, Dim index, const Tensor &item) {
  Shape offsets = {index};
  offsets.append(item.getRank(), 0);
  return insertSlice(b, stack, unsqueeze(b, item, Dim(0)), offsets);
}

} // namespace mlird::lowering
