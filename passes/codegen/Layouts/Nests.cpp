//===- Nests.cpp - Linalg ops on views ------------------------------------===//

#include "passes/codegen/Layouts/Plan.h"
#include "passes/codegen/Layouts/Rewrites.h"
#include "passes/codegen/Layouts/Tensors.h"

#include "mlir/Dialect/Linalg/Utils/Utils.h"

using namespace mlir;

namespace mlird::codegen::layouts {
namespace {

/// Builds an op like `op` that reads views through its maps, has no loops of
/// one trip, and stores its results as the plan says. The terms of a reduction
/// keep their order.
class NestRewriter {
public:
  NestRewriter(Views &views, linalg::LinalgOp op)
      : views(views), op(op), b(op.getLoc(), op),
        maps(op.getIndexingMapsArray()), iterators(op.getIteratorTypesArray()) {
  }
  void run();

private:
  bool findExtents();
  bool hasFreeResults();
  bool viewIfOnlyMoves();
  void numberLoops(const Order &resultLoops);
  AffineExpr renumber(AffineExpr index) const;
  OpFoldResult getTrips(int64_t loop);
  void addOperand(Value value, ArrayRef<AffineExpr> position);
  void addInput(OpOperand &operand, const Order &innermost);
  linalg::GenericOp build();

