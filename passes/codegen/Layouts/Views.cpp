//===- Views.cpp - Where the dimensions of each tensor are stored ---------===//

#include "passes/codegen/Layouts/Views.h"

#include "passes/codegen/Layouts/Tensors.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"

using namespace mlir;

namespace mlird::codegen::layouts {

void putLast(Order &order, ArrayRef<int64_t> last) {
  for (int64_t item : last) {
    llvm::erase(order, item);
    order.push_back(item);
  }
}

Order View::getOrder() const {
  Order order = dims;
  llvm::erase(order, unit);
  return order;
}

static View getOwnView(Value tensor) {
  View view{.stored = tensor};
  for (auto [dim, size] : llvm::enumerate(getShape(tensor)))
    view.dims.push_back(size == 1 ? View::unit : int64_t(dim));
  return view;
}

Order getWideDims(Value tensor) { return getOwnView(tensor).getOrder(); }

Order getKeptDims(const llvm::SmallBitVector &dropped) {
  Order kept;
  for (int64_t dim : llvm::seq<int64_t>(dropped.size()))
    if (!dropped[dim])
      kept.push_back(dim);
  return kept;
}

bool spansUnitDims(OffsetSizeAndStrideOpInterface slice, Value whole) {
  for (auto [size, taken] : llvm::zip(getShape(whole), slice.getStaticSizes()))
    if (size == 1 && taken != 1)
      return false;
  return true;
}

View Views::get(Value tensor) const {
  auto found = views.find(tensor);
  return found == views.end() ? getOwnView(tensor) : found->second;
}

View Views::getFor(Value tensor, Operation *user) const {
  View view = get(tensor);
  bool isStrided =
      !view.isInOrder() && view.getOrder().back() != getWideDims(tensor).back();
  if (isStrided && !view.isChosen && !isWeight(view.stored) &&
      tensor.getParentBlock() != user->getBlock())
    return getOwnView(tensor);
  return view;
}

bool Views::fits(Value tensor, const View &view) {
  for (auto [dim, size] : llvm::zip_equal(view.dims, getShape(view.stored)))
    if (size != (dim == View::unit ? 1 : getShape(tensor)[dim]))
      return false;
  Order dims = view.getOrder();
  llvm::sort(dims);
  return dims == getWideDims(tensor);
}

void Views::replace(Operation *op, ArrayRef<View> results) {
  for (auto [result, view] : llvm::zip_equal(op->getResults(), results))
    views[result] = view;
  originals.push_back({op, /*mayStay=*/false});
}

void Views::derive(Operation *op, const View &source, View view) {
  if (!fits(op->getResult(0), view))
    return;
  view.isChosen = source.isChosen;
  // A transpose that stays could not be fused through the reshapes around it.
  bool mayStay = source.isInOrder() &&
                 (!isa<linalg::LinalgOp>(op) || !has(op->getOperand(0)));
  views[op->getResult(0)] = std::move(view);
  originals.push_back({op, mayStay});
}

/// Joins each dimension of size 1 to a neighbor.
static SmallVector<ReassociationIndices> groupUnitDims(Value tensor) {
  SmallVector<ReassociationIndices> groups;
  int64_t next = 0;
  for (int64_t wide : getWideDims(tensor))
    groups.push_back(llvm::to_vector<2>(
        llvm::seq_inclusive(std::exchange(next, wide + 1), wide)));
  if (!groups.empty())
    llvm::append_range(groups.back(),
                       llvm::seq<int64_t>(next, getShape(tensor).size()));
  return groups;
}

static Value createTranspose(ImplicitLocOpBuilder &b, Value tensor,
                             const Order &order) {
  SmallVector<AffineExpr> position(getShape(tensor).size(),
                                   b.getAffineConstantExpr(0));
  for (auto [loop, dim] : llvm::enumerate(order))
    position[dim] = b.getAffineDimExpr(loop);
  Value empty = tensor::EmptyOp::create(b, getSizes(b, tensor, order),
                                        getElementTypeOrSelf(tensor));
  return linalg::GenericOp::create(
             b, empty.getType(), tensor, empty,
             ArrayRef{AffineMap::get(order.size(), 0, position, b.getContext()),
                      b.getMultiDimIdentityMap(order.size())},
             SmallVector<utils::IteratorType>(order.size(),
                                              utils::IteratorType::parallel),
             [](OpBuilder &body, Location loc, ValueRange elements) {
               linalg::YieldOp::create(body, loc, elements[0]);
             })
      .getResult(0);
}

/// A padded tensor is padded anew, so that only its source is transposed.
Value Views::transpose(ImplicitLocOpBuilder &b, Value tensor,
                       const Order &order) {
  if (Value known = transposes[tensor][order])
    return known;
  // There it comes before all users, and outside of their loops.
  OpBuilder::InsertionGuard guard(b);
  b.setInsertionPointAfterValue(tensor);
  auto pad = tensor.getDefiningOp<tensor::InsertSliceOp>();
  Value result;
  if (pad && isBlank(pad.getDest()) && hasPlainTensors(pad) &&
      spansUnitDims(pad, tensor) &&
      !get(pad.getSource()).stored.getDefiningOp<tensor::InsertSliceOp>())
    result = insertInto(b, pad, arrange(b, get(pad.getDest()), order), order);
  else
    result = createTranspose(b, tensor, order);
  return transposes[tensor][order] = result;
}

Value Views::arrange(ImplicitLocOpBuilder &b, const View &view,
                     const Order &order) {
  Order dims;
  for (int64_t dim : order)
    dims.push_back(llvm::find(view.dims, dim) - view.dims.begin());
  if (isBlank(view.stored))
    return createBlankLike(b, view.stored, getSizes(b, view.stored, dims));
  if (!llvm::is_sorted(dims))
    return transpose(b, view.stored, dims);
  if (dims.size() == view.dims.size())
    return view.stored;
  return tensor::CollapseShapeOp::create(b, view.stored,
                                         groupUnitDims(view.stored));
}

Value Views::insertInto(ImplicitLocOpBuilder &b, tensor::InsertSliceOp insert,
                        Value dest, const Order &order) {
  Order kept = getKeptDims(insert.getDroppedDims()), sourceOrder;
  for (int64_t dim : order)
    if (insert.getStaticSizes()[dim] != 1)
      sourceOrder.push_back(llvm::find(kept, dim) - kept.begin());
  auto pick = [&](ArrayRef<OpFoldResult> all) {
    return llvm::map_to_vector(order, [&](int64_t dim) { return all[dim]; });
  };
  return tensor::InsertSliceOp::create(
      b, arrange(b, get(insert.getSource()), sourceOrder), dest,
      pick(insert.getMixedOffsets()), pick(insert.getMixedSizes()),
      pick(insert.getMixedStrides()));
}

void Views::finish() {
  // Users come first, so only those that stay keep a tensor alive.
  for (auto [op, mayStay] : llvm::reverse(originals)) {
    if (mayStay && !op->use_empty())
      continue;
    ImplicitLocOpBuilder b(op->getLoc(), op);
    for (Value result : op->getResults()) {
      if (result.use_empty())
        continue;
      Value restored = arrange(b, get(result), getWideDims(result));
      if (restored.getType() != result.getType()) {
        SmallVector<OpFoldResult> sizes = getSizes(b, restored);
        for (auto [dim, size] : llvm::enumerate(getShape(result)))
          if (size == 1)
            sizes.insert(sizes.begin() + dim, b.getIndexAttr(1));
        restored = tensor::ExpandShapeOp::create(b, result.getType(), restored,
                                                 groupUnitDims(result), sizes);
      }
      result.replaceAllUsesWith(restored);
    }
    // A new value may get the same address.
    for (Value result : op->getResults()) {
      views.erase(result);
      transposes.erase(result);
    }
    op->erase();
  }
}

} // namespace mlird::codegen::layouts
