//===- PlaceResults.cpp - Computes a tensor inside a larger one -----------===//
//
//   %r = linalg.exp outs(%empty)            %s = extract_slice %whole[1]
//   %w = insert_slice %r into %whole[1] =>  %r = linalg.exp outs(%s)
//                                           %w = insert_slice %r into %whole[1]
//
// Bufferization drops an insert that only puts a slice back.
//
//===----------------------------------------------------------------------===//

#include "passes/codegen/Graph/Steps.h"
#include "passes/codegen/Layouts/Borders.h"
#include "passes/codegen/Layouts/Tensors.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"

using namespace mlir;
using tensor::EmptyOp;
using tensor::InsertSliceOp;

namespace mlird::codegen {

/// Bufferization compares each slice that is written with those around it, and
/// with those that are still to be read. These bounds keep its time linear.
constexpr int maxDepth = 3, maxSharedParts = 16;

namespace {

/// The inserts that build one tensor from a blank one.
using Chain = SmallVector<InsertSliceOp>;

class Placer {
public:
  explicit Placer(Block &block) : block(block) {}
  void run();

private:
  /// A tensor that is written into `root`, and into nothing else.
  struct Origin {
    EmptyOp root;
    /// How many pads and concatenations are nested in it.
    int depth = 0;
  };

  void place(Chain chain);
  void placeEarly(Chain &chain);
  void placeLate(InsertSliceOp insert);
  bool mayPlace(Value part) const;
  bool isAvailable(Value value, Operation *point);
  void start(Operation *point);
  void writeIntoSlice(InsertSliceOp insert, Operation *point);
  linalg::LinalgOp findReductionBefore(Value tensor);

  Block &block;
  /// Those of the ops before any were moved. To ask the block after each change
  /// would take quadratic time.
  DenseMap<Operation *, int64_t> positions;
  DenseMap<Value, Origin> origins;

