//===- NestValues.cpp - Emits the loads, stores and body of a nest --------===//

#include "passes/codegen/Kernels/NestBuilder.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;

namespace mlird::codegen {

using Kind = IndexTerm::Kind;

static bool isVector(Value value) { return isa<VectorType>(value.getType()); }

void NestBuilder::createView(const Access &access) {
  if (access.isScalar())
    return;
  auto type = cast<MemRefType>(access.buffer.getType());
  int64_t offset = type.getStridesAndOffset().second;
  memref::ExtractStridedMetadataOp layout;
  if (ShapedType::isDynamic(offset) ||
      !ShapedType::isStaticShape(access.strides))
    layout = memref::ExtractStridedMetadataOp::create(*this, access.buffer);

  View &view = views[access.argument];
  view.firstOffset =
      ShapedType::isStatic(offset) ? getIndex(offset) : layout.getOffset();
  for (auto [dimension, stride] : llvm::enumerate(access.strides))
    view.strides.push_back(ShapedType::isStatic(stride)
                               ? getIndex(stride)
                               : layout.getStrides()[dimension]);
  for (const IndexTerm &term : access.terms)
    if (term.kind == Kind::Constant)
      view.firstOffset =
          add(view.firstOffset,
              multiply(view.strides[term.dimension], term.factor));
  // It starts where the memory does, so that no offset is negative. Nothing
  // reads its size.
  view.memory = memref::ReinterpretCastOp::create(
      *this,
      MemRefType::get(ShapedType::kDynamic, type.getElementType(),
                      MemRefLayoutAttrInterface(), type.getMemorySpace()),
      access.buffer, getIndexAttr(0),
      ArrayRef<OpFoldResult>(getIndex(INT64_MAX)),
      ArrayRef<OpFoldResult>(getIndexAttr(1)));
}

const NestBuilder::View &NestBuilder::getView(const Access &access) const {
  return views.find(access.argument)->second;
}

Value NestBuilder::getDistance(const Access &access, Loop loop,
                               int64_t multiple) {
  Value trip = position[loop];
  if (std::optional<int64_t> known = getConstantIntValue(trip))
    if (std::optional<int64_t> distance = access.getDistance(loop, *known))
      return getIndex(*distance);
  if (int64_t block = access.getBlock(loop); !block || multiple % block == 0)
    if (std::optional<int64_t> step = access.getDistance(loop, multiple);
        step && *step % multiple == 0)
      return multiply(trip, *step / multiple);

  Value distance = getIndex(0);
  for (const IndexTerm &term : access.terms) {
    if (term.kind == Kind::Constant || term.loop != loop)
      continue;
    Value steps = trip;
    if (term.kind == Kind::Quotient)
      steps = createOrFold<arith::DivUIOp>(trip, getIndex(term.block));
    else if (term.kind == Kind::Remainder)
      steps = createOrFold<arith::RemUIOp>(trip, getIndex(term.block));
    distance = add(distance,
                   createOrFold<arith::MulIOp>(
                       steps, multiply(getView(access).strides[term.dimension],
                                       term.factor)));
  }
  return distance;
}

Value NestBuilder::getOffset(const Access &access, ArrayRef<Loop> loops) {
  Value offset = getView(access).firstOffset;
  for (Loop loop : loops)
    if (access.variesWith(loop) && !isZeroInteger(position[loop]))
      offset = add(offset, getDistance(access, loop));
  return offset;
}

Value NestBuilder::getLaneOffset(const Access &access, Lanes lanes, Value first,
                                 int64_t lane) {
  if (lane == 0)
    return first;
  Value &trip = position[lanes.loop];
  if (access.getBlock(lanes.loop)) {
    llvm::SaveAndRestore moved(trip, add(trip, lane));
    return getOffset(access, nest.getLoops());
  }
  llvm::SaveAndRestore moved(trip, getIndex(lane));
  return add(first, getDistance(access, lanes.loop));
}

Value NestBuilder::loadAt(Value memory, Value offset, int64_t count) {
  if (count == 1)
    return memref::LoadOp::create(*this, memory, offset);
  Type element = cast<MemRefType>(memory.getType()).getElementType();
  return vector::LoadOp::create(*this, VectorType::get(count, element), memory,
                                offset);
}

void NestBuilder::storeAt(Value value, Value memory, Value offset) {
  if (value.getType() == cast<MemRefType>(memory.getType()).getElementType())
    memref::StoreOp::create(*this, value, memory, offset);
  else
    vector::StoreOp::create(*this, value, memory, offset);
}

Value NestBuilder::reserve(Type element, int64_t count) {
  constexpr int64_t cacheLineBytes = 64;
  InsertionGuard guard(*this);
  for (Operation *op = getInsertionBlock()->getParentOp(); op;
       op = op->getParentOp()) {
    if (isa<FunctionOpInterface>(op)) {
      setInsertionPointToStart(&op->getRegion(0).front());
      break;
    }
  }
  return memref::AllocaOp::create(*this, MemRefType::get(count, element),
                                  getI64IntegerAttr(cacheLineBytes));
}

Value NestBuilder::load(const Access &access, Lanes lanes) {
  if (access.isScalar())
    return access.buffer;
  Value memory = getMemory(access), first = getOffset(access, nest.getLoops());
  if (lanes.count == 1 || !access.variesWith(lanes.loop))
    return loadAt(memory, first, 1);
  if (access.isContiguousIn(lanes.loop, lanes.count))
    return loadAt(memory, first, lanes.count);
  return vector::FromElementsOp::create(
      *this, VectorType::get(lanes.count, access.argument.getType()),
      llvm::map_to_vector(llvm::seq(lanes.count), [&](int64_t lane) {
        return loadAt(memory, getLaneOffset(access, lanes, first, lane), 1);
      }));
}

void NestBuilder::store(Value value, const Access &access, Lanes lanes) {
  Value memory = getMemory(access), first = getOffset(access, nest.getLoops());
  if (lanes.count == 1 || access.isContiguousIn(lanes.loop, lanes.count))
    return storeAt(spread(value, lanes), memory, first);
  for (int64_t lane : llvm::seq(lanes.count)) {
    Value element = value;
    if (isVector(value))
      element = vector::ExtractOp::create(*this, value, lane);
    storeAt(element, memory, getLaneOffset(access, lanes, first, lane));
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

Operation *NestBuilder::emitOp(Operation &op, Values operands, Lanes lanes) {
  bool isWide = lanes.count > 1 && llvm::any_of(operands, isVector);
  if (isWide)
    for (Value &operand : operands)
      operand = spread(operand, lanes);
  Operation *copy = clone(op);
  copy->setOperands(operands);
  if (isWide)
    for (Value result : copy->getResults())
      result.setType(VectorType::get(lanes.count, result.getType()));
  return copy;
}

/// `loops` has the nest's loop for each that a linalg.index can name.
Values NestBuilder::emitBlock(Block &block, ArrayRef<std::optional<Loop>> loops,
                              IRMapping &arguments, Lanes lanes) {
  auto getOperands = [&](Operation &op) -> Values {
    return llvm::map_to_vector(op.getOperands(), [&](Value operand) {
      return arguments.lookupOrDefault(operand);
    });
  };
  for (Operation &op : block.without_terminator()) {
    if (auto index = dyn_cast<linalg::IndexOp>(op)) {
      std::optional<Loop> loop = loops[index.getDim()];
      arguments.map(index.getResult(),
                    loop ? getLoopIndex(*loop, lanes) : getIndex(0));
    } else if (op.getNumRegions() != 0) {
      clone(op, arguments);
    } else {
      arguments.map(op.getResults(),
                    emitOp(op, getOperands(op), lanes)->getResults());
    }
  }
  return llvm::map_to_vector(getOperands(*block.getTerminator()),
                             [&](Value value) { return spread(value, lanes); });
}

Values NestBuilder::emitBody(IRMapping &arguments, Lanes lanes) {
  auto loops =
      llvm::to_vector_of<std::optional<Loop>>(llvm::seq<Loop>(position.size()));
  return emitBlock(*nest.body, loops, arguments, lanes);
}

Value NestBuilder::loadStart(const Access &output, Lanes lanes) {
  return spread(nest.start ? nest.start : load(output, lanes), lanes);
}

void NestBuilder::storeResults(ValueRange results, Lanes lanes) {
  Values values = results;
  if (const std::optional<Epilogue> &epilogue = nest.epilogue) {
    IRMapping arguments;
    for (Value argument : epilogue->results)
      arguments.map(argument, results.front());
    for (const Access &access :
         llvm::concat<const Access>(epilogue->inputs, epilogue->outputs))
      if (!access.argument.use_empty())
        arguments.map(access.argument, load(access, lanes));
    values = emitBlock(*epilogue->body, epilogue->loops, arguments, lanes);
  }
  for (auto [value, output] : llvm::zip_equal(
           values, nest.epilogue ? nest.epilogue->outputs : nest.outputs))
    store(value, output, lanes);
}

} // namespace mlird::codegen
