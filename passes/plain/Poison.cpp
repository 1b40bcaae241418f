//===- Poison.cpp - Follows poison through a function ---------------------===//

// A value that is made of the unset byte does not always show: a comparison can
// give the same for any byte. So the library also says what became of poison.
// What a select discards has no fate:
//
//   %y = shl %x, %n                %y.mask = %n >= 32
//   %z = select %c, %y, %w    =>   %z.mask = %c ? %y.mask : false
//   store %z                       fates |= %z.mask ? Kept : 0

#include "passes/plain/Poison.h"

#include "passes/codegen/Library/Description.h"
#include "passes/codegen/ToLLVM/Steps.h"

using namespace mlir;

namespace mlird::plain {

Value createConstant(Builder &b, Type type, Attribute number) {
  auto vector = dyn_cast<VectorType>(type);
  return LLVM::ConstantOp::create(
      b, type, vector ? DenseElementsAttr::get(vector, number) : number);
}

Value createSplat(Builder &b, Type type, Value lane) {
  auto vector = dyn_cast<VectorType>(type);
  if (!vector)
    return lane;
  Value zeros = LLVM::ZeroOp::create(b, type);
  Value first = LLVM::InsertElementOp::create(b, zeros, lane, b.get(b.word(0)));
  return LLVM::ShuffleVectorOp::create(
      b, first, zeros, SmallVector<int32_t>(vector.getDimSize(0)));
}

Type PoisonFlow::getMaskType(Type type) {
  if (auto vector = dyn_cast<VectorType>(type))
    return vector.clone(b.getI1Type());
  return b.getI1Type();
}

Value PoisonFlow::createMask(Type type, bool isPoison) {
  return createConstant(b, getMaskType(type), b.getBoolAttr(isPoison));
}

Value PoisonFlow::getMask(Value value) {
  Value mask = masks.lookup(value);
  return mask ? mask : createMask(value.getType(), false);
}

void PoisonFlow::setUnset(Value value) {
  setMask(value, createMask(value.getType(), true));
  unset.insert(value);
}

Value PoisonFlow::fit(Value mask, Type type) {
  if (!mask || mask.getType() == getMaskType(type))
    return mask;
  if (isa<VectorType>(mask.getType()))
    mask = LLVM::vector_reduce_or::create(b, b.getI1Type(), mask);
  return createSplat(b, getMaskType(type), mask);
}

Value PoisonFlow::join(Value first, Value second) {
  if (!first || !second)
    return first ? first : second;
  return LLVM::SelectOp::create(b, first, first, second);
}

Value PoisonFlow::followShuffle(LLVM::ShuffleVectorOp op) {
  // A broadcast starts from poison, but should not give all its users masks.
  auto insert = op.getV1().getDefiningOp<LLVM::InsertElementOp>();
  if (insert && isZeroInteger(insert.getPosition()) &&
      llvm::all_of(op.getMask(), [](int32_t lane) { return lane == 0; }))
    return fit(masks.lookup(insert.getValue()), op.getType());
  auto lanes = llvm::map_to_vector(
      op.getMask(), [](int32_t lane) { return std::max(lane, 0); });
  Value first = getMask(op.getV1()), second = getMask(op.getV2());
  return LLVM::ShuffleVectorOp::create(b, first, second, lanes);
}

static bool isUse(OpOperand &use) {
  Operation *op = use.getOwner();
  if (isa<LLVM::ReturnOp>(op))
    return op->getParentOp()->hasAttr(codegen::entryAttribute);
  if (isa<LLVM::CondBrOp, LLVM::SwitchOp, LLVM::LoadOp>(op))
    return use.getOperandNumber() == 0;
  return isa<LLVM::StoreOp>(op) && use.getOperandNumber() == 1;
}

void PoisonFlow::note(OpOperand &use) {
  Value mask = masks.lookup(use.get());
  Fate fate = isUse(use) ? Used : Kept;
  if (!mask || (fate == Kept && unset.contains(use.get())))
    return;
  Type byte = b.getI8Type();
  if (!fates) {
    auto outside = OpBuilder::atBlockEnd(module.getBody());
    fates = LLVM::GlobalOp::create(
        outside, module.getLoc(), byte, /*isConstant=*/false,
        LLVM::Linkage::External, poisonFatesName, b.getI8IntegerAttr(0));
  }
  Value bit = LLVM::ZExtOp::create(b, byte, fit(mask, byte));
  bit = LLVM::MulOp::create(
      b, bit, createConstant(b, byte, b.getI8IntegerAttr(int8_t(fate))));
  Value address = LLVM::AddressOfOp::create(b, fates);
  Value earlier = LLVM::LoadOp::create(b, byte, address);
  LLVM::StoreOp::create(b, LLVM::OrOp::create(b, earlier, bit), address);
}

Value PoisonFlow::follow(Operation *op) {
  if (llvm::none_of(op->getOperands(),
                    [&](Value operand) { return masks.contains(operand); }))
    return nullptr;
  if (op->getNumResults() != 1 || !isMemoryEffectFree(op)) {
    for (OpOperand &use : op->getOpOperands())
      note(use);
    return nullptr;
  }
  auto spread = [&](Value operand) {
    return fit(masks.lookup(operand), op->getResult(0).getType());
  };
  if (auto shuffle = dyn_cast<LLVM::ShuffleVectorOp>(op))
    return followShuffle(shuffle);
  if (auto select = dyn_cast<LLVM::SelectOp>(op)) {
    Value x = getMask(select.getTrueValue()),
          y = getMask(select.getFalseValue());
    Value chosen = LLVM::SelectOp::create(b, select.getCondition(), x, y);
    return join(spread(select.getCondition()), chosen);
  }
  if (auto insert = dyn_cast<LLVM::InsertElementOp>(op)) {
    Value lanes = getMask(insert.getVector()),
          lane = getMask(insert.getValue());
    lanes = LLVM::InsertElementOp::create(b, lanes, lane, insert.getPosition());
    return join(spread(insert.getPosition()), lanes);
  }
  if (auto extract = dyn_cast<LLVM::ExtractElementOp>(op)) {
    Value lane = LLVM::ExtractElementOp::create(b, getMask(extract.getVector()),
                                                extract.getPosition());
    return join(spread(extract.getPosition()), lane);
  }
  Value mask;
  for (Value operand : op->getOperands())
    mask = join(mask, spread(operand));
  return mask;
}

} // namespace mlird::plain
