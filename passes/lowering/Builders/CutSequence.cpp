//===- CutSequence.cpp - The parts of one tensor, as a sequence -----------===//

#include "passes/lowering/Builders/CutSequence.h"

#include "passes/lowering/Builders/LoopNest.h"
#include "passes/lowering/Builders/PackedSequence.h"
#include "passes/lowering/Builders/Split.h"
#include "passes/lowering/Builders/Updates.h"
#include "passes/lowering/Core/Checks.h"
#include "passes/lowering/Core/ScalarFunctions.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"

using namespace mlir;

namespace mlird::lowering {

/// Up to this many parts of different sizes are sliced out at once, which keeps
/// each one's size in sight.
static constexpr int64_t maxListedParts = 256;

Tensor CutSequence::close(Emitter &b, const Tensor &x, int64_t axis, Cuts cuts,
                          const Tensor &places) {
  axis = normalizeAxis(b, axis, x.getRank());
  return Bundle{
      Bundle::Kind::Cut, {x, places}, {axis, static_cast<int64_t>(cuts)}}
      .close(b);
}

CutSequence::CutSequence(Emitter &b, const Bundle &bundle)
    : b(b), whole(bundle.parts[0]), places(bundle.parts[1]),
      axis(bundle.numbers[0]), cuts(static_cast<Cuts>(bundle.numbers[1])) {}

Tensor CutSequence::unstack(Emitter &b, const Tensor &x, int64_t axis) {
  return close(b, x, axis, Cuts::Unstacked, wrapDim(b, 1));
}

Tensor CutSequence::cutEvery(Emitter &b, const Tensor &x, int64_t axis,
                             Dim size) {
  requireShowing(b, size > 0, "cannot split into parts of size {0}", {size});
  size = max(size, 1);
  bool isEqual = size.is(1) || (x.dim(axis) % size).is(0);
  return close(b, x, axis, isEqual ? Cuts::Equal : Cuts::EqualButLast,
               wrapDim(b, size));
}

/// The one number in `sizes`, also if their count is dynamic.
static std::optional<int64_t> getCommonSize(Emitter &b, const Tensor &sizes) {
  if (auto op = sizes.getValue().getDefiningOp<linalg::FillOp>())
    return Scalar(b, op.value(), sizes.getElementType()).getConstant();
  std::optional<Scalar> size = getUniformValue(b, sizes);
  return size ? size->getConstant() : std::nullopt;
}

Tensor CutSequence::cutInto(Emitter &b, const Tensor &x, int64_t axis,
                            const Tensor &sizes) {
  Dim total = x.dim(axis);
  if (!b.require(sizes.getRank() == 1 && isInteger(sizes.getElementType()),
                 "the sizes of the parts must be a vector of integers"))
    return b.placeholder();
  Dim count = sizes.dim(0);
  auto requireCover = [&](Scalar holds) {
    requireShowing(b, holds, "the sizes do not split axis {0} of the shape {1}",
                   {axis, x.getShape()});
  };
  if (int64_t size = getCommonSize(b, sizes).value_or(0); size > 0) {
    requireCover((total % size == 0) & (total / size == count));
    return close(b, x, axis, Cuts::Equal, wrapDim(b, size));
  }
  if ((count <= maxListedParts).is(true))
    return Bundle{Bundle::Kind::Listed, split(b, x, axis, toDims(b, sizes))}
        .close(b);

  Type index = b.getIndexType(), i64 = b.getI64Type();
  auto addPart = [&](ArrayRef<Dim> at, ArrayRef<Tensor> state) -> Tensors {
    Dim start = convert(b, extract(b, state[0], at), index);
    Dim size = convert(b, extract(b, sizes, at), index);
    requireCover((size >= 0) & (size <= total - start));
    return {insert(b, state[0], at[0] + 1, convert(b, start + size, i64))};
  };
  Tensor zeros = fill(b, count + 1, b.scalar(0, i64));
  Tensor starts = iterate(b, count, zeros, sizes, addPart).front();
  requireCover(convert(b, extract(b, starts, count), index) == total);
  return close(b, x, axis, Cuts::Uneven, starts);
}

Dim CutSequence::getLength() const {
  if (cuts == Cuts::Uneven)
    return places.dim(0) - 1;
  Dim total = whole.dim(axis), size = unwrapDim(b, places);
  if (cuts == Cuts::EqualButLast)
    return total / size + select(total % size == 0, 0, 1);
  return total / size;
}

RankedTensorType CutSequence::getItemType() const {
  RankedTensorType type = lowering::getItemType(whole);
  SmallVector<int64_t> sizes(type.getShape());
  std::optional<int64_t> size;
  if (cuts == Cuts::Equal)
    size = unwrapDim(b, places).getConstant();
  sizes[axis] = size.value_or(ShapedType::kDynamic);
  if (cuts == Cuts::Unstacked)
    sizes.erase(sizes.begin() + axis);
  return type.clone(sizes);
}

Tensor CutSequence::get(Dim index) const {
  if (cuts == Cuts::Unstacked)
    return selectAlongAxis(b, whole, axis, index);
  if (cuts == Cuts::Uneven) {
    Dim start = convert(b, extract(b, places, index), b.getIndexType());
    Dim end = convert(b, extract(b, places, index + 1), b.getIndexType());
    return sliceAxis(b, whole, axis, start, end - start);
  }
  Dim size = unwrapDim(b, places), start = index * size;
  if (cuts == Cuts::EqualButLast)
    size = min(size, whole.dim(axis) - start);
  return sliceAxis(b, whole, axis, start, size);
}

} // namespace mlird::lowering
