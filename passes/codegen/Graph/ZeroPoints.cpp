//===- ZeroPoints.cpp - Takes a zero point out of a product ---------------===//
//
//   sum((x - zero) * w)          =>   sum(x * w) - zero * sum(w)
//   sum((x - zero) * w) + bias   =>   sum(x * w) + (bias - zero * sum(w))
//
//===----------------------------------------------------------------------===//

#include "passes/codegen/Graph/ZeroPoints.h"

#include "passes/codegen/Graph/NarrowTensors.h"

using namespace mlir;
using linalg::GenericOp;

namespace mlird::codegen {
namespace {

/// A tensor that has only the dimensions `dims` of a product's result.
struct PerChannel {
  Value values;
  SmallVector<int64_t> dims;
};

} // namespace

bool canSumWeights(linalg::LinalgOp product) {
  OpOperand *weights = product.getDpsInputOperand(1);
  AffineMap map = product.getMatchingIndexingMap(weights);
  SmallVector<unsigned> loops;
  product.getReductionDims(loops);
  return map.isProjectedPermutation() &&
         ShapedType::isStaticShape(product.getShape(weights)) &&
         llvm::all_of(loops,
                      [&](unsigned loop) { return map.isFunctionOfDim(loop); });
}

static PerChannel sumWeights(ImplicitLocOpBuilder &b, GenericOp product) {
  OpOperand *weights = product.getDpsInputOperand(1);
  AffineMap map = product.getMatchingIndexingMap(weights);
  ArrayRef<int64_t> shape = product.getShape(weights);
  PerChannel sums;
  SmallVector<unsigned> kept;
  SmallVector<OpFoldResult> sizes;
  SmallVector<utils::IteratorType> iterators(shape.size(),
                                             utils::IteratorType::reduction);
  AffineMap resultMap = product.getIndexingMapsArray().back();
  for (auto [dim, loop] : llvm::enumerate(resultMap.getResults())) {
    if (std::optional<unsigned> axis = map.getResultPosition(loop)) {
      sums.dims.push_back(static_cast<int64_t>(dim));
      kept.push_back(*axis);
      sizes.push_back(b.getIndexAttr(shape[*axis]));
      iterators[*axis] = utils::IteratorType::parallel;
    }
  }
  Value zeros = createFilled(b, sizes, arith::ConstantIntOp::create(b, 0, 32));
  SmallVector<AffineMap> maps = {
      b.getMultiDimIdentityMap(shape.size()),
      AffineMap::getMultiDimMapWithTargets(shape.size(), kept, b.getContext())};
  auto add = [&](OpBuilder &, Location, ValueRange elements) {
    Value term = extendToI32(b, elements[0], /*isSigned=*/true);
    linalg::YieldOp::create(
        b, arith::AddIOp::create(b, elements[1], term).getResult());
  };
  sums.values = GenericOp::create(b, zeros.getType(), weights->get(), zeros,
                                  maps, iterators, add)
                    .getResult(0);
  return sums;
}

/// The same for the result of `collapse`, unless that merges a dimension of `x`
/// with one that it lacks.
static std::optional<PerChannel>
collapseAlike(ImplicitLocOpBuilder &b, const PerChannel &x,
              tensor::CollapseShapeOp collapse) {
  PerChannel result;
  SmallVector<ReassociationIndices> groups;
  int64_t next = 0;
  for (auto [dim, group] :
       llvm::enumerate(collapse.getReassociationIndices())) {
    int64_t count = llvm::count_if(
        group, [&](int64_t from) { return llvm::is_contained(x.dims, from); });
    if (count == 0)
      continue;
    if (count != std::ssize(group))
      return std::nullopt;
    result.dims.push_back(static_cast<int64_t>(dim));
    groups.push_back(llvm::to_vector<2>(llvm::seq(next, next + count)));
    next += count;
  }
  result.values = groups.size() == x.dims.size()
                      ? x.values
                      : tensor::CollapseShapeOp::create(b, x.values, groups);
  return result;
}

/// The input that `user` adds to `sums`, if it uses neither for anything else.
static OpOperand *findBias(GenericOp user, OpOperand &sums) {
  Value sum = user.getMatchingBlockArgument(&sums);
  auto add = user.isDpsInput(&sums) && sum.hasOneUse()
                 ? dyn_cast<arith::AddIOp>(*sum.user_begin())
                 : nullptr;
  if (!add || add.getOverflowFlags() != arith::IntegerOverflowFlags::none)
    return nullptr;
  Value other = add.getLhs() == sum ? add.getRhs() : add.getLhs();
  OpOperand *bias = other.hasOneUse() ? getBodyInput(other) : nullptr;
  return bias && bias->getOwner() == user ? bias : nullptr;
}

static bool subtractFromBias(ImplicitLocOpBuilder &b, Value sums,
                             PerChannel excess) {
  if (!sums.hasOneUse())
    return false;
  if (auto collapse = dyn_cast<tensor::CollapseShapeOp>(*sums.user_begin())) {
    std::optional<PerChannel> collapsed = collapseAlike(b, excess, collapse);
    return collapsed && subtractFromBias(b, collapse, *collapsed);
  }
  OpOperand &use = *sums.use_begin();
  auto user = dyn_cast<GenericOp>(use.getOwner());
  OpOperand *bias = user ? findBias(user, use) : nullptr;
  if (!bias || user->getBlock() != b.getBlock() ||
      !user.getMatchingIndexingMap(&use).isPermutation())
    return false;

  // The bias must vary with no other loops than the excess does.
  AffineMap channels = user.getMatchingIndexingMap(&use).getSubMap(
      llvm::to_vector_of<unsigned>(excess.dims));
  SmallVector<AffineExpr> position;
  for (AffineExpr index : user.getMatchingIndexingMap(bias).getResults()) {
    if (std::optional<unsigned> dim = channels.getResultPosition(index))
      position.push_back(b.getAffineDimExpr(*dim));
    else if (isa<AffineConstantExpr>(index))
      position.push_back(index);
    else
      return false;
  }
  b.setInsertionPoint(user);
  size_t rank = excess.dims.size();
  bias->set(createElementwise(
      b, excess.values, b.getI32Type(), {excess.values, bias->get()},
      {b.getMultiDimIdentityMap(rank),
       AffineMap::get(rank, 0, position, b.getContext())},
      [&](ValueRange e) { return arith::SubIOp::create(b, e[1], e[0]); }));
  SmallVector<AffineMap> maps = user.getIndexingMapsArray();
  maps[bias->getOperandNumber()] = channels;
  user.setIndexingMapsAttr(b.getAffineMapArrayAttr(maps));
  return true;
}

void subtractZeroPoint(GenericOp product, Value zero) {
  // Before the product, so that nothing comes between it and its user.
  ImplicitLocOpBuilder b(product.getLoc(), product);
  PerChannel excess = sumWeights(b, product);
  excess.values = mapElements(b, excess.values, b.getI32Type(), [&](Value sum) {
    return arith::MulIOp::create(b, sum, zero);
  });
  Value sums = product.getResult(0);
  if (subtractFromBias(b, sums, excess))
    return;

  SmallVector<OpOperand *> uses(llvm::make_pointer_range(sums.getUses()));
  AffineMap identity =
      b.getMultiDimIdentityMap(cast<ShapedType>(sums.getType()).getRank());
  b.setInsertionPointAfter(product);
  Value corrected = createElementwise(
      b, sums, b.getI32Type(), {sums, excess.values},
      {identity, identity.getSubMap(llvm::to_vector_of<unsigned>(excess.dims))},
      [&](ValueRange e) { return arith::SubIOp::create(b, e[0], e[1]); });
  for (OpOperand *use : uses)
    use->set(corrected);
}

} // namespace mlird::codegen
