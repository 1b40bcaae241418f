//===- IntegerProduct.cpp - A product of narrow factors -------------------===//

#include "passes/codegen/Graph/IntegerProduct.h"

#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace mlird::codegen {

static ArrayRef<int64_t> getShape(const NarrowTensor &x) {
  return cast<ShapedType>(x.stored.getType()).getShape();
}

IntegerProduct::IntegerProduct(linalg::LinalgOp op)
    : activationMap(op.getIndexingMapsArray()[0]),
      weightMap(op.getIndexingMapsArray()[1]),
      resultMap(op.getIndexingMapsArray()[2]),
      extents(op.getStaticLoopRanges()), iterators(op.getIteratorTypesArray()) {
}

/// Passes over loops of one trip.
std::optional<unsigned>
IntegerProduct::findLast(utils::IteratorType iterator,
                         function_ref<bool(AffineExpr)> holds) const {
  for (unsigned loop : llvm::reverse(llvm::seq<unsigned>(extents.size())))
    if (iterators[loop] == iterator && extents[loop] != 1 &&
        holds(getAffineDimExpr(loop, weightMap.getContext())))
      return loop;
  return std::nullopt;
}

std::optional<unsigned>
IntegerProduct::findShared(utils::IteratorType iterator) const {
  return findLast(iterator, [&](AffineExpr loop) {
    return activationMap.getResultPosition(loop) &&
           weightMap.getResultPosition(loop);
  });
}

bool IntegerProduct::isDepthwise() const {
  using enum utils::IteratorType;
  if (findShared(parallel) && !findShared(reduction))
    return true;
  return !findLast(parallel, [&](AffineExpr loop) {
    return weightMap.getResultPosition(loop) &&
           !activationMap.getResultPosition(loop);
  });
}

/// The one dimension that `loop` indexes, if a trip moves on by one element.
static std::optional<unsigned> findDimension(AffineMap map, unsigned loop) {
  std::optional<unsigned> found;
  AffineExpr index = getAffineDimExpr(loop, map.getContext());
  for (auto [dim, expr] : llvm::enumerate(map.getResults())) {
    if (!expr.isFunctionOfDim(loop))
      continue;
    AffineExpr step = simplifyAffineExpr(expr.replace(index, index + 1) - expr,
                                         map.getNumDims(), 0);
    if (found || step != 1)
      return std::nullopt;
    found = dim;
  }
  return found;
}

/// The loop whose neighboring terms a dot instruction would add.
std::optional<unsigned> IntegerProduct::findDotLoop() const {
  using enum utils::IteratorType;
  if (std::optional<unsigned> channels = findShared(reduction))
    return channels;
  // With one channel, it is the row of the window that is contiguous.
  return findLast(reduction, [&](AffineExpr loop) {
    std::optional<unsigned> dim =
        findDimension(activationMap, cast<AffineDimExpr>(loop).getPosition());
    return dim && weightMap.getResultPosition(loop) &&
           llvm::all_of(getShape(activations).drop_front(*dim + 1),
                        [](int64_t size) { return size == 1; });
  });
}

/// Adds `extra` elements at the end of `dim`. They stand for 0 if `mustBeZero`.
/// Otherwise a tensor that is padded already is padded further, and not again.
static void lengthen(ImplicitLocOpBuilder &b, NarrowTensor &x, unsigned dim,
                     int64_t extra, bool mustBeZero) {
  SmallVector<OpFoldResult> sizes = getSizes(b, x.stored), longer = sizes;
  longer[dim] = b.getIndexAttr(
      cast<ShapedType>(x.stored.getType()).getDimSize(dim) + extra);
  auto pad = x.stored.getDefiningOp<tensor::InsertSliceOp>();
  auto fill = pad ? pad.getDest().getDefiningOp<linalg::FillOp>() : nullptr;
  if (!mustBeZero && fill &&
      fill.value().getType() == getElementTypeOrSelf(x.stored)) {
    x.stored = tensor::InsertSliceOp::create(
        b, pad.getSource(), createFilled(b, longer, fill.value()),
        pad.getMixedOffsets(), pad.getMixedSizes(), pad.getMixedStrides());
    return;
  }
  SmallVector<OpFoldResult> offsets(sizes.size(), b.getIndexAttr(0));
  SmallVector<OpFoldResult> strides(sizes.size(), b.getIndexAttr(1));
  x.stored = tensor::InsertSliceOp::create(
      b, x.stored, createFilled(b, longer, createStoredZero(b, x)), offsets,
      sizes, strides);
}

