//===- PackedSequence.cpp - A sequence in two buffers ---------------------===//

#include "passes/lowering/Builders/PackedSequence.h"

#include "passes/lowering/Builders/LoopNest.h"
#include "passes/lowering/Builders/Split.h"
#include "passes/lowering/Builders/Stacks.h"
#include "passes/lowering/Builders/Updates.h"
#include "passes/lowering/Core/ScalarFunctions.h"

using namespace mlir;

namespace mlird::lowering {

RankedTensorType getItemType(const Tensor &x) {
  auto sizes = llvm::map_to_vector(x.getShape(), [](const Dim &size) {
    return size.getConstant().value_or(ShapedType::kDynamic);
  });
  return RankedTensorType::get(sizes, x.getElementType());
}

RankedTensorType joinItemTypes(Emitter &b, RankedTensorType x,
                               RankedTensorType y) {
  b.require(x.getElementType() == y.getElementType(),
            "a sequence cannot hold both {0} and {1}", x.getElementType(),
            y.getElementType());
  if (!b.require(x.getRank() == y.getRank(),
                 "a sequence holds items of the ranks {0} and {1}, so its "
                 "length and positions must be known at compile time",
                 x.getRank(), y.getRank()))
    return x;
  SmallVector<int64_t> sizes(x.getShape());
  for (auto [size, other] : llvm::zip_equal(sizes, y.getShape()))
    if (size != other)
      size = ShapedType::kDynamic;
  return x.clone(sizes);
}

PackedSequence::PackedSequence(Emitter &b, RankedTensorType itemType, Dim count,
                               Dim elements)
    : b(b), itemType(itemType),
      data(uninitialized(b, elements, itemType.getElementType())),
      table(uninitialized(b, {count, 1 + itemType.getRank()}, b.getI64Type())) {
}

PackedSequence::PackedSequence(Emitter &b, RankedTensorType itemType,
                               ArrayRef<Tensor> parts)
    : b(b), itemType(itemType), data(parts[0]), table(parts[1]),
      length(unwrapDim(b, parts[2])), used(unwrapDim(b, parts[3])) {}

PackedSequence::PackedSequence(Emitter &b, const Bundle &bundle)
    : PackedSequence(b,
                     RankedTensorType::get(bundle.numbers,
                                           bundle.parts[0].getElementType()),
                     bundle.parts) {}

Tensors PackedSequence::getParts() const {
  return {data, table, wrapDim(b, length), wrapDim(b, used)};
}

Tensor PackedSequence::close() const {
  return Bundle{Bundle::Kind::Packed, getParts(),
                llvm::to_vector(itemType.getShape())}
      .close(b);
}

Dim PackedSequence::readTable(Dim index, int64_t column) const {
  return convert(b, extract(b, table, {index, column}), b.getIndexType());
}

Shape PackedSequence::getShape(Dim index) const {
  Shape shape;
  for (int64_t size : itemType.getShape())
    shape.push_back(ShapedType::isStatic(size)
                        ? Dim(size)
                        : readTable(index, 1 + std::ssize(shape)));
  return shape;
}

Tensor PackedSequence::view(Dim index) const {
  Shape shape = getShape(index);
  return reshape(b, sliceAxis(b, data, 0, readTable(index, 0), product(shape)),
                 shape);
}

/// Canonicalization would turn a plain copy back into the slice.
Tensor PackedSequence::copy(Dim index) const {
  Shape shape = getShape(index);
  Dim start = readTable(index, 0);
  Tensor flat = generate(b, product(shape), data, [&](ArrayRef<Dim> at) {
    return extract(b, data, start + at[0]);
  });
  return reshape(b, flat, shape);
}

void PackedSequence::write(Dim index, const Tensor &item) {
  Shape row = {used};
  row.append(item.getShape());
  for (auto [column, number] : llvm::enumerate(row))
    table = lowering::insert(b, table, {index, column},
                             convert(b, number, b.getI64Type()));
  Dim count = product(item.getShape());
  data = insertSlice(b, data, reshape(b, item, count), used);
  length = length + 1;
  used = used + count;
}

/// Moves `count` rows from `first` on by `step`, which is 1 or -1.
void PackedSequence::moveRows(Dim first, Dim count, int64_t step) {
  auto move = [&](ArrayRef<Dim> at, ArrayRef<Tensor> state) -> Tensors {
    Dim row = first + (step > 0 ? count - 1 - at[0] : at[0]);
    return {lowering::insert(b, state[0], {row + step, at[1]},
                             extract(b, state[0], {row, at[1]}))};
  };
  table = iterate(b, {count, table.dim(1)}, table, {}, move).front();
}

void PackedSequence::appendInPlace(const Tensor &item) { write(length, item); }

void PackedSequence::insert(Dim index, const Tensor &item) {
  itemType = joinItemTypes(b, itemType, lowering::getItemType(item));
  data = reserve(b, data, used + product(item.getShape()));
  table = reserve(b, table, length + 1);
  if (!index.isSameAs(length))
    moveRows(index, length - index, 1);
  write(index, item);
}

/// Only the elements that were inserted last give their room back.
void PackedSequence::erase(Dim index) {
  Dim start = readTable(index, 0);
  used = select(start + product(getShape(index)) == used, start, used);
  length = length - 1;
  moveRows(index + 1, length - index, -1);
}

} // namespace mlird::lowering
