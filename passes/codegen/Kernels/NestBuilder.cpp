//===- NestBuilder.cpp - Emits the parts of a nest ------------------------===//

#include "passes/codegen/Kernels/NestBuilder.h"

#include "mlir/Dialect/Affine/Utils.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/LLVMIR/LLVMAttrs.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;

namespace mlird::codegen {

static bool isVector(Value value) { return isa<VectorType>(value.getType()); }

NestBuilder::NestBuilder(linalg::LinalgOp op, const Nest &nest)
    : ImplicitLocOpBuilder(op.getLoc(), op), nest(nest),
      position(op.getNumLoops(), getIndex(0)) {
  for (const Range &range : op.createLoopRanges(*this, getLoc()))
    extents.push_back(
        getValueOrCreateConstantIndexOp(*this, getLoc(), range.size));
  for (auto [begin, end, trips] :
       llvm::zip_equal(position, extents, nest.extents))
    spans.push_back({begin, end, trips});
}

Value NestBuilder::getIndex(int64_t value) {
  return arith::ConstantIndexOp::create(*this, value);
}

Value NestBuilder::add(Value index, int64_t offset) {
  if (offset == 0)
    return index;
  return createOrFold<arith::AddIOp>(index, getIndex(offset));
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

void NestBuilder::forTiles(Loop loop, Value begin, Value end, int64_t size,
                           function_ref<void()> emit) {
  forRange(loop, begin, end, size, {}, [&](ValueRange) {
    emit();
    return Values();
  });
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

Values NestBuilder::getIndices(const Access &access, Loop loop,
                               int64_t offset) {
  Values point = position;
  point[loop] = add(point[loop], offset);
  return llvm::map_to_vector(access.map.getResults(), [&](AffineExpr index) {
    return affine::expandAffineExpr(*this, getLoc(), index, point, {});
  });
}

Value NestBuilder::load(const Access &access, Lanes lanes) {
  if (!isa<MemRefType>(access.buffer.getType()))
    return access.buffer;
  auto loadLane = [&](int64_t lane) -> Value {
    return memref::LoadOp::create(*this, access.buffer,
                                  getIndices(access, lanes.loop, lane));
  };
  if (lanes.count == 1 || !access.variesWith(lanes.loop))
    return loadLane(0);
  auto type = VectorType::get(lanes.count, access.argument.getType());
  if (access.isContiguousIn(lanes.loop))
    return vector::LoadOp::create(*this, type, access.buffer,
                                  getIndices(access, lanes.loop, 0));
  return vector::FromElementsOp::create(
      *this, type, llvm::map_to_vector(llvm::seq(lanes.count), loadLane));
}

void NestBuilder::store(Value value, const Access &access, Lanes lanes) {
  bool isWide = lanes.count > 1 && isVector(value);
  if (isWide && access.isContiguousIn(lanes.loop)) {
    vector::StoreOp::create(*this, value, access.buffer,
                            getIndices(access, lanes.loop, 0));
    return;
  }
  for (int64_t lane : llvm::seq(lanes.count)) {
    Value element = value;
    if (isWide)
      element = vector::ExtractOp::create(*this, value, lane);
    memref::StoreOp::create(*this, element, access.buffer,
                            getIndices(access, lanes.loop, lane));
  }
}

Value NestBuilder::spread(Value value, Lanes lanes) {
  if (lanes.count == 1 || isVector(value))
    return value;
  return vector::BroadcastOp::create(
      *this, VectorType::get(lanes.count, value.getType()), value);
}

Value NestBuilder::getLoopIndex(Loop loop, Lanes lanes) {
  if (loop != lanes.loop || lanes.count == 1)
    return position[loop];
  Value first = spread(position[loop], lanes);
  Value offsets = vector::StepOp::create(*this, first.getType());
  return arith::AddIOp::create(*this, first, offsets);
}

Values NestBuilder::emitBody(IRMapping &arguments, Lanes lanes) {
  auto getOperands = [&](Operation &op) {
    return llvm::map_to_vector(op.getOperands(), [&](Value operand) {
      return arguments.lookupOrDefault(operand);
    });
  };
  auto spreadAll = [&](ValueRange values) -> Values {
    return llvm::map_to_vector(
        values, [&](Value value) { return spread(value, lanes); });
  };
  for (Operation &op : nest.body->without_terminator()) {
    if (auto index = dyn_cast<linalg::IndexOp>(op)) {
      arguments.map(index.getResult(), getLoopIndex(index.getDim(), lanes));
      continue;
    }
    Values operands = getOperands(op);
    bool isWide = lanes.count > 1 && llvm::any_of(operands, isVector);
    if (isWide)
      operands = spreadAll(operands);
    Operation *copy = clone(op, arguments);
    copy->setOperands(operands);
    if (isWide)
      for (Value result : copy->getResults())
        result.setType(VectorType::get(lanes.count, result.getType()));
  }
  return spreadAll(getOperands(*nest.body->getTerminator()));
}

} // namespace mlird::codegen