  Views &views;
  linalg::LinalgOp op;
  ImplicitLocOpBuilder b;
  SmallVector<AffineMap> maps;
  SmallVector<utils::IteratorType> iterators;
  SmallVector<int64_t> extents;
  /// For each new loop the old one, and for each old loop its new index.
  Order loops;
  SmallVector<AffineExpr> indices;
  SmallVector<Value> newOperands;
  SmallVector<AffineMap> newMaps;
};

} // namespace

/// Fails unless linalg can tell the trips of each loop, and the body has an
/// argument for each operand.
bool NestRewriter::findExtents() {
  if (op->getNumResults() == 0 || iterators.empty() ||
      op.getBlock()->getNumArguments() != op->getNumOperands())
    return false;
  extents.assign(iterators.size(), 0);
  for (auto [operand, map] : llvm::zip_equal(op->getOpOperands(), maps)) {
    if (map.getNumSymbols() != 0 ||
        (op.isDpsInit(&operand) && !map.isProjectedPermutation()))
      return false;
    for (auto [index, size] :
         llvm::zip(map.getResults(), op.getShape(&operand)))
      if (auto loop = dyn_cast<AffineDimExpr>(index)) {
        int64_t &extent = extents[loop.getPosition()];
        if (extent > 0 && size > 0 && extent != size)
          return false;
        if (extent <= 0)
          extent = size;
      }
  }
  return !llvm::is_contained(extents, 0);
}

/// Whether the results may have any layout. They may not if the op updates a
/// tensor in place, such as a tile.
bool NestRewriter::hasFreeResults() {
  AffineMap map = maps.back();
  for (auto [loop, iterator] : llvm::enumerate(iterators))
    if (map.isFunctionOfDim(loop) != linalg::isParallelIterator(iterator))
      return false;
  return llvm::all_of(op.getDpsInitsMutable(), [&](OpOperand &init) {
    for (auto [dim, size] : llvm::enumerate(op.getShape(&init)))
      if (maps[init.getOperandNumber()] != map ||
          (size == 1) != (extents[map.getDimPosition(dim)] == 1))
        return false;
    auto producer =
        views.get(init.get()).stored.getDefiningOp<linalg::LinalgOp>();
    return isBlank(init.get()) || (producer && producer->getNumResults() == 1 &&
                                   isBlank(producer.getDpsInits()[0]));
  });
}

/// A transpose becomes a view of its input.
bool NestRewriter::viewIfOnlyMoves() {
  Block *body = op.getBlock();
  if (op->getNumOperands() != 2 || op.getNumDpsInputs() != 1 ||
      op.getNumReductionLoops() != 0 || !llvm::hasSingleElement(*body) ||
      body->getTerminator()->getOperand(0) != body->getArgument(0) ||
      !isa<RankedTensorType>(op->getOperand(0).getType()))
    return false;
  View source = views.get(op->getOperand(0)), view = source;
  for (int64_t &dim : view.dims) {
    if (dim == View::unit)
      continue;
    std::optional<unsigned> position =
        maps[1].getResultPosition(maps[0].getResult(dim));
    if (!position)
      return false;
    dim = *position;
  }
  views.derive(op, source, view);
  return views.has(op->getResult(0));
}

/// `resultLoops` take the places of the parallel loops, if there are any.
void NestRewriter::numberLoops(const Order &resultLoops) {
  indices.assign(extents.size(), b.getAffineConstantExpr(0));
  const int64_t *next = resultLoops.begin();
  for (int64_t loop : llvm::seq<int64_t>(extents.size())) {
    if (extents[loop] == 1)
      continue;
    bool isReplaced = next != resultLoops.end() &&
                      linalg::isParallelIterator(iterators[loop]);
    loops.push_back(isReplaced ? *next++ : loop);
    indices[loops.back()] = b.getAffineDimExpr(loops.size() - 1);
  }
}

AffineExpr NestRewriter::renumber(AffineExpr index) const {
  return index.replaceDims(indices);
}

OpFoldResult NestRewriter::getTrips(int64_t loop) {
  if (ShapedType::isStatic(extents[loop]))
    return b.getIndexAttr(extents[loop]);
  SmallVector<std::pair<Value, unsigned>> spanning;
  op.mapIterationSpaceDimToAllOperandDims(loop, spanning);
  View view = views.get(spanning.back().first);
  int64_t dim =
      llvm::find(view.dims, spanning.back().second) - view.dims.begin();
  return getSizes(b, view.stored, dim).front();
}

void NestRewriter::addOperand(Value value, ArrayRef<AffineExpr> position) {
  newOperands.push_back(value);
  newMaps.push_back(AffineMap::get(loops.size(), 0, position, b.getContext()));
}

void NestRewriter::addInput(OpOperand &operand, const Order &innermost) {
  if (!isa<RankedTensorType>(operand.get().getType()))
    return addOperand(operand.get(), {});
  AffineMap map = maps[operand.getOperandNumber()];
  View view = views.getFor(operand.get(), op);
  Order stored = view.getOrder(), order = stored;
  for (int64_t loop : innermost)
    for (int64_t dim : stored)
      if (map.getResult(dim).isFunctionOfDim(loop))
        putLast(order, dim);
  if (order != stored && order.back() != stored.back())
    view = {views.arrange(b, view, order), order};

  // Without its loop of one trip, `position + tap` is a plain loop, which
  // linalg takes to span the whole dimension. It may have read only a part.
  SmallVector<AffineExpr> position;
  SmallVector<OpFoldResult> sizes;
  for (int64_t dim : view.dims) {
    AffineExpr old =
        dim == View::unit ? b.getAffineConstantExpr(0) : map.getResult(dim);
    position.push_back(renumber(old));
    auto plain = dyn_cast<AffineDimExpr>(position.back());
    if (!plain || isa<AffineDimExpr>(old))
      continue;
    int64_t storedDim = std::ssize(position) - 1;
    OpFoldResult trips = getTrips(loops[plain.getPosition()]);
    if (trips == getSizes(b, view.stored, storedDim).front())
      continue;
    if (sizes.empty())
      sizes = getSizes(b, view.stored);
    sizes[storedDim] = trips;
  }
  if (!sizes.empty())
    view.stored = tensor::ExtractSliceOp::create(
        b, view.stored,
        SmallVector<OpFoldResult>(sizes.size(), b.getIndexAttr(0)), sizes,
        SmallVector<OpFoldResult>(sizes.size(), b.getIndexAttr(1)));
  addOperand(view.stored, position);
}

linalg::GenericOp NestRewriter::build() {
  ValueRange operands = newOperands;
  ValueRange inits = operands.drop_front(op.getNumDpsInputs());
  auto generic = linalg::GenericOp::create(
      b, inits.getTypes(), operands.drop_back(inits.size()), inits, newMaps,
      llvm::map_to_vector(loops,
                          [&](int64_t loop) { return iterators[loop]; }));
  if (isa<linalg::GenericOp>(*op))
    generic->setDiscardableAttrs(op->getDiscardableAttrDictionary());
  generic.getRegion().takeBody(op->getRegion(0));
  // Until `op` is erased, it may be asked about its body.
  op->getRegion(0).emplaceBlock();
  for (auto index : llvm::make_early_inc_range(
           generic.getBody()->getOps<linalg::IndexOp>())) {
    if (auto loop = dyn_cast<AffineDimExpr>(indices[index.getDim()])) {
      index.setDim(loop.getPosition());
      continue;
    }
    index.replaceAllUsesWith(arith::ConstantIndexOp::create(b, 0).getResult());
    index.erase();
  }
  return generic;
}

void NestRewriter::run() {
  if (!findExtents())
    return;
  bool isFree = hasFreeResults();
  if (isFree && viewIfOnlyMoves())
    return;
  bool hasViews = llvm::any_of(op->getOperands(),
                               [&](Value value) { return views.has(value); });
  Plan plan;
  if (isFree)
    plan = makePlan(views, op, extents);
  // Nothing is gained for a single number, such as a size.
  if (!hasViews && plan.loops.empty())
    return;
  if (!isFree)
    for (AffineMap map : ArrayRef(maps).take_back(op->getNumResults()))
      for (unsigned dim : llvm::seq(map.getNumResults()))
        if (int64_t &extent = extents[map.getDimPosition(dim)]; extent == 1)
          extent = ShapedType::kDynamic; // So that the loop is kept.

  numberLoops(plan.loops);
  for (OpOperand *input : op.getDpsInputOperands())
    addInput(*input, plan.innermost.lookup(input->getOperandNumber()));
  Order order;
  for (int64_t loop : plan.loops)
    order.push_back(*maps.back().getResultPosition(b.getAffineDimExpr(loop)));
  if (!hasViews && !plan.isChosen && loops.size() == extents.size() &&
      llvm::is_sorted(order) && llvm::equal(newOperands, op.getDpsInputs()))
    return;

  for (OpOperand &init : op.getDpsInitsMutable()) {
    AffineMap map = maps[init.getOperandNumber()];
    if (isFree)
      map = map.getSubMap(SmallVector<unsigned>(order.begin(), order.end()));
    addOperand(
        isFree ? views.arrange(b, views.get(init.get()), order) : init.get(),
        llvm::map_to_vector(map.getResults(),
                            [&](AffineExpr index) { return renumber(index); }));
  }
  linalg::GenericOp generic = build();
  if (!isFree) {
    op->replaceAllUsesWith(generic);
    return op->erase();
  }
  views.replace(op,
                llvm::map_to_vector(generic.getResults(), [&](Value result) {
                  return View{result, order, plan.isChosen};
                }));
}

void rewriteNest(Views &views, linalg::LinalgOp op) {
  if (!isa<linalg::FillOp>(*op))
    NestRewriter(views, op).run();
}

} // namespace mlird::codegen::layouts
