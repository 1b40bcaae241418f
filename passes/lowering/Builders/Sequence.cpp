//===- Sequence.cpp - Lists of tensors whose shapes may differ ------------===//

#include "passes/lowering/Builders/Sequence.h"

#include "passes/lowering/Builders/ControlFlow.h"
#include "passes/lowering/Builders/CutSequence.h"
#include "passes/lowering/Builders/Stacks.h"
#include "passes/lowering/Builders/Updates.h"
#include "passes/lowering/Core/Checks.h"

using namespace mlir;

namespace mlird::lowering {

using Kind = Bundle::Kind;

/// A cut tensor with more parts is not taken apart at compile time.
static constexpr int64_t maxUnrolledParts = 64;

bool isSequence(const Tensor &x) {
  return isBundle(x) && getBundleKind(x) != Kind::Optional;
}

static void requirePlain(Emitter &b, const Tensor &item) {
  b.require(!isBundle(item), "a sequence can hold only tensors");
}

Tensor Sequence::fromItems(Emitter &b, ArrayRef<Tensor> items) {
  for (const Tensor &item : items) {
    requirePlain(b, item);
    b.require(item.getElementType() == items.front().getElementType(),
              "a sequence cannot hold both {0} and {1}",
              items.front().getElementType(), item.getElementType());
  }
  return Bundle{Kind::Listed, Tensors(items)}.close(b);
}

Sequence::Sequence(Emitter &b, const Tensor &handle) : b(b) {
  if (!b.require(isSequence(handle), "expected a sequence, but got {0}",
                 isBundle(handle) ? "an optional" : "a tensor"))
    return;
  bundle = Bundle::open(b, handle);
  if (bundle.kind == Kind::Listed)
    length = bundle.parts.size();
  else if (bundle.kind == Kind::Cut)
    length = CutSequence(b, bundle).getLength();
  else
    length = PackedSequence(b, bundle).getLength();
}

std::optional<Tensors> Sequence::getItems() const {
  if (bundle.kind == Kind::Listed)
    return bundle.parts;
  std::optional<int64_t> count = length.getConstant();
  if (bundle.kind == Kind::Packed || !count || *count > maxUnrolledParts)
    return std::nullopt;
  Tensors items;
  for (int64_t index : llvm::seq(*count))
    items.push_back(getUnchecked(index));
  return items;
}

SmallVector<RankedTensorType> Sequence::getItemTypes() const {
  if (std::optional<Tensors> items = getItems())
    return llvm::map_to_vector(*items, getItemType);
  return {getCommonType()};
}

/// Null if nothing is listed.
RankedTensorType Sequence::getCommonType() const {
  if (bundle.kind == Kind::Cut)
    return CutSequence(b, bundle).getItemType();
  if (bundle.kind == Kind::Packed)
    return PackedSequence(b, bundle).getItemType();
  RankedTensorType type;
  for (const Tensor &item : bundle.parts)
    type = type ? joinItemTypes(b, type, getItemType(item)) : getItemType(item);
  return type;
}

PackedSequence Sequence::pack(RankedTensorType itemType) const {
  if (bundle.kind == Kind::Packed)
    return {b, itemType, bundle.parts};
  if (bundle.kind == Kind::Listed) {
    Dim elements = 0;
    for (const Tensor &item : bundle.parts)
      elements = elements + product(item.getShape());
    PackedSequence packed(b, itemType, length, elements);
    for (const Tensor &item : bundle.parts)
      packed.appendInPlace(item);
    return packed;
  }
  CutSequence cut(b, bundle);
  auto append = [&](ArrayRef<Dim> at, ArrayRef<Tensor> parts) {
    PackedSequence packed(b, itemType, parts);
    packed.appendInPlace(cut.get(at[0]));
    return packed.getParts();
  };
  PackedSequence empty(b, itemType, length, cut.countElements());
  return {b, itemType,
          iterate(b, length, empty.getParts(), bundle.parts, append)};
}

Tensor Sequence::getUnchecked(Dim index) const {
  if (bundle.kind == Kind::Cut)
    return CutSequence(b, bundle).get(index);
  if (bundle.kind == Kind::Packed)
    return PackedSequence(b, bundle).view(index);
  if (std::optional<int64_t> known = index.getConstant())
    return bundle.parts[*known];
  if (!b.require(static_cast<bool>(getCommonType()), "the sequence is empty"))
    return b.placeholder();
  Tensors chosen = chooseArm(b, index, bundle.parts.size(), [&](size_t arm) {
    return Tensors{bundle.parts[arm]};
  });
  return b.hasFailed() ? b.placeholder() : chosen.front();
}

Tensor Sequence::get(Dim index) const {
  if (!requireItem(b, index, length))
    return b.placeholder();
  return bundle.kind == Kind::Packed ? PackedSequence(b, bundle).copy(index)
                                     : getUnchecked(index);
}

Tensor Sequence::insert(Dim index, const Tensor &item) const {
  requirePlain(b, item);
  if (!requireShowing(b, (index >= 0) & (index <= length),
                      "cannot insert at index {0} of a list of {1} items",
                      {index, length}))
    return b.placeholder();
  if (length.is(0))
    return fromItems(b, item);
  std::optional<int64_t> known = index.getConstant();
  if (std::optional<Tensors> items = known ? getItems() : std::nullopt) {
    items->insert(items->begin() + *known, item);
    return fromItems(b, *items);
  }
  PackedSequence packed = pack(getCommonType());
  packed.insert(index.isSameAs(length) ? packed.getLength() : index, item);
  return packed.close();
}

Tensor Sequence::erase(Dim index) const {
  requireItem(b, index, length);
  if (!b.require(!length.is(0), "the sequence is empty"))
    return b.placeholder();
  std::optional<int64_t> known = index.getConstant();
  if (std::optional<Tensors> items = known ? getItems() : std::nullopt) {
    items->erase(items->begin() + *known);
    return fromItems(b, *items);
  }
  PackedSequence packed = pack(getCommonType());
  packed.erase(index);
  return packed.close();
}

Tensor Sequence::join(int64_t axis, bool isNewAxis) const {
  if (!b.require(length > 0, "the sequence is empty"))
    return b.placeholder();
  std::optional<Tensors> items = getItems();
  if (!items)
    return joinInLoop(axis, isNewAxis);
  if (isNewAxis)
    for (Tensor &item : *items)
      item = unsqueeze(b, item, Dim(axis));
  return concatenate(b, *items, axis);
}

Tensor Sequence::joinInLoop(int64_t axis, bool isNewAxis) const {
  RankedTensorType type = getCommonType();
  axis = normalizeAxis(b, axis, type.getRank() + isNewAxis);
  auto getPart = [&](Dim index) {
    Tensor item = getUnchecked(index);
    return isNewAxis ? unsqueeze(b, item, Dim(axis)) : item;
  };
  Shape shape = getPart(0).getShape();
  if (b.hasFailed())
    return b.placeholder();
  auto getCheckedPart = [&](Dim index) {
    Tensor part = getPart(index);
    Shape expected = shape;
    expected[axis] = part.dim(axis);
    return requireShape(b, part, expected);
  };

  // Parts that are checked first have sizes whose sum does not overflow.
  auto measure = [&](ArrayRef<Dim> at, ArrayRef<Tensor> sum) -> Tensors {
    return {wrapDim(b, unwrapDim(b, sum[0]) + getCheckedPart(at[0]).dim(axis))};
  };
  Shape whole = shape;
  whole[axis] = isNewAxis || !type.isDynamicDim(axis)
                    ? length * shape[axis]
                    : unwrapDim(b, iterate(b, length, wrapDim(b, 0),
                                           bundle.parts, measure)[0]);

  auto copy = [&](ArrayRef<Dim> at, ArrayRef<Tensor> state) -> Tensors {
    Tensor part = getCheckedPart(at[0]);
    Shape offsets(shape.size(), 0);
    offsets[axis] = unwrapDim(b, state[1]);
    return {insertSlice(b, state[0], part, offsets),
            wrapDim(b, offsets[axis] + part.dim(axis))};
  };
  Tensor empty = uninitialized(b, whole, type.getElementType());
  return iterate(b, length, {empty, wrapDim(b, 0)}, bundle.parts, copy).front();
}

} // namespace mlird::lowering
