//===- Nest.cpp - A linalg op seen as loops -------------------------------===//

#include "passes/codegen/Kernels/Nest.h"

#include "passes/codegen/Kernels/ExpandMath.h"
#include "passes/codegen/Kernels/Product.h"
#include "passes/codegen/Kernels/Sums.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"

using namespace mlir;

namespace mlird::codegen {

/// The body of a reduction is copied for each vector of a tile.
constexpr size_t maxBodyOps = 64;

static bool isLaneType(Type type) {
  return isStorable(type) || type.isIndex() || type.isSignlessInteger(1);
}

/// Other math ops become a call for each lane, which gains nothing.
static bool hasVectorForm(Operation &op, bool expandsMath) {
  if (!llvm::all_of(op.getOperandTypes(), isLaneType) ||
      !llvm::all_of(op.getResultTypes(), isLaneType))
    return false;
  if (isa<linalg::IndexOp, linalg::YieldOp, arith::ConstantOp, math::AbsFOp,
          math::AbsIOp, math::CeilOp, math::CopySignOp, math::FloorOp,
          math::FmaOp, math::RoundEvenOp, math::RoundOp, math::SqrtOp,
          math::TruncOp>(op) ||
      (expandsMath && hasInlineForm(&op)))
    return true;
  return isa_and_present<arith::ArithDialect>(op.getDialect()) &&
         OpTrait::hasElementwiseMappableTraits(&op);
}

FailureOr<Nest> Nest::match(linalg::LinalgOp op, bool reassociate,
                            Decline decline) {
  if (!op.hasPureBufferSemantics())
    return decline("it is not on buffers");
  if (op.getNumDpsInits() == 0)
    return decline("it has no output");

  Nest nest{.body = op.getBlock(),
            .reassociates = reassociate,
            .extents = op.getStaticLoopRanges()};
  nest.mergedInto = llvm::to_vector(llvm::seq<Loop>(op.getNumLoops()));
  for (OpOperand &operand : op->getOpOperands()) {
    BlockArgument argument = op.getMatchingBlockArgument(&operand);
    bool isInput = op.isDpsInput(&operand);
    if (isInput && argument.use_empty())
      continue;
    std::optional<Access> access = Access::match(
        operand.get(), op.getMatchingIndexingMap(&operand), argument);
    if (!access)
      return decline(
          "an operand has no strides, or an index that is not linear");
    if (!isInput && reassociate)
      access->additions = countAdditions(op, operand);
    (isInput ? nest.inputs : nest.outputs).push_back(*access);
  }

  // Each element of the outputs must belong to one point of the parallel loops.
  AffineMap map = nest.outputs.front().map;
  if (!map.isProjectedPermutation(/*allowZeroInResults=*/true))
    return decline("an output is not indexed by plain loop variables");
  if (llvm::any_of(nest.outputs,
                   [&](const Access &output) { return output.map != map; }))
    return decline("its outputs have different indexing maps");
  for (auto [loop, extent] : llvm::enumerate(nest.extents))
    if (!map.isFunctionOfDim(loop) && extent != 1)
      nest.reduction.push_back(loop);
  for (AffineExpr index : map.getResults())
    if (auto loop = dyn_cast<AffineDimExpr>(index);
        loop && nest.extents[loop.getPosition()] != 1)
      nest.parallel.push_back(loop.getPosition());
  // Such a loop may read what an earlier trip wrote through another view.
  SmallVector<utils::IteratorType> iterators = op.getIteratorTypesArray();
  if (llvm::any_of(nest.parallel, [&](Loop loop) {
        return iterators[loop] != utils::IteratorType::parallel;
      }))
    return decline("a reduction loop indexes an output");
  if (llvm::is_contained(nest.extents, 0))
    return decline("one of its loops is empty");
  return nest;
}

LogicalResult Nest::checkForVectors(Decline decline) const {
  if (!reduction.empty() && body->getOperations().size() > maxBodyOps)
    return decline("its body has more than " + Twine(maxBodyOps) + " ops");
  for (const Access &access : llvm::concat<const Access>(inputs, outputs)) {
    if (!isStorable(access.argument.getType()))
      return decline("an operand's elements are not floats of 16 to 64 bits "
                     "or signless integers of 8 to 64 bits");
  }
  for (Operation &op : *body)
    if (!hasVectorForm(op, reassociates))
      return decline("'" + op.getName().getStringRef() +
                     "' in its body has no form on vectors");
  return success();
}

LogicalResult Nest::addEpilogue(linalg::LinalgOp user) {
  auto decline = [](const Twine &) { return failure(); };
  FailureOr<Nest> next = match(user, reassociates, decline);
  if (outputs.size() != 1 || failed(next) || !next->reduction.empty() ||
      failed(next->checkForVectors(decline)))
    return failure();
  const Access &sums = outputs.front();
  auto isSums = [&](const Access &other) {
    return other.buffer == sums.buffer;
  };
  const Access *read = llvm::find_if(next->inputs, isSums);
  if (read == next->inputs.end() || llvm::any_of(next->outputs, isSums) ||
      !read->map.isProjectedPermutation(/*allowZeroInResults=*/true))
    return failure();

  Epilogue added{.body = next->body};
  added.loops.resize(next->extents.size());
  SmallVector<AffineExpr> trips(next->extents.size(),
                                getAffineConstantExpr(0, user.getContext()));
  Loops covered;
  for (auto [theirs, ours] :
       llvm::zip_equal(read->map.getResults(), sums.map.getResults())) {
    auto from = dyn_cast<AffineDimExpr>(theirs);
    auto to = dyn_cast<AffineDimExpr>(ours);
    if (!from || !to || !llvm::is_contained(parallel, to.getPosition()))
      continue;
    covered.push_back(to.getPosition());
    added.loops[from.getPosition()] = to.getPosition();
    trips[from.getPosition()] = to;
  }
  if (covered.size() != parallel.size() ||
      llvm::any_of(next->parallel,
                   [&](Loop loop) { return !added.loops[loop]; }))
    return failure();

  // A transpose is quicker in a kernel of its own than lane by lane.
  if (!parallel.empty() && !next->parallel.empty() &&
      added.loops[next->parallel.back()] != parallel.back() &&
      next->extents[next->parallel.back()] >= minColumns)
    return failure();

  auto translate = [&](const Access &access, SmallVectorImpl<Access> &list) {
    std::optional<Access> translated = Access::match(
        access.buffer,
        access.map.replaceDimsAndSymbols(trips, {}, extents.size(), 0),
        access.argument);
    if (translated)
      list.push_back(*translated);
    return translated.has_value();
  };
  for (const Access &input : next->inputs) {
    if (isSums(input) ? input.map != read->map
                      : !translate(input, added.inputs))
      return failure();
    if (isSums(input))
      added.results.push_back(input.argument);
  }
  for (const Access &output : next->outputs)
    if (!translate(output, added.outputs))
      return failure();
  epilogue = std::move(added);
  return success();
}

Loops Nest::getLoops() const {
  Loops loops = parallel;
  loops.append(reduction);
  return loops;
}

SmallVector<const Access *> Nest::getAccesses() const {
  SmallVector<const Access *> all(llvm::make_pointer_range(inputs));
  llvm::append_range(
      all, llvm::make_pointer_range(epilogue ? epilogue->outputs : outputs));
  if (epilogue)
    llvm::append_range(all, llvm::make_pointer_range(epilogue->inputs));
  return all;
}

void Nest::mergeLoops() {
  BitVector isIndexed(extents.size());
  for (auto index : body->getOps<linalg::IndexOp>())
    isIndexed.set(index.getDim());
  if (epilogue)
    for (auto index : epilogue->body->getOps<linalg::IndexOp>())
      if (std::optional<Loop> loop = epilogue->loops[index.getDim()])
        isIndexed.set(*loop);

  SmallVector<const Access *> accesses = getAccesses();
  SmallVector<int64_t> own = extents;
  for (Loops *loops : {&parallel, &reduction}) {
    for (size_t n = loops->size(); n > 1; --n) {
      Loop outer = (*loops)[n - 2], inner = (*loops)[n - 1];
      if (isIndexed[outer] || isIndexed[inner] ||
          !llvm::all_of(accesses, [&](const Access *access) {
            return access->continues(outer, inner, own[inner]);
          }))
        continue;
      Loop merged = mergedInto[outer] = mergedInto[inner];
      extents[merged] = countTrips({outer, merged});
      extents[outer] = 1;
    }
    llvm::erase_if(*loops, [&](Loop loop) { return mergedInto[loop] != loop; });
  }
}

int64_t Nest::countTrips(ArrayRef<Loop> loops) const {
  int64_t trips = 1;
  for (Loop loop : loops)
    if (ShapedType::isDynamic(extents[loop]) ||
        llvm::MulOverflow(trips, extents[loop], trips))
      return ShapedType::kDynamic;
  return trips;
}

bool Nest::mayReach(Loop loop, int64_t trips) const {
  return ShapedType::isDynamic(extents[loop]) || extents[loop] >= trips;
}

bool Nest::streamsAlong(Loop loop) const {
  auto varying = llvm::make_filter_range(
      inputs, [&](const Access &input) { return input.variesWith(loop); });
  return !varying.empty() && llvm::all_of(varying, [&](const Access &input) {
    return input.isContiguousIn(loop);
  });
}

unsigned Nest::getElementBits() const {
  unsigned bits = 0;
  for (const Access &access : llvm::concat<const Access>(inputs, outputs))
    bits = std::max(bits, access.argument.getType().getIntOrFloatBitWidth());
  for (Operation &op : *body)
    for (Type type : op.getResultTypes())
      bits = std::max(bits, type.isIndex()
                                ? 32
                                : std::min(type.getIntOrFloatBitWidth(), 32U));
  return bits;
}

Operation *Nest::getCombiner() const {
  BlockArgument accumulator = outputs.front().argument;
  if (outputs.size() != 1 || !accumulator.hasOneUse())
    return nullptr;
  Operation *op = *accumulator.user_begin();
  bool isCombiner = op->getNumOperands() == 2 && op->getNumResults() == 1 &&
                    op->hasOneUse() &&
                    *op->user_begin() == body->getTerminator();
  return isCombiner ? op : nullptr;
}

} // namespace mlird::codegen
