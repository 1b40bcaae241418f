//===- Plan.cpp - Chooses the layouts around one linalg op ----------------===//

#include "passes/codegen/Layouts/Plan.h"

#include "passes/codegen/Layouts/Tensors.h"

#include "mlir/Dialect/Linalg/Utils/Utils.h"

using namespace mlir;

namespace mlird::codegen::layouts {

/// Fewer channels than this waste most of any vector.
constexpr int64_t fewestChannels = 4;
/// A loop of this many trips is worth a transpose to have it in the lanes.
constexpr int64_t manyTrips = 8;
/// What a dynamic size is taken for.
constexpr int64_t guessedTrips = 64;

namespace {

class Planner {
public:
  Planner(const Views &views, linalg::LinalgOp op, ArrayRef<int64_t> extents);
  Plan run();

private:
  struct Input {
    unsigned number;
    AffineMap map;
    View view;
  };

  bool isParallel(int64_t loop) const {
    return linalg::isParallelIterator(iterators[loop]);
  }
  int64_t countTrips(ArrayRef<int64_t> loops) const;
  Order getLoops(const Input &input) const;
  Order getWindowLoops(const Input &input) const;
  bool isContiguous(const Input &input, int64_t loop) const;
  bool hasIntegerSums();

  bool planConvolution();
  void planConvolution(const Input &image, const Input &filter);
  void avoidShortLanes();
  bool planProduct();
  void followInputs();
  void followGather();

