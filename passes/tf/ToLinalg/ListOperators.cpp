//===- ListOperators.cpp - TensorList ops ---------------------------------===//

#include "passes/lowering/Builders/Indexing.h"
#include "passes/lowering/Builders/LoopNest.h"
#include "passes/lowering/Builders/Reduction.h"
#include "passes/lowering/Builders/Shapes.h"
#include "passes/lowering/Builders/Stacks.h"
#include "passes/lowering/Core/ScalarFunctions.h"
#include "passes/tf/IR/Ops.h"
#include "passes/tf/IR/Types.h"
#include "passes/tf/ToLinalg/Attributes.h"
#include "passes/tf/ToLinalg/Lists.h"
#include "passes/tf/ToLinalg/Operators.h"

#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace mlird::lowering;

namespace mlird::tf {

using Hint = List::Hint;

/// An `element_shape` input is the scalar -1 for an unknown rank.
static Hint getHint(Emitter &b, const Tensor &input) {
  if (input.getRank() == 0 || !input.getStaticCount())
    return std::nullopt;
  return toDims(b, input);
}

/// The type of the numbers in a new list. Null if the op does not say.
static Type findElementType(Node &node) {
  Type element;
  if (auto given = node.getOptional<TypeAttr>("element_dtype")) {
    element = given.getValue();
  } else if (!node.getResultTypes().empty()) {
    auto variant =
        dyn_cast<VariantType>(getElementTypeOrSelf(node.getResultTypes()[0]));
    if (variant && variant.getSubtypes().size() == 1)
      element = variant.getSubtypes().front().getElementType();
  }
  return element && isStorable(element) ? normalizeType(element) : Type();
}

/// If the shape of the items is known, they need no flags to say which are set.
static List makeList(Emitter &b, Node &node, Dim length, const Hint &hint) {
  List list(b, length, hint);
  Type element = findElementType(node);
  auto isKnown = [](const Dim &size) { return (size >= 0).is(true); };
  if (element && hint && llvm::all_of(*hint, isKnown)) {
    Shape shape = {length};
    shape.append(*hint);
    list.setColumn(element, Column(b, fill(b, shape, b.scalar(0, element))));
  }
  return list;
}

static Tensors lowerReserve(Emitter &b, Node &node) {
  Hint hint = getHint(b, node.input(0));
  return {makeList(b, node, getDimInput(b, node, 1), hint).close()};
}

/// The bound on the length is not enforced.
static Tensors lowerEmpty(Emitter &b, Node &node) {
  node.input(1);
  return {makeList(b, node, 0, getHint(b, node.input(0))).close()};
}

static Tensor getRows(Emitter &b, Node &node, unsigned index) {
  Tensor x = node.input(index);
  b.require(!isBundle(x), "a tensor of several variants is not supported");
  b.require(x.getRank() > 0, "a list cannot be made from a scalar");
  return x;
}

static Tensors lowerFromTensor(Emitter &b, Node &node) {
  Tensor x = getRows(b, node, 0);
  List list(b, x.dim(0), getHint(b, node.input(1)));
  list.setColumn(x.getElementType(), Column(b, x));
  return {list.close()};
}

static Tensors lowerSplit(Emitter &b, Node &node) {
  Tensor x = getRows(b, node, 0), lengths = node.input(2);
  List list(b, lengths.dim(0), getHint(b, node.input(1)));
  list.setColumn(x.getElementType(), Column::split(b, x, lengths));
  return {list.close()};
}

//===----------------------------------------------------------------------===//
// Reading
//===----------------------------------------------------------------------===//

/// The column that result `index` comes from, which has `extraRank` dimensions
/// more than an item.
static Column getColumn(Emitter &b, Node &node, const List &list,
                        const Hint &hint, unsigned index, int64_t extraRank) {
  std::optional<int64_t> rank;
  if (hint)
    rank = hint->size();
  else if (RankedTensorType type = node.getDeclaredType(index))
    rank = std::max<int64_t>(type.getRank() - extraRank, 0);
  return list.getColumn(getResultElementType(b, node, index), rank);
}

static Tensor stackItems(Emitter &b, Node &node, const Tensor &shape) {
  List list(b, node.input(0));
  Hint hint = getHint(b, shape);
  Column column = getColumn(b, node, list, hint, 0, 1);
  return column.stack(list.getHint(column.getRank(), hint));
}

static Tensors lowerStack(Emitter &b, Node &node) {
  Tensor items = stackItems(b, node, node.input(1));
  int64_t length = node.getInt("num_elements", -1);
  if (length < 0 || b.hasFailed())
    return {items};
  Shape shape = items.getShape();
  shape[0] = length;
  return {requireShape(b, items, shape)};
}

static Tensors lowerGather(Emitter &b, Node &node) {
  Tensor items = stackItems(b, node, node.input(2)), indices = node.input(1);
  indices = reshape(b, indices, product(indices.getShape()));
  return {
      gather(b, items, Selection::slices(b, items, indices, 0), Bounds::Check)};
}

static Tensors concatenateItems(Emitter &b, Node &node, const Hint &hint,
                                const Tensor &lengths) {
  List list(b, node.input(0));
  Column column = getColumn(b, node, list, hint, 0, 0);
  return column.concatenate(list.getHint(column.getRank(), hint), lengths);
}

static Tensors lowerConcat(Emitter &b, Node &node) {
  Hint hint;
  if (auto shape = node.getOptional<ShapeAttr>("element_shape");
      shape && shape.getRanked()) {
    hint.emplace();
    for (int64_t size : shape.getExtents())
      hint->push_back(std::max<int64_t>(size, -1));
  }
  return concatenateItems(b, node, hint,
                          fill(b, Dim(0), b.scalar(0, b.getI64Type())));
}

static Tensors lowerConcatV2(Emitter &b, Node &node) {
  return concatenateItems(b, node, getHint(b, node.input(1)), node.input(2));
}

/// The item at `position`, as result `index`.
static Tensor getItem(Emitter &b, Node &node, const List &list, Dim position,
                      const Tensor &shape, unsigned index) {
  ArrayRef<Type> types = node.getResultTypes();
  if (!b.require(index < types.size(), "result {0} is missing", index))
    return b.placeholder();
  if (isVariant(types[index]))
    return list.getVariant(position);
  Hint hint = getHint(b, shape);
  Column column = getColumn(b, node, list, hint, index, 0);
  return column.get(position, list.getHint(column.getRank(), hint));
}

static Tensors lowerGetItem(Emitter &b, Node &node) {
  List list(b, node.input(0));
  Dim index = getDimInput(b, node, 1);
  requireItem(b, index, list.getLength());
  Tensor item = getItem(b, node, list, index, node.input(2), 0);
  auto writes = [](Operation *op) {
    return isNamed(op, "tf.TensorListSetItem");
  };
  if (b.hasFailed() || isRecord(item) ||
      llvm::none_of(node.getOp()->getOperand(0).getUsers(), writes))
    return {item};
  // While a slice of the list is in use, a write would copy the whole list.
  return {generate(b, item.getShape(), item,
                   [&](ArrayRef<Dim> at) { return extract(b, item, at); })};
}

static Tensors lowerPopBack(Emitter &b, Node &node) {
  List list(b, node.input(0)), rest = list;
  rest.dropLast();
  return {rest.close(),
          getItem(b, node, list, rest.getLength(), node.input(1), 1)};
}

static Tensors lowerLength(Emitter &b, Node &node) {
  Dim length = List(b, node.input(0)).getLength();
  return {fill(b, {}, convert(b, length, b.getI32Type()))};
}

static Tensors lowerElementShape(Emitter &b, Node &node) {
  Type type = getResultElementType(b, node);
  if (Hint shape = List(b, node.input(0)).getItemShape())
    return {fromDims(b, *shape, type)};
  return {fill(b, {}, b.scalar(-1, type))};
}

//===----------------------------------------------------------------------===//
// Writing
//===----------------------------------------------------------------------===//

static Tensors lowerSetItem(Emitter &b, Node &node) {
  List list(b, node.input(0));
  Dim index = getDimInput(b, node, 1);
  if (node.getBool("resize_if_index_out_of_bounds", false))
    list.resize(max(list.getLength(), index + 1));
  requireItem(b, index, list.getLength());
  list.put(index, node.input(2));
  return {list.close()};
}

static Tensors lowerPushBack(Emitter &b, Node &node) {
  List list(b, node.input(0));
  list.append(node.input(1));
  return {list.close()};
}

static Tensors lowerResize(Emitter &b, Node &node) {
  List list(b, node.input(0));
  list.resize(getDimInput(b, node, 1));
  return {list.close()};
}

/// Puts each of `rows` at its index, which is below `limit`. The list grows to
/// hold them.
static Tensors scatterRows(Emitter &b, List list, const Tensor &rows,
                           Tensor indices, Dim limit) {
  indices = requireShape(b, indices, rows.dim(0));
  requireInRange(b, indices, 0, limit);
  Tensor last = reduce(b, Reduction::Max, indices,
                       Axes::of(b, 1, Dim(0), /*keepDims=*/false));
  list.resize(max(list.getLength(),
                  convert(b, toScalar(b, last), b.getIndexType()) + 1));
  if (b.hasFailed())
    return {};
  Column column = list.getColumn(rows.getElementType(), rows.getRank() - 1);
  column.scatter(indices, rows);
  list.setColumn(rows.getElementType(), column);
  return {list.close()};
}

/// The second version is told the length, or -1.
static Tensors lowerScatter(Emitter &b, Node &node) {
  Dim length = node.has(3) ? getDimInput(b, node, 3) : -1;
  b.require(length >= -1, "a list cannot have a negative length");
  List list(b, max(length, 0), getHint(b, node.input(2)));
  return scatterRows(b, list, getRows(b, node, 0), node.input(1),
                     select(length < 0, INT32_MAX, length));
}

static Tensors lowerScatterInto(Emitter &b, Node &node) {
  List list(b, node.input(0));
  return scatterRows(b, list, getRows(b, node, 1), node.input(2), INT32_MAX);
}

void addListOperators(FrontEnd &frontEnd) {
  frontEnd.addOperators({
      {"tf.EmptyTensorList", lowerEmpty},
      {"tf.TensorListConcat", lowerConcat},
      {"tf.TensorListConcatV2", lowerConcatV2},
      {"tf.TensorListElementShape", lowerElementShape},
      {"tf.TensorListFromTensor", lowerFromTensor},
      {"tf.TensorListGather", lowerGather},
      {"tf.TensorListGetItem", lowerGetItem},
      {"tf.TensorListLength", lowerLength},
      {"tf.TensorListPopBack", lowerPopBack},
      {"tf.TensorListPushBack", lowerPushBack},
      {"tf.TensorListReserve", lowerReserve},
      {"tf.TensorListResize", lowerResize},
      {"tf.TensorListScatter", lowerScatter},
      {"tf.TensorListScatterIntoExistingList", lowerScatterInto},
      {"tf.TensorListScatterV2", lowerScatter},
      {"tf.TensorListSetItem", lowerSetItem},
      {"tf.TensorListSplit", lowerSplit},
      {"tf.TensorListStack", lowerStack},
  });
}

} // namespace mlird::tf
