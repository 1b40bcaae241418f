//===- TensorOps.cpp - Reshapes and slices of views -----------------------===//

#include "passes/codegen/Layouts/Rewrites.h"
#include "passes/codegen/Layouts/Tensors.h"

#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;

namespace mlird::codegen::layouts {

static ReassociationIndices keepWide(ReassociationIndices group, Value tensor) {
  llvm::erase_if(group,
                 [&](int64_t dim) { return getShape(tensor)[dim] == 1; });
  return group;
}

/// Splits each dimension where it is stored.
static void rewrite(Views &views, ImplicitLocOpBuilder &b,
                    tensor::ExpandShapeOp op) {
  View source = views.get(op.getSrc()), view{.stored = source.stored};
  SmallVector<ReassociationIndices> parts = op.getReassociationIndices(),
                                    groups;
  for (int64_t dim : source.dims) {
    int64_t first = std::ssize(view.dims);
    if (dim != View::unit)
      llvm::append_range(view.dims, keepWide(parts[dim], op));
    if (std::ssize(view.dims) == first)
      view.dims.push_back(View::unit);
    groups.push_back(
        llvm::to_vector<2>(llvm::seq<int64_t>(first, view.dims.size())));
  }
  if (view.dims.size() != source.dims.size()) {
    if (!views.has(op.getSrc()))
      return;
    SmallVector<OpFoldResult> sizes;
    for (int64_t dim : view.dims)
      sizes.push_back(dim == View::unit ? b.getIndexAttr(1)
                                        : getSizes(b, op, dim).front());
    view.stored = tensor::ExpandShapeOp::create(
        b, op.getResultType().clone(decomposeMixedValues(sizes).first),
        source.stored, groups, sizes);
  }
  views.derive(op, source, view);
}

/// The dimensions to be merged must be stored next to each other, and in order.
/// If they are not, as in a shuffle of channels, each joins the first of its
/// group.
static void rewrite(Views &views, ImplicitLocOpBuilder &b,
                    tensor::CollapseShapeOp op) {
  View source = views.get(op.getSrc());
  SmallVector<ReassociationIndices> parts = op.getReassociationIndices();
  Order merged(op.getSrcType().getRank()), order;
  for (auto [dim, group] : llvm::enumerate(parts)) {
    group = keepWide(group, op.getSrc());
    for (int64_t part : group)
      merged[part] = int64_t(dim);
  }
  for (int64_t dim : source.getOrder())
    if (parts[merged[dim]].front() == dim)
      order.append(parts[merged[dim]]);
  if (order != source.getOrder()) {
    // The original layout would take a second transpose.
    if (!source.isChosen || llvm::any_of(op->getUsers(), [](Operation *user) {
          return user->hasTrait<OpTrait::IsTerminator>();
        }))
      return;
    source = {views.arrange(b, source, order), order, source.isChosen};
  }

  View view{.stored = source.stored};
  for (int64_t dim : source.dims)
    view.dims.push_back(dim == View::unit ? dim : merged[dim]);
  if (order.size() == getWideDims(op).size())
    return views.derive(op, source, view);
  if (!views.has(op.getSrc()))
    return;

  SmallVector<ReassociationIndices> groups(1);
  Order dims;
  for (auto [position, dim] : llvm::enumerate(view.dims)) {
    if (dim != View::unit && !llvm::is_contained(dims, dim)) {
      if (!dims.empty())
        groups.emplace_back();
      dims.push_back(dim);
    }
    groups.back().push_back(int64_t(position));
  }
  views.derive(
      op, source,
      {tensor::CollapseShapeOp::create(b, source.stored, groups), dims});
}

static void rewrite(Views &views, ImplicitLocOpBuilder &b, tensor::CastOp op) {
  if (!views.has(op.getSource()))
    return;
  View source = views.get(op.getSource()), view = source;
  SmallVector<int64_t> shape;
  for (int64_t &dim : view.dims) {
    shape.push_back(dim == View::unit ? 1 : getShape(op)[dim]);
    if (shape.back() == 1)
      dim = View::unit;
  }
  view.stored = tensor::CastOp::create(
      b, RankedTensorType::get(shape, getElementTypeOrSelf(op.getType())),
      source.stored);
  views.derive(op, source, view);
}

static void rewrite(Views &views, ImplicitLocOpBuilder &b,
                    tensor::ExtractSliceOp op) {
  View source = views.getFor(op.getSource(), op), view;
  if (source.stored == op.getSource() || !spansUnitDims(op, op.getSource()))
    return;
  auto pick = [&](ArrayRef<OpFoldResult> all, int64_t ofUnit) {
    return llvm::map_to_vector(source.dims, [&](int64_t dim) {
      return dim == View::unit ? b.getIndexAttr(ofUnit) : all[dim];
    });
  };
  Order kept = getKeptDims(op.getDroppedDims());
  for (int64_t dim : source.dims)
    view.dims.push_back(dim == View::unit || op.getStaticSizes()[dim] == 1
                            ? View::unit
                            : llvm::find(kept, dim) - kept.begin());
  view.stored = tensor::ExtractSliceOp::create(
      b, source.stored, pick(op.getMixedOffsets(), 0),
      pick(op.getMixedSizes(), 1), pick(op.getMixedStrides(), 1));
  views.derive(op, source, view);
}

/// Chooses the order of a padded or concatenated tensor from the parts that go
/// into it, of which `first` inserts the first. Fails if none has a view.
static std::optional<View> chooseForParts(const Views &views,
                                          tensor::InsertSliceOp first) {
  bool hasViews = false;
  Order inner;
  for (tensor::InsertSliceOp insert : getInsertChain(first)) {
    hasViews |= views.has(insert.getSource());
    View part = views.get(insert.getSource());
    if (Order order = part.getOrder();
        part.isChosen && order.size() > inner.size()) {
      Order kept = getKeptDims(insert.getDroppedDims());
      inner =
          llvm::map_to_vector(order, [&](int64_t dim) { return kept[dim]; });
    }
  }
  if (!hasViews)
    return std::nullopt;
  Order order = getWideDims(first);
  putLast(order, inner);
  return View{.dims = order, .isChosen = !inner.empty()};
}

/// An update of an argument or of a loop's state stays as it is, and in place.
static void rewrite(Views &views, ImplicitLocOpBuilder &b,
                    tensor::InsertSliceOp op) {
  if (!spansUnitDims(op, op))
    return;
  View dest = views.get(op.getDest());
  std::optional<View> view;
  if (isBlank(op.getDest()))
    view = chooseForParts(views, op);
  else if (views.has(op.getDest()) &&
           dest.stored.getDefiningOp<DestinationStyleOpInterface>())
    view = View{.dims = dest.getOrder(), .isChosen = dest.isChosen};
  if (!view)
    return;
  view->stored =
      views.insertInto(b, op, views.arrange(b, dest, view->dims), view->dims);
  views.replace(op, *view);
}

static void rewrite(Views &views, ImplicitLocOpBuilder &b,
                    tensor::ExtractOp op) {
  View view = views.get(op.getTensor());
  if (!views.has(op.getTensor()) || !(view.isChosen || view.isInOrder()))
    return;
  SmallVector<Value> operands = {view.stored};
  for (int64_t dim : view.dims)
    operands.push_back(dim == View::unit ? arith::ConstantIndexOp::create(b, 0)
                                         : op.getIndices()[dim]);
  op->setOperands(operands);
}

static void rewrite(Views &views, ImplicitLocOpBuilder &b, tensor::DimOp op) {
  std::optional<int64_t> dim = op.getConstantIndex();
  if (!views.has(op.getSource()) || !dim || *dim < 0)
    return;
  View view = views.get(op.getSource());
  auto *found = llvm::find(view.dims, *dim);
  if (found == view.dims.end())
    return;
  op.replaceAllUsesWith(getValueOrCreateConstantIndexOp(
      b, b.getLoc(),
      getSizes(b, view.stored, found - view.dims.begin()).front()));
  op.erase();
}

void rewriteTensorOp(Views &views, Operation *op) {
  ImplicitLocOpBuilder b(op->getLoc(), op);
  llvm::TypeSwitch<Operation *>(op)
      .Case<tensor::CastOp, tensor::CollapseShapeOp, tensor::DimOp,
            tensor::ExpandShapeOp, tensor::ExtractOp, tensor::ExtractSliceOp,
            tensor::InsertSliceOp>(
          [&](auto typed) { rewrite(views, b, typed); });
}

} // namespace mlird::codegen::layouts