  const Views &views;
  linalg::LinalgOp op;
  ArrayRef<int64_t> extents;
  SmallVector<utils::IteratorType> iterators;
  SmallVector<Input> inputs;
  /// The loop of each dimension of the result.
  Order resultLoops;
  Plan plan;
};

} // namespace

Planner::Planner(const Views &views, linalg::LinalgOp op,
                 ArrayRef<int64_t> extents)
    : views(views), op(op), extents(extents),
      iterators(op.getIteratorTypesArray()) {
  SmallVector<AffineMap> maps = op.getIndexingMapsArray();
  for (auto [number, value] : llvm::enumerate(op.getDpsInputs()))
    if (isa<RankedTensorType>(value.getType()))
      inputs.push_back(
          {unsigned(number), maps[number], views.getFor(value, op)});
  for (unsigned dim : llvm::seq(maps.back().getNumResults()))
    resultLoops.push_back(maps.back().getDimPosition(dim));
  plan.loops = llvm::filter_to_vector(
      resultLoops, [&](int64_t loop) { return extents[loop] != 1; });
}

int64_t Planner::countTrips(ArrayRef<int64_t> loops) const {
  uint32_t trips = 1;
  for (int64_t loop : loops)
    trips = llvm::SaturatingMultiply<uint32_t>(
        trips, ShapedType::isDynamic(extents[loop])
                   ? guessedTrips
                   : std::min<int64_t>(extents[loop], UINT32_MAX));
  return trips;
}

/// The loops of several trips that `input` varies with, as it is stored.
Order Planner::getLoops(const Input &input) const {
  Order loops;
  for (int64_t dim : input.view.getOrder())
    for (int64_t loop : llvm::seq<int64_t>(extents.size()))
      if (extents[loop] != 1 &&
          input.map.getResult(dim).isFunctionOfDim(loop) &&
          !llvm::is_contained(loops, loop))
        loops.push_back(loop);
  return loops;
}

/// The loops in indices such as `2 * position + tap`.
Order Planner::getWindowLoops(const Input &input) const {
  Order window;
  for (AffineExpr index : input.map.getResults()) {
    Order loops = llvm::filter_to_vector(
        llvm::seq<int64_t>(extents.size()),
        [&](int64_t loop) { return index.isFunctionOfDim(loop); });
    if (loops.size() == 2 && isParallel(loops[0]) != isParallel(loops[1]))
      window.append(loops);
  }
  return window;
}

bool Planner::isContiguous(const Input &input, int64_t loop) const {
  Order order = input.view.getOrder();
  return !order.empty() &&
         input.map.getResult(order.back()).isFunctionOfDim(loop);
}

/// Dot instructions take their terms from adjacent elements.
bool Planner::hasIntegerSums() {
  return getElementTypeOrSelf(op->getResult(0)).isInteger();
}

static bool hasUnitStep(AffineMap map, int64_t loop) {
  bool isScaled = false;
  for (AffineExpr index : map.getResults())
    index.walk([&](AffineExpr part) {
      isScaled |= isa<AffineBinaryOpExpr>(part) &&
                  part.getKind() != AffineExprKind::Add &&
                  part.isFunctionOfDim(loop);
    });
  return !isScaled;
}

void Planner::planConvolution(const Input &image, const Input &filter) {
  Order window = getWindowLoops(image);
  Order groups, outputs, channels, positions, taps;
  for (int64_t loop : llvm::seq<int64_t>(extents.size())) {
    if (extents[loop] == 1)
      continue;
    bool isInImage = image.map.isFunctionOfDim(loop);
    if (llvm::is_contained(window, loop))
      (isParallel(loop) ? positions : taps).push_back(loop);
    else if (!isParallel(loop))
      channels.push_back(loop);
    else if (filter.map.isFunctionOfDim(loop))
      (isInImage ? groups : outputs).push_back(loop);
  }
  plan.isChosen = true;

  int64_t outputCount = countTrips(outputs);
  bool isNarrow = outputCount < fewestChannels;
  if (isNarrow &&
      countTrips(groups) >= (channels.empty() ? fewestChannels : manyTrips)) {
    putLast(plan.loops, outputs);
    putLast(plan.loops, groups);
    plan.innermost[image.number] = groups;
    plan.innermost[filter.number] = groups;
    return;
  }
  if (isNarrow && !positions.empty()) {
    int64_t width = positions.back();
    bool repaysTranspose = countTrips(taps) > 2 &&
                           countTrips(width) >= manyTrips &&
                           hasUnitStep(image.map, width);
    if (repaysTranspose || isContiguous(image, width)) {
      putLast(plan.loops, positions);
      plan.innermost[image.number] = {width};
      return;
    }
  }
  putLast(plan.loops, groups);
  putLast(plan.loops, outputs);
  // The image is broadcast, so it can also be read as it is. That is better for
  // a few colors, and for the gradient of a filter, whose channel is the batch.
  if (hasIntegerSums() || (countTrips(channels) > fewestChannels &&
                           countTrips(taps) <= countTrips(positions))) {
    groups.append(channels);
    plan.innermost[image.number] = groups;
  }
}

/// Pooling has a window too, but no filter that varies with the result.
bool Planner::planConvolution() {
  for (const Input &image : inputs) {
    if (getWindowLoops(image).empty())
      continue;
    for (const Input &filter : inputs) {
      auto isUsed = [&](int64_t loop) {
        return filter.map.isFunctionOfDim(loop);
      };
      if (&filter != &image && llvm::any_of(resultLoops, isUsed) &&
          llvm::any_of(getWindowLoops(image), [&](int64_t loop) {
            return !isParallel(loop) && isUsed(loop);
          })) {
        planConvolution(image, filter);
        return true;
      }
    }
  }
  return false;
}

/// Puts a long loop of one factor last, where the result ends in a few colors
/// or classes. If the terms of both are contiguous, the lanes can share those.
void Planner::avoidShortLanes() {
  auto hasTermsInRow = [&](const Input &input) {
    Order loops = getLoops(input);
    return !loops.empty() && !isParallel(loops.back());
  };
  if (countTrips(plan.loops.back()) >= fewestChannels ||
      llvm::all_of(inputs, hasTermsInRow))
    return;
  std::optional<std::pair<bool, int64_t>> best;
  for (int64_t loop : plan.loops) {
    auto readers = llvm::make_filter_range(inputs, [&](const Input &input) {
      return input.map.isFunctionOfDim(loop);
    });
    if (!llvm::hasSingleElement(readers) || countTrips(loop) < manyTrips)
      continue;
    const Input &input = *readers.begin();
    std::pair choice(isContiguous(input, loop) || isWeight(input.view.stored),
                     loop);
    best = std::max(best.value_or(choice), choice);
  }
  if (best)
    putLast(plan.loops, best->second);
}

/// A matrix product gives the order that its user asks for. It puts weights in
/// the lanes if the other factor would have to be transposed to go there.
bool Planner::planProduct() {
  if (inputs.size() != 2 || op.getNumReductionLoops() == 0)
    return false;
  auto getOwnLoops = [&](const Input &x, const Input &y) {
    return Order(llvm::make_filter_range(plan.loops, [&](int64_t loop) {
      return x.map.isFunctionOfDim(loop) && !y.map.isFunctionOfDim(loop);
    }));
  };
  if (getOwnLoops(inputs[0], inputs[1]).empty() ||
      getOwnLoops(inputs[1], inputs[0]).empty())
    return false;

  if (auto user = op->hasOneUse()
                      ? dyn_cast<linalg::TransposeOp>(*op->user_begin())
                      : nullptr;
      user && user.getInput().getDefiningOp() == op) {
    Order loops;
    for (int64_t dim : user.getPermutation())
      if (extents[resultLoops[dim]] != 1)
        loops.push_back(resultLoops[dim]);
    bool isShared = llvm::all_of(inputs, [&](const Input &input) {
      return input.map.isFunctionOfDim(loops.back());
    });
    if (!isShared && countTrips(loops.back()) >= manyTrips)
      plan.loops = loops;
  }

  avoidShortLanes();
  const Input *inLanes = &inputs[1], *broadcast = &inputs[0];
  if (!inLanes->map.isFunctionOfDim(plan.loops.back()))
    std::swap(inLanes, broadcast);
  if (int64_t row = getOwnLoops(*broadcast, *inLanes).back();
      isWeight(broadcast->view.stored) && !isWeight(inLanes->view.stored) &&
      !isContiguous(*inLanes, plan.loops.back()) &&
      countTrips(row) >= manyTrips) {
    putLast(plan.loops, row);
    std::swap(inLanes, broadcast);
  }
  Order terms = getLoops(*broadcast);
  llvm::erase_if(terms, [&](int64_t loop) { return isParallel(loop); });
  if (hasIntegerSums() && !terms.empty())
    plan.innermost[broadcast->number] = {terms.back()};
  return true;
}

/// An input that varies with every loop of the result gives it its order, if
/// that is a chosen one or no other such input differs.
void Planner::followInputs() {
  SmallVector<Order> orders;
  for (const Input &input : inputs) {
    Order loops = getLoops(input);
    llvm::erase_if(loops, [&](int64_t loop) { return !isParallel(loop); });
    if (loops.size() != plan.loops.size())
      continue;
    if (input.view.isChosen) {
      plan.loops = loops;
      plan.isChosen = true;
      return;
    }
    if (!isWeight(input.view.stored) || isWeight(op->getResult(0)))
      orders.push_back(loops);
  }
  if (!orders.empty() && llvm::all_equal(orders))
    plan.loops = orders.front();
}

/// A resize or a mirrored border reads an image to make another.
void Planner::followGather() {
  for (auto extract : op.getBlock()->getOps<tensor::ExtractOp>()) {
    if (!views.has(extract.getTensor()) ||
        extract.getIndices().size() != resultLoops.size())
      continue;
    View view = views.get(extract.getTensor());
    if (!view.isChosen)
      continue;
    for (int64_t dim : view.getOrder())
      if (extents[resultLoops[dim]] != 1)
        putLast(plan.loops, resultLoops[dim]);
    plan.isChosen = true;
    return;
  }
}

Plan Planner::run() {
  if (plan.loops.empty() || planConvolution() || planProduct())
    return plan;
  followInputs();
  if (!plan.isChosen)
    followGather();
  // Constants are transposed for free, when they are evaluated.
  if (op.getNumReductionLoops() == 0 && !isWeight(op->getResult(0)))
    for (const Input &input : inputs)
      if (isWeight(input.view.stored))
        plan.innermost[input.number] = {plan.loops.back()};
  return plan;
}

Plan makePlan(const Views &views, linalg::LinalgOp op,
              ArrayRef<int64_t> extents) {
  return Planner(views, op, extents).run();
}

} // namespace mlird::codegen::layouts
