//===- ListOperators.cpp - TensorList ops ---------------------------------===//

#include "passes/lowering/Builders/LoopNest.h"
#include "passes/lowering/Builders/Shapes.h"
#include "passes/lowering/Builders/Split.h"
#include "passes/lowering/Builders/Stacks.h"
#include "passes/lowering/Core/ScalarFunctions.h"
#include "passes/tf/IR/Types.h"
#include "passes/tf/ToLinalg/Attributes.h"
#include "passes/tf/ToLinalg/Lists.h"
#include "passes/tf/ToLinalg/Operators.h"

#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace mlird::lowering;

namespace mlird::tf {

/// An `element_shape` input is the scalar -1 for an unknown rank.
static std::optional<Shape> getShapeHint(Emitter &b, const Tensor &input) {
  return input.getRank() == 0 ? std::optional<Shape>() : toDims(b, input);
}

static Tensor makeDeclaredList(Emitter &b, Node &node, Dim length) {
  TypeRange results = node.getOp()->getResultTypes();
  auto variant = results.empty()
                     ? VariantType()
                     : dyn_cast<VariantType>(getElementTypeOrSelf(results[0]));
  if (!variant || variant.getSubtypes().size() != 1)
    return b.fail("the result does not say what the list holds");
  Type element = variant.getSubtypes().front().getElementType();
  b.require(isStorable(element), "lists of {0} are not supported", element);
  return makeList(b, length, getShapeHint(b, node.input(0)), element);
}

/// The items of input 0, for an op whose input `hintIndex` says what it knows
/// of their shape.
static Tensor readItems(Emitter &b, Node &node, unsigned hintIndex) {
  Tensor list = node.input(0);
  std::optional<Shape> own = getItemShape(list);
  std::optional<Shape> hint = getShapeHint(b, node.input(hintIndex));
  if (!own && !hint)
    return b.fail("the list's items stay unranked");
  Shape shape = own ? *own : *hint;
  Scalar isComplete = true;
  for (auto [axis, size] : llvm::enumerate(shape)) {
    Dim hinted = hint && axis < hint->size() ? (*hint)[axis] : -1;
    size = (hinted >= 0).is(true) ? hinted : select(size >= 0, size, hinted);
    isComplete = isComplete & (size >= 0);
  }
  b.require(isComplete,
            "the list is read before the shape of its items is known");
  return stackItems(b, list, shape);
}

static Tensor setItem(Emitter &b, const Tensor &list, Dim index,
                      const Tensor &item, bool mayGrow) {
  Tensor items = stackItems(b, list, item.getShape());
  if (mayGrow)
    items = resizeStack(b, items, max(items.dim(0), index + 1), Unset::Zero);
  requireItem(b, index, items.dim(0));
  return fromItems(b, putItem(b, items, index, item));
}

static Tensors lowerReserve(Emitter &b, Node &node) {
  return {makeDeclaredList(b, node, getDimInput(b, node, 1))};
}

/// The bound on the length is not enforced.
static Tensors lowerEmpty(Emitter &b, Node &node) {
  node.input(1);
  return {makeDeclaredList(b, node, 0)};
}

static Tensors lowerFromTensor(Emitter &b, Node &node) {
  node.input(1);
  return {fromItems(b, node.input(0))};
}

static Tensors lowerStack(Emitter &b, Node &node) {
  Tensor items = readItems(b, node, 1);
  int64_t length = node.getInt("num_elements", -1);
  if (length < 0 || b.hasFailed())
    return {items};
  Shape shape = items.getShape();
  shape[0] = length;
  return {requireShape(b, items, shape)};
}

static Tensors lowerGetItem(Emitter &b, Node &node) {
  Tensor items = readItems(b, node, 2);
  Dim index = getDimInput(b, node, 1);
  requireItem(b, index, items.dim(0));
  return {selectAlongAxis(b, items, 0, index)};
}

static Tensors lowerSetItem(Emitter &b, Node &node) {
  return {setItem(b, node.input(0), getDimInput(b, node, 1), node.input(2),
                  node.getBool("resize_if_index_out_of_bounds", false))};
}

static Tensors lowerPushBack(Emitter &b, Node &node) {
  Tensor item = node.input(1);
  Tensor items = stackItems(b, node.input(0), item.getShape());
  return {fromItems(b, concatenate(b, {items, unsqueeze(b, item, Dim(0))}, 0))};
}

static Tensors lowerPopBack(Emitter &b, Node &node) {
  Tensor items = readItems(b, node, 1);
  Dim last = items.dim(0) - 1;
  b.require(last >= 0, "the list is empty");
  return {fromItems(b, sliceAxis(b, items, 0, 0, last)),
          selectAlongAxis(b, items, 0, last)};
}

static Tensors lowerLength(Emitter &b, Node &node) {
  return {fill(b, {}, convert(b, getLength(node.input(0)), b.getI32Type()))};
}

static Tensors lowerElementShape(Emitter &b, Node &node) {
  Type type = getResultElementType(b, node);
  if (std::optional<Shape> shape = getItemShape(node.input(0)))
    return {fromDims(b, *shape, type)};
  return {fill(b, {}, b.scalar(-1, type))};
}

void addListOperators(FrontEnd &frontEnd) {
  frontEnd.addOperators({
      {"tf.EmptyTensorList", lowerEmpty},
      {"tf.TensorListElementShape", lowerElementShape},
      {"tf.TensorListFromTensor", lowerFromTensor},
      {"tf.TensorListGetItem", lowerGetItem},
      {"tf.TensorListLength", lowerLength},
      {"tf.TensorListPopBack", lowerPopBack},
      {"tf.TensorListPushBack", lowerPushBack},
      {"tf.TensorListReserve", lowerReserve},
      {"tf.TensorListSetItem", lowerSetItem},
      {"tf.TensorListStack", lowerStack},
  });
}

} // namespace mlird::tf
