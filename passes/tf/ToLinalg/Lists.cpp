//===- Lists.cpp - Tensor lists as tensors --------------------------------===//

#include "passes/tf/ToLinalg/Lists.h"

#include "passes/lowering/Builders/ControlFlow.h"
#include "passes/lowering/Builders/Elementwise.h"
#include "passes/lowering/Builders/LoopNest.h"
#include "passes/lowering/Builders/Shapes.h"
#include "passes/lowering/Builders/Stacks.h"
#include "passes/lowering/Core/Checks.h"
#include "passes/tf/IR/Types.h"

#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace mlird::lowering;

namespace mlird::tf {

/// The dimensions before an item's own.
static constexpr int64_t headerRank = 2;

bool isList(Type type) { return isa<VariantType>(getElementTypeOrSelf(type)); }

bool isList(TypeRange types) {
  return llvm::any_of(types, [](Type type) { return isList(type); });
}

static bool isRanked(const Tensor &list) {
  return list.getRank() >= headerRank;
}

static Scalar isBlank(const Tensor &list) {
  return isRanked(list) ? list.dim(0) == 0 : true;
}

Dim getLength(const Tensor &list) { return list.dim(isRanked(list) ? 1 : 0); }

Tensor makeList(Emitter &b, Dim length, std::optional<Shape> itemShape,
                Type elementType) {
  requireShowing(b, length >= 0,
                 "a list cannot have a negative length (got {0})", {length});
  Shape shape = {length};
  if (itemShape) {
    Scalar isComplete = true;
    for (const Dim &size : *itemShape) {
      isComplete = isComplete & (size >= 0);
      shape.push_back(select(size >= 0, size, 0));
    }
    shape.insert(shape.begin(), select(isComplete, 1, 0));
  }
  return fill(b, shape, b.scalar(0, elementType));
}

std::optional<Shape> getItemShape(const Tensor &list) {
  if (!isRanked(list))
    return std::nullopt;
  Shape shape(llvm::drop_begin(list.getShape(), headerRank));
  for (Dim &size : shape)
    size = select(isBlank(list) & (size == 0), -1, size);
  return shape;
}

Tensor stackItems(Emitter &b, const Tensor &list, ArrayRef<Dim> itemShape) {
  Shape shape = {1, getLength(list)};
  shape.append(itemShape.begin(), itemShape.end());
  Scalar takesShape = isBlank(list) | (getLength(list) == 0);
  return squeeze(b, settleStack(b, list, takesShape, shape, Unset::Zero),
                 Dim(0));
}

Tensor fromItems(Emitter &b, const Tensor &items) {
  b.require(items.getRank() > 0, "a list cannot be made from a scalar");
  return unsqueeze(b, items, Dim(0));
}

static Tensor addTwoLists(Emitter &b, const Tensor &x, const Tensor &y) {
  requireShowing(b, getLength(x) == getLength(y),
                 "the lists differ in length (got {0} and {1})",
                 {getLength(x), getLength(y)});
  if (isBlank(x).is(true) || isBlank(y).is(true))
    return isBlank(x).is(true) ? y : x;
  Tensors sum = branch(
      b, isBlank(x), [&]() -> Tensors { return {y}; },
      [&]() -> Tensors {
        Tensor left = squeeze(b, x, Dim(0));
        ArrayRef<Dim> itemShape = ArrayRef(x.getShape()).drop_front(headerRank);
        Tensor right =
            assumeShape(b, stackItems(b, y, itemShape), left.getShape());
        return {
            fromItems(b, elementwise(b, {left, right}, [](ArrayRef<Scalar> e) {
                        return e[0] + e[1];
                      }))};
      });
  return b.hasFailed() ? b.placeholder() : sum.front();
}

Tensor addLists(Emitter &b, ArrayRef<Tensor> lists) {
  Tensor sum = lists.front();
  for (const Tensor &list : lists.drop_front())
    sum = addTwoLists(b, sum, list);
  return sum;
}

void adoptListRanks(Emitter &b, Tensors &values, TypeRange declared,
                    function_ref<SmallVector<RankedTensorType>()> getOthers) {
  std::optional<SmallVector<RankedTensorType>> others;
  for (auto [index, type] : llvm::enumerate(declared)) {
    if (b.hasFailed() || !isList(type) || isRanked(values[index]))
      continue;
    if (!others)
      others = getOthers();
    if (b.hasFailed() || (*others)[index].getRank() < headerRank)
      continue;
    Shape shape = {0, getLength(values[index])};
    shape.resize((*others)[index].getRank(), 0);
    values[index] = uninitialized(b, shape, values[index].getElementType());
  }
}

} // namespace mlird::tf
