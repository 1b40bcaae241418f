//===- NestBuilder.cpp - Emits the loops of a nest ------------------------===//

#include "passes/codegen/Kernels/NestBuilder.h"

#include "passes/codegen/Kernels/Attributes.h"

#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/LLVMIR/LLVMAttrs.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;

namespace mlird::codegen {

SmallVector<int64_t> cutLoops(const Nest &nest, ArrayRef<Loop> loops,
                              int64_t room, int64_t step) {
  SmallVector<int64_t> sizes(loops.size());
  for (auto [loop, size] : llvm::reverse(llvm::zip_equal(loops, sizes))) {
    int64_t extent = nest.extents[loop], steps = room;
    if (ShapedType::isStatic(extent)) {
      int64_t all = llvm::divideCeilSigned(extent, step);
      steps = llvm::divideCeilSigned(all, llvm::divideCeilSigned(all, room));
    }
    size = steps * step;
    bool isWhole = ShapedType::isStatic(extent) && size >= extent;
    size = isWhole ? extent : size;
    room = isWhole ? room / steps : 1;
    step = 1;
  }
  return sizes;
}

NestBuilder::NestBuilder(linalg::LinalgOp op, const Nest &nest,
                         Operation *before)
    : ImplicitLocOpBuilder(op.getLoc(), before), nest(nest),
      position(op.getNumLoops(), getIndex(0)),
      firstOp(position.empty() ? getIndex(0).getDefiningOp()
                               : position.front().getDefiningOp()),
      nextOp(before), extents(op.getNumLoops(), getIndex(1)) {
  for (auto [range, loop] :
       llvm::zip_equal(op.createLoopRanges(*this, getLoc()), nest.mergedInto))
    extents[loop] = createOrFold<arith::MulIOp>(
        extents[loop],
        getValueOrCreateConstantIndexOp(*this, getLoc(), range.size));
  for (const Access *access : nest.getAccesses())
    createView(*access);
  for (auto [begin, end, trips] :
       llvm::zip_equal(position, extents, nest.extents))
    spans.push_back({begin, end, trips});
}

NestBuilder::~NestBuilder() {
  SmallVector<Operation *> ops;
  for (Operation *op = firstOp; op != nextOp; op = op->getNextNode())
    op->walk<WalkOrder::PreOrder>(
        [&](Operation *inner) { ops.push_back(inner); });
  DenseMap<Attribute, Value> constants;
  for (Operation *op : ops) {
    auto constant = dyn_cast<arith::ConstantOp>(op);
    if (!constant)
      continue;
    auto [known, isNew] = constants.try_emplace(constant.getValue(), constant);
    if (!isNew)
      constant.replaceAllUsesWith(known->second);
    else if (op != firstOp)
      op->moveBefore(firstOp);
  }
  for (Operation *op : llvm::reverse(ops))
    if (op->getNumRegions() == 0 && isOpTriviallyDead(op))
      op->erase();
}

Value NestBuilder::getIndex(int64_t value) {
  return arith::ConstantIndexOp::create(*this, value);
}

Value NestBuilder::add(Value index, int64_t offset) {
  if (offset == 0)
    return index;
  return createOrFold<arith::AddIOp>(index, getIndex(offset));
}

Value NestBuilder::add(Value x, Value y) {
  return isZeroInteger(x) ? y : createOrFold<arith::AddIOp>(x, y);
}

Value NestBuilder::subtract(Value x, Value y) {
  return createOrFold<arith::SubIOp>(x, y);
}

Value NestBuilder::multiply(Value index, int64_t factor) {
  return factor == 1 ? index
                     : createOrFold<arith::MulIOp>(index, getIndex(factor));
}

Value NestBuilder::getWholeSteps(Loop loop, int64_t step) {
  Value rest = createOrFold<arith::RemUIOp>(extents[loop], getIndex(step));
  return createOrFold<arith::SubIOp>(extents[loop], rest);
}

Values NestBuilder::getClampedTrips(Loop loop, int64_t count) {
  int64_t extent = nest.extents[loop];
  bool divides = ShapedType::isStatic(extent) && extent % count == 0;
  Values trips = {position[loop]};
  for (int64_t offset = 1; offset < count; ++offset) {
    Value trip = add(position[loop], offset);
    if (!divides)
      trip = arith::MinSIOp::create(*this, trip, add(extents[loop], -1));
    trips.push_back(trip);
  }
  return trips;
}

Values NestBuilder::forRange(Loop loop, Value begin, Value end, int64_t stride,
                             ValueRange initial, Step step) {
  if (isEqualConstantIntOrValue(begin, end))
    return initial;
  // LLVM finds the trip count of a loop from 0 more often.
  auto op = scf::ForOp::create(*this, getIndex(0),
                               createOrFold<arith::SubIOp>(end, begin),
                               getIndex(stride), initial,
                               [](OpBuilder &, Location, Value, ValueRange) {});
  InsertionGuard guard(*this);
  setInsertionPointToEnd(op.getBody());
  Values outside = position;
  position[loop] = createOrFold<arith::AddIOp>(
      op.getInductionVar(), begin, arith::IntegerOverflowFlags::nsw);
  scf::YieldOp::create(*this, step(op.getRegionIterArgs()));
  position = outside;
  return op.getResults();
}

Values NestBuilder::forAll(ArrayRef<Loop> loops, ValueRange initial,
                           Step step) {
  if (loops.empty())
    return step(initial);
  auto runInner = [&](ValueRange carried) {
    return forAll(loops.drop_front(), carried, step);
  };
  // A piece of one trip has its position already.
  Span span = spans[loops.front()];
  if (span.maxTrips == 1)
    return runInner(initial);
  return forRange(loops.front(), span.begin, span.end, 1, initial, runInner);
}

void NestBuilder::forAll(ArrayRef<Loop> loops, function_ref<void()> emit) {
  forAll(loops, {}, [&](ValueRange) {
    emit();
    return Values();
  });
}

Values NestBuilder::forAllRolled(ArrayRef<Loop> loops, ValueRange initial,
                                 Step step) {
  if (loops.empty())
    return step(initial);
  Block *outside = getInsertionBlock();
  return forAll(loops.front(), initial, [&](ValueRange carried) {
    if (getInsertionBlock() != outside)
      keepLoopSmall();
    return forAllRolled(loops.drop_front(), carried, step);
  });
}

void NestBuilder::forAllRolled(ArrayRef<Loop> loops,
                               function_ref<void()> emit) {
  forAllRolled(loops, {}, [&](ValueRange) {
    emit();
    return Values();
  });
}

void NestBuilder::forTiles(Loop loop, Value begin, Value end, int64_t size,
                           function_ref<void()> emit) {
  forRange(loop, begin, end, size, {}, [&](ValueRange) {
    emit();
    return Values();
  });
}

void NestBuilder::forVectors(Lanes lanes, bool isShort,
                             function_ref<void(Lanes)> emit) {
  constexpr int64_t maxUnrolledTrips = 4;
  Loop loop = lanes.loop;
  Span span = spans[loop];
  int64_t extent = nest.extents[loop];
  bool isStatic = ShapedType::isStatic(extent);
  int64_t rest = isStatic ? extent % lanes.count : 0;
  Value whole = getWholeSteps(loop, lanes.count), split = span.end;
  if (!isStatic || rest != 0)
    split = createOrFold<arith::MinSIOp>(whole, span.end);
  forTiles(loop, span.begin, split, lanes.count, [&] {
    if (!isShort || !isStatic || span.maxTrips > maxUnrolledTrips * lanes.count)
      keepLoopSmall();
    emit(lanes);
  });
  if (!isStatic)
    return forTiles(loop, split, span.end, 1, [&] {
      keepLoopSmall();
      emit({loop, 1});
    });
  if (rest == 0)
    return;
  branch(
      createOrFold<arith::CmpIOp>(arith::CmpIPredicate::sgt, span.end, whole),
      [&] {
        llvm::SaveAndRestore moved(position[loop], whole);
        emit({loop, rest});
      });
}

void NestBuilder::forTasks(ValueRange counts, int64_t cycles,
                           function_ref<void(ValueRange)> emit) {
  Value tasks = getIndex(1);
  for (Value count : counts)
    tasks = createOrFold<arith::MulIOp>(tasks, count);
  llvm::SaveAndRestore wholeSpans(spans);
  llvm::SaveAndRestore outside(position);
  if (isOneInteger(tasks))
    return emit(Values(counts.size(), getIndex(0)));
  repeat(getIndex(0), tasks, 1, [&](Value task) {
    getInsertionBlock()->getParentOp()->setAttr(parallelAttribute,
                                                getI64IntegerAttr(cycles));
    emit(delinearize(task, counts));
  });
}

Values NestBuilder::delinearize(Value index, ValueRange counts) {
  Values indices(counts.size(), index);
  for (size_t n = counts.size(); n > 1; --n) {
    indices[n - 1] = createOrFold<arith::RemUIOp>(index, counts[n - 1]);
    indices[0] = index = createOrFold<arith::DivUIOp>(index, counts[n - 1]);
  }
  for (auto [each, count] : llvm::zip_equal(indices, counts))
    if (isOneInteger(count))
      each = getIndex(0);
  return indices;
}

Value NestBuilder::countPieces(Loop loop, int64_t size) {
  return createOrFold<arith::DivUIOp>(add(extents[loop], size - 1),
                                      getIndex(size));
}

void NestBuilder::enterPiece(Loop loop, int64_t size, Value index) {
  if (!nest.mayReach(loop, size + 1))
    return;
  position[loop] = multiply(index, size);
  spans[loop] = size == 1 ? Span{index, add(index, 1), 1}
                          : getPiece(loop, position[loop], getIndex(size));
}

void NestBuilder::branch(Value condition, function_ref<void()> emitThen,
                         function_ref<void()> emitElse) {
  if (std::optional<int64_t> known = getConstantIntValue(condition)) {
    if (function_ref<void()> emit = *known ? emitThen : emitElse)
      emit();
    return;
  }
  auto op = scf::IfOp::create(*this, condition, bool(emitElse));
  InsertionGuard guard(*this);
  std::array emitters{emitThen, emitElse};
  for (auto [region, emit] : llvm::zip_equal(op->getRegions(), emitters)) {
    if (!emit)
      continue;
    llvm::SaveAndRestore outside(position);
    setInsertionPointToStart(&region.front());
    emit();
  }
}

void NestBuilder::repeat(Value begin, Value end, int64_t stride,
                         function_ref<void(Value)> emit) {
  auto op = scf::ForOp::create(*this, begin, end, getIndex(stride));
  InsertionGuard guard(*this);
  llvm::SaveAndRestore outside(position);
  setInsertionPointToStart(op.getBody());
  keepLoopSmall();
  emit(op.getInductionVar());
}

/// One loop moves all the spans, as an odometer does. With a loop for each, the
/// nest is too deep for LLVM to simplify the addresses in the innermost.
void NestBuilder::forPieces(ValueRange sizes, function_ref<void()> emit) {
  SmallVector<std::pair<Loop, Value>> cuts;
  Values begins;
  for (auto [loop, size] : llvm::zip(nest.reduction, sizes)) {
    int64_t trips = spans[loop].maxTrips;
    if (ShapedType::isStatic(trips) &&
        trips <= getConstantIntValue(size).value_or(1))
      continue;
    cuts.emplace_back(loop, size);
    begins.push_back(spans[loop].begin);
  }
  if (cuts.empty())
    return emit();

  auto op = scf::WhileOp::create(
      *this, ValueRange(begins).getTypes(), begins, /*beforeBuilder=*/nullptr,
      [](OpBuilder &b, Location loc, ValueRange next) {
        scf::YieldOp::create(b, loc, next);
      });
  InsertionGuard guard(*this);
  setInsertionPointToEnd(op.getBeforeBody());
  keepLoopSmall();
  SmallVector<Span> whole = spans;
  Values outside = position;
  for (auto [cut, begin] : llvm::zip_equal(cuts, op.getBeforeArguments())) {
    spans[cut.first] = getPiece(cut.first, begin, cut.second);
    position[cut.first] = begin;
  }
  emit();

  Value carries = arith::ConstantIntOp::create(*this, getI1Type(), 1);
  for (auto [cut, next] : llvm::reverse(llvm::zip_equal(cuts, begins))) {
    Span piece = spans[cut.first], all = whole[cut.first];
    next = createOrFold<arith::SelectOp>(carries, piece.end, piece.begin);
    carries = createOrFold<arith::AndIOp>(
        carries, createOrFold<arith::CmpIOp>(arith::CmpIPredicate::sge,
                                             piece.end, all.end));
    if (cut != cuts.front())
      next = arith::SelectOp::create(*this, carries, all.begin, next);
  }
  Value goesOn = arith::XOrIOp::create(
      *this, carries, arith::ConstantIntOp::create(*this, getI1Type(), 1));
  scf::ConditionOp::create(*this, goesOn, begins);
  spans = whole;
  position = outside;
}

Span NestBuilder::getPiece(Loop loop, Value begin, Value size) {
  Value end = arith::AddIOp::create(*this, begin, size,
                                    arith::IntegerOverflowFlags::nsw);
  std::optional<int64_t> trips = getConstantIntValue(size);
  bool isStatic = ShapedType::isStatic(nest.extents[loop]);
  if (!trips || !isStatic || nest.extents[loop] % *trips != 0)
    end = arith::MinSIOp::create(*this, end, spans[loop].end);
  // Of a loop that turns out empty, a piece of one trip has none.
  bool isKnown = trips && (isStatic || *trips > 1);
  return {begin, end, isKnown ? *trips : ShapedType::kDynamic};
}

void NestBuilder::keepLoopSmall() {
  BoolAttr yes = getBoolAttr(true);
  auto noVectors = getAttr<LLVM::LoopVectorizeAttr>(
      yes, nullptr, nullptr, nullptr, nullptr, nullptr, nullptr);
  auto noCopies = getAttr<LLVM::LoopUnrollAttr>(yes, nullptr, nullptr, nullptr,
                                                nullptr, nullptr, nullptr);
  getInsertionBlock()->getParentOp()->setAttr(
      "loop_annotation",
      getAttr<LLVM::LoopAnnotationAttr>(
          nullptr, noVectors, nullptr, noCopies, nullptr, nullptr, nullptr,
          nullptr, nullptr, nullptr, nullptr, nullptr, nullptr, nullptr,
          ArrayRef<LLVM::AccessGroupAttr>()));
}

Value NestBuilder::isFirstPiece() {
  Value skipped = getIndex(0);
  for (Loop loop : nest.reduction)
    skipped = createOrFold<arith::AddIOp>(skipped, spans[loop].begin);
  return arith::CmpIOp::create(*this, arith::CmpIPredicate::eq, skipped,
                               getIndex(0));
}

Value NestBuilder::isLastPiece() {
  Value left = getIndex(0);
  for (Loop loop : nest.reduction)
    left = createOrFold<arith::AddIOp>(
        left, createOrFold<arith::SubIOp>(extents[loop], spans[loop].end));
  return arith::CmpIOp::create(*this, arith::CmpIPredicate::eq, left,
                               getIndex(0));
}

} // namespace mlird::codegen