  // The chain that is being placed.
  Value blank, whole;
  Origin origin;
  InsertSliceOp onlyInsert;
  int sharedParts = 0;
};

} // namespace

static EmptyOp getEmptyUnder(Value blank) {
  if (auto fill = blank.getDefiningOp<linalg::FillOp>())
    blank = fill.output();
  return blank.getDefiningOp<EmptyOp>();
}

/// Gives `op` blank destinations of its own, right before it. A shared one
/// would have to be copied.
static void renewDestinations(DestinationStyleOpInterface op) {
  ImplicitLocOpBuilder b(op->getLoc(), op);
  for (OpOperand &init : op.getDpsInitsMutable())
    if (isa<RankedTensorType>(init.get().getType()) &&
        layouts::isBlank(init.get()))
      init.set(layouts::createBlankLike(b, init.get(),
                                        layouts::getSizes(b, init.get())));
}

/// Whether the parts have static places that do not overlap, so that they may
/// be written in any order, and before any check of their sizes.
static bool hasFixedPlaces(const Chain &chain, EmptyOp empty) {
  for (InsertSliceOp insert : chain)
    for (auto [offset, size, stride, total] :
         llvm::zip_equal(insert.getMixedOffsets(), insert.getMixedSizes(),
                         insert.getMixedStrides(), empty.getMixedSizes())) {
      bool isWhole =
          isZeroInteger(offset) && isOneInteger(stride) && size == total;
      if (isa<Value>(offset) || isa<Value>(stride) ||
          (!isWhole && (isa<Value>(size) || isa<Value>(total))))
        return false;
    }
  auto areInSequence = [&](int64_t dim) {
    int64_t end = 0;
    for (InsertSliceOp insert : chain) {
      if (insert.isDynamicOffset(dim) || insert.isDynamicSize(dim) ||
          insert.getStaticStrides()[dim] != 1 ||
          insert.getStaticOffsets()[dim] < end)
        return false;
      end = insert.getStaticOffsets()[dim] + insert.getStaticSizes()[dim];
    }
    return true;
  };
  return chain.size() == 1 ||
         llvm::any_of(llvm::seq(empty.getType().getRank()), areInSequence);
}

/// Makes the constants among the offsets and strides static.
static void foldPlace(InsertSliceOp insert) {
  auto fold = [](SmallVector<OpFoldResult> list, SmallVector<Value> &values) {
    (void)foldDynamicIndexList(list, /*onlyNonNegative=*/true);
    SmallVector<int64_t> numbers;
    dispatchIndexOpFoldResults(list, values, numbers);
    return numbers;
  };
  SmallVector<Value> offsets, strides;
  SmallVector<int64_t> staticOffsets = fold(insert.getMixedOffsets(), offsets);
  SmallVector<int64_t> staticStrides = fold(insert.getMixedStrides(), strides);
  // The verifier checks only static places.
  if (!verifyInBoundsSlice(insert.getType().getShape(), staticOffsets,
                           insert.getStaticSizes(), staticStrides)
           .isValid)
    return;
  insert.setStaticOffsets(staticOffsets);
  insert.getOffsetsMutable().assign(offsets);
  insert.setStaticStrides(staticStrides);
  insert.getStridesMutable().assign(strides);
}

bool Placer::mayPlace(Value part) const {
  return origins.contains(part) &&
         (part.hasOneUse() || sharedParts < maxSharedParts);
}

bool Placer::isAvailable(Value value, Operation *point) {
  Operation *op = value.getDefiningOp();
  if (!op || op->getBlock() != &block)
    return true;
  if (op->hasTrait<OpTrait::ConstantLike>()) {
    op->moveBefore(&block, block.begin());
    return true;
  }
  auto position = positions.find(op);
  return position != positions.end() && position->second < positions[point];
}

/// The reduction that shares a kernel with the op that defines `tensor`.
/// Nothing should come between the two.
linalg::LinalgOp Placer::findReductionBefore(Value tensor) {
  auto user = tensor.getDefiningOp<linalg::LinalgOp>();
  linalg::LinalgOp last;
  if (!user || user.getNumReductionLoops() != 0)
    return last;
  for (Value input : user.getDpsInputs())
    if (auto op = input.getDefiningOp<linalg::LinalgOp>();
        op && origins.contains(input) && input.hasOneUse() &&
        op.getNumReductionLoops() != 0 && isMemoryEffectFree(op) &&
        (!last || positions[last] < positions[op]))
      last = op;
  return last;
}

/// Makes the large tensor anew, before `point`.
void Placer::start(Operation *point) {
  ImplicitLocOpBuilder b(blank.getLoc(), point);
  whole = origin.root = cast<EmptyOp>(b.clone(*getEmptyUnder(blank)));
  positions[origin.root] = positions.lookup(point);
  if (auto fill = blank.getDefiningOp<linalg::FillOp>())
    whole = onlyInsert
                ? layouts::fillBorders(b, origin.root, fill.value(), onlyInsert)
                : linalg::FillOp::create(b, fill.value(), whole).getResult(0);
}

/// Has the source of `insert` computed in a slice that is taken before `point`.
void Placer::writeIntoSlice(InsertSliceOp insert, Operation *point) {
  Origin part = origins.lookup(insert.getSource());
  origins.erase(insert.getSource());
  sharedParts += !insert.getSource().hasOneUse();
  OpBuilder b(point);
  Value slice = tensor::ExtractSliceOp::create(
      b, insert.getLoc(), insert.getSourceType(), whole,
      insert.getMixedOffsets(), insert.getMixedSizes(),
      insert.getMixedStrides());
  part.root.replaceAllUsesWith(slice);
  origin.depth = std::max(origin.depth, part.depth + 1);
}

/// Moves the inserts up to the ops that compute their parts, and leaves in
/// `chain` those that cannot go there.
void Placer::placeEarly(Chain &chain) {
  auto getEnd = [&](InsertSliceOp insert) {
    return positions.lookup(insert.getSource().getDefiningOp());
  };
  llvm::sort(chain, [&](InsertSliceOp x, InsertSliceOp y) {
    return std::pair(getEnd(x), positions.lookup(x)) <
           std::pair(getEnd(y), positions.lookup(y));
  });
  SmallVector<Value> needed(getEmptyUnder(blank).getDynamicSizes());
  if (auto fill = blank.getDefiningOp<linalg::FillOp>())
    needed.push_back(fill.value());
  int64_t lastEnd = -1;
  auto canStartAt = [&](Operation *point) {
    return positions[point] > lastEnd && llvm::all_of(needed, [&](Value value) {
             return isAvailable(value, point);
           });
  };
  llvm::erase_if(chain, [&](InsertSliceOp insert) {
    Value part = insert.getSource();
    Operation *point = origins.lookup(part).root;
    if (!mayPlace(part) ||
        !llvm::equal(point->getOperands(), insert.getSizes()) ||
        !canStartAt(point))
      return false;
    if (linalg::LinalgOp reduction = findReductionBefore(part))
      if (EmptyOp earlier = origins[reduction->getResult(0)].root;
          canStartAt(earlier))
        point = earlier;
    if (!whole)
      start(point);
    writeIntoSlice(insert, point);
    insert->moveAfter(part.getDefiningOp());
    insert.getDestMutable().assign(whole);
    whole = insert;
    positions[insert] = lastEnd = getEnd(insert);
    return true;
  });
}

/// Moves the op that computes the part down to `insert`, unless it has an
/// earlier user.
void Placer::placeLate(InsertSliceOp insert) {
  Value part = insert.getSource();
  if (int64_t end = positions.lookup(whole.getDefiningOp());
      end > positions.lookup(insert)) {
    insert->moveAfter(whole.getDefiningOp());
    positions[insert] = end;
  }
  insert.getDestMutable().assign(whole);
  auto producer = part.getDefiningOp<linalg::LinalgOp>();
  auto isEarlier = [&](Operation *user) {
    return user != insert &&
           positions.lookup(block.findAncestorOpInBlock(*user)) <=
               positions.lookup(insert);
  };
  if (producer && mayPlace(part) && isMemoryEffectFree(producer) &&
      llvm::none_of(part.getUsers(), isEarlier)) {
    linalg::LinalgOp reduction = findReductionBefore(part);
    writeIntoSlice(insert, insert);
    for (linalg::LinalgOp op : {reduction, producer}) {
      if (!op)
        continue;
      if (auto fill = op.getDpsInits()[0].getDefiningOp<linalg::FillOp>()) {
        if (EmptyOp empty = getEmptyUnder(fill.getResult(0)))
          empty->moveBefore(insert);
        fill->moveBefore(insert);
      }
      op->moveBefore(insert);
    }
  }
  whole = insert;
}

void Placer::place(Chain chain) {
  blank = chain.front().getDest();
  whole = nullptr;
  origin = {};
  sharedParts = 0;
  onlyInsert = chain.size() == 1 ? chain.front() : nullptr;
  InsertSliceOp last = chain.back();
  SmallVector<OpOperand *> uses(llvm::make_pointer_range(last->getUses()));
  llvm::for_each(chain, foldPlace);

  Chain rest = chain;
  if (hasFixedPlaces(chain, getEmptyUnder(blank)))
    placeEarly(rest);
  DenseSet<Operation *> isLeft(rest.begin(), rest.end());
  for (InsertSliceOp insert : chain) {
    if (!isLeft.contains(insert))
      continue;
    if (!whole)
      start(insert);
    placeLate(insert);
  }
  for (OpOperand *use : uses)
    use->set(whole);
  if (origin.depth < maxDepth)
    origins[whole] = origin;
}

void Placer::run() {
  for (auto op : block.getOps<DestinationStyleOpInterface>())
    if (isa<linalg::LinalgOp, InsertSliceOp>(*op) &&
        layouts::hasPlainTensors(op))
      renewDestinations(op);

  SmallVector<Chain> chains;
  for (auto [position, op] : llvm::enumerate(block)) {
    positions[&op] = int64_t(position) + 1;
    if (!layouts::hasPlainTensors(&op) || op.getNumResults() != 1)
      continue;
    if (auto nest = dyn_cast<linalg::LinalgOp>(op);
        nest && layouts::isBlank(nest.getDpsInits()[0]))
      origins[op.getResult(0)] = {getEmptyUnder(nest.getDpsInits()[0])};
    auto insert = dyn_cast<InsertSliceOp>(op);
    if (insert && layouts::isBlank(insert.getDest()))
      chains.push_back(layouts::getInsertChain(insert));
  }
  // An inner chain ends before the one that it goes into.
  llvm::sort(chains, [&](const Chain &x, const Chain &y) {
    return positions.lookup(x.back()) < positions.lookup(y.back());
  });
  for (Chain &chain : chains)
    place(std::move(chain));
}

/// Otherwise a tensor would be allocated only to be asked for its size.
static void foldSizeOfEmpty(tensor::DimOp op) {
  auto empty = op.getSource().getDefiningOp<EmptyOp>();
  std::optional<int64_t> dim = op.getConstantIndex();
  if (empty && dim && *dim >= 0 && *dim < empty.getType().getRank() &&
      empty.getType().isDynamicDim(*dim))
    op.replaceAllUsesWith(empty.getDynamicSize(*dim));
}

LogicalResult placeResults(ModuleOp module) {
  for (auto function : module.getOps<func::FuncOp>()) {
    function.walk(foldSizeOfEmpty);
    bool hasChanged = false;
    function.walk([&](Block *block) {
      if (llvm::none_of(block->getOps<DestinationStyleOpInterface>(),
                        [](Operation *op) { return op->getNumResults(); }))
        return;
      Placer(*block).run();
      hasChanged = true;
    });
    if (hasChanged)
      layouts::eraseDeadOps(function);
  }
  return success();
}

} // namespace mlird::codegen