/// Makes one of the last two dimensions of `x`.
static void collapseLast(ImplicitLocOpBuilder &b, NarrowTensor &x) {
  int64_t rank = std::ssize(getShape(x));
  SmallVector<ReassociationIndices> groups;
  for (int64_t dim : llvm::seq(rank - 1))
    groups.push_back({dim});
  groups.back().push_back(rank - 1);
  x.stored = tensor::CollapseShapeOp::create(b, x.stored, groups);
}

/// Where channels are last, a row of the window is one run of terms. To pad
/// that takes fewer terms, and no copy that spreads the pixels.
///
///   x[p + k, c] * w[k, c]   =>   x[3 * p + j] * w[j]
bool IntegerProduct::mergeWithRow(ImplicitLocOpBuilder &b, unsigned channels,
                                  int64_t group) {
  ArrayRef<AffineExpr> reads = activationMap.getResults();
  ArrayRef<AffineExpr> taps = weightMap.getResults();
  AffineExpr channel = b.getAffineDimExpr(channels);
  if (reads.size() < 2 || taps.size() < 2 || reads.back() != channel ||
      taps.back() != channel || !weightMap.isProjectedPermutation())
    return false;
  unsigned width = reads.size() - 2,
           loop = weightMap.getDimPosition(taps.size() - 2);
  int64_t count = getShape(weights).back(), size = getShape(weights).end()[-2];
  if (iterators[loop] != utils::IteratorType::reduction || size <= 1 ||
      findDimension(activationMap, loop) != width ||
      isa<AffineDimExpr>(reads[width]) ||
      !ShapedType::isStaticShape(getShape(activations).take_back(2)))
    return false;

  if (int64_t rest = size * count % group)
    lengthen(b, activations, width, llvm::divideCeilSigned(group - rest, count),
             /*mustBeZero=*/false);
  collapseLast(b, activations);
  collapseLast(b, weights);
  if (int64_t rest = size * count % group)
    lengthen(b, weights, taps.size() - 2, group - rest, /*mustBeZero=*/true);

  // The row's loop now runs over the channels too.
  AffineExpr tap = b.getAffineDimExpr(loop);
  AffineExpr start = reads[width].replace(tap, b.getAffineConstantExpr(0));
  activationMap = activationMap.dropResults({width, width + 1})
                      .insertResult(start * count + tap, width);
  weightMap = weightMap.dropResult(std::ssize(taps) - 1);
  llvm::SmallBitVector unused(iterators.size());
  unused.set(channels);
  for (AffineMap *map : {&activationMap, &weightMap, &resultMap})
    *map = compressDims(*map, unused);
  extents[loop] = getShape(weights).back();
  extents.erase(extents.begin() + channels);
  iterators.erase(iterators.begin() + channels);
  return true;
}

void IntegerProduct::fillGroups(ImplicitLocOpBuilder &b) {
  std::optional<unsigned> loop = findDotLoop();
  if (!loop)
    return;
  std::optional<unsigned> dim = findDimension(activationMap, *loop);
  std::optional<unsigned> weightDim = findDimension(weightMap, *loop);
  if (!dim || !weightDim ||
      ShapedType::isDynamic(getShape(weights)[*weightDim]) ||
      ShapedType::isDynamic(getShape(activations)[*dim]))
    return;
  int64_t group =
      32 / getElementTypeOrSelf(activations.stored).getIntOrFloatBitWidth();
  int64_t rest = getShape(weights)[*weightDim] % group;
  if (rest == 0 || mergeWithRow(b, *loop, group))
    return;
  lengthen(b, activations, *dim, group - rest, /*mustBeZero=*/false);
  lengthen(b, weights, *weightDim, group - rest, /*mustBeZero=*/true);
  extents[*loop] += group - rest;
}

linalg::GenericOp IntegerProduct::create(ImplicitLocOpBuilder &b,
                                         Value initial) const {
  auto accumulate = [&](OpBuilder &, Location, ValueRange elements) {
    Value activation = extendToI32(b, elements[0], activations.isSigned);
    Value weight = extendToI32(b, elements[1], weights.isSigned);
    Value term = arith::MulIOp::create(b, activation, weight);
    linalg::YieldOp::create(
        b, arith::AddIOp::create(b, elements[2], term).getResult());
  };
  SmallVector<AffineMap> maps = {activationMap, weightMap, resultMap};
  return linalg::GenericOp::create(
      b, initial.getType(), ValueRange{activations.stored, weights.stored},
      initial, maps, iterators, accumulate);
}

} // namespace mlird::codegen
