//===- Arithmetic.cpp - Makes undefined behavior show ---------------------===//

// This works on the LLVM dialect, where the ops of arith, index and affine have
// become the same few. What is undefined fails a check. What is only poison
// gets a value made of the unset byte, so it does no harm unless it is used:
//
//   %y = llvm.shl %x, %n : i32   =>   %y = %n < 32 ? %x << %n : unset

#include "passes/plain/Poison.h"
#include "passes/plain/Steps.h"

#include "mlir/Analysis/TopologicalSortUtils.h"

using namespace mlir;

namespace mlird::plain {

static bool isNumber(Type type) {
  auto vector = dyn_cast<VectorType>(type);
  return !(vector && vector.isScalable()) &&
         getElementTypeOrSelf(type).isIntOrFloat();
}

static unsigned getWidth(Value value) {
  return getElementTypeOrSelf(value).getIntOrFloatBitWidth();
}

static Value compare(Builder &b, Predicate predicate, Value x, const APInt &y) {
  Value number = createConstant(b, x.getType(),
                                b.getIntegerAttr(getElementTypeOrSelf(x), y));
  return LLVM::ICmpOp::create(b, predicate, x, number);
}

static Value createUnset(Builder &b, Type type) {
  Type element = getElementTypeOrSelf(type);
  unsigned width = element.getIntOrFloatBitWidth();
  IntegerType bits = b.getIntegerType(width);
  Value value = b.loadUnsetByte();
  if (width < 8)
    value = LLVM::TruncOp::create(b, bits, value);
  if (width > 8) {
    Value ones = createConstant(
        b, bits, b.getIntegerAttr(bits, APInt::getSplat(width, APInt(8, 1))));
    value = LLVM::MulOp::create(b, LLVM::ZExtOp::create(b, bits, value), ones);
  }
  if (element != bits)
    value = LLVM::BitcastOp::create(b, element, value);
  return createSplat(b, type, value);
}

static void requireAll(Builder &b, Value condition, const Twine &problem) {
  if (isa<VectorType>(condition.getType()))
    condition = LLVM::vector_reduce_and::create(b, b.getI1Type(), condition);
  b.require(condition, problem);
}

static void checkDivision(Builder &b, Operation *op) {
  Value x = op->getOperand(0), y = op->getOperand(1);
  unsigned width = getWidth(x);
  if (APInt known; matchPattern(y, m_ConstantInt(&known)) && !known.isZero() &&
                   !known.isAllOnes())
    return;
  requireAll(b, compare(b, Predicate::ne, y, APInt::getZero(width)),
             "an integer is divided by zero");
  if (isa<LLVM::UDivOp, LLVM::URemOp>(op))
    return;
  Value isOther = compare(b, Predicate::ne, x, APInt::getSignedMinValue(width));
  requireAll(
      b,
      b.either(isOther, compare(b, Predicate::ne, y, APInt::getAllOnes(width))),
      "the least integer is divided by -1");
}

/// Each of these gives the mask of where `op` makes poison, or null.
static Value findWideShift(Builder &b, Operation *op) {
  Value amount = op->getOperand(1);
  unsigned width = getWidth(amount);
  if (APInt known;
      matchPattern(amount, m_ConstantInt(&known)) && known.ult(width))
    return nullptr;
  return compare(b, Predicate::ugt, amount, APInt(width, width - 1));
}

/// The float must lie strictly between the integers just outside the range.
static Value findOutOfRange(Builder &b, Operation *op) {
  Value x = op->getOperand(0);
  auto type = cast<FloatType>(getElementTypeOrSelf(x));
  auto test = [&](LLVM::FCmpPredicate predicate, const APInt &limit,
                  llvm::RoundingMode outward) -> Value {
    APFloat number(type.getFloatSemantics());
    number.convertFromAPInt(limit, /*IsSigned=*/true, outward);
    return LLVM::FCmpOp::create(
        b, predicate, x,
        createConstant(b, x.getType(), b.getFloatAttr(type, number)));
  };
  unsigned width = getWidth(op->getResult(0));
  bool isSigned = isa<LLVM::FPToSIOp>(op);
  APInt above = APInt::getOneBitSet(width + 2, width - isSigned);
  APInt below = isSigned ? ~above : APInt::getAllOnes(width + 2);
  Value isTooLow =
      test(LLVM::FCmpPredicate::ule, below, llvm::RoundingMode::TowardNegative);
  Value isTooHigh =
      test(LLVM::FCmpPredicate::uge, above, llvm::RoundingMode::TowardPositive);
  return b.either(isTooLow, isTooHigh);
}

/// Where `undone`, which is made from the result, is not the first operand.
static Value findLoss(Builder &b, Operation *op, Value undone) {
  return LLVM::ICmpOp::create(b, Predicate::ne, undone, op->getOperand(0));
}

static Value findWrap(Builder &b, PoisonFlow &flow, Operation *op,
                      bool isSigned) {
  Value result = op->getResult(0);
  if (isa<LLVM::TruncOp>(op)) {
    Type wide = op->getOperand(0).getType();
    return findLoss(b, op,
                    isSigned ? Value(LLVM::SExtOp::create(b, wide, result))
                             : Value(LLVM::ZExtOp::create(b, wide, result)));
  }
  if (isa<LLVM::ShlOp>(op)) {
    Value amount = op->getOperand(1);
    return findLoss(b, op,
                    isSigned ? Value(LLVM::AShrOp::create(b, result, amount))
                             : Value(LLVM::LShrOp::create(b, result, amount)));
  }
  StringAttr name =
      b.getStringAttr(Twine("llvm.intr.") + (isSigned ? "s" : "u") +
                      op->getName().stripDialect() + ".with.overflow");
  Type pair = LLVM::LLVMStructType::getLiteral(
      b.getContext(), {result.getType(), flow.getMaskType(result.getType())});
  Operation *again = b.create(b.getLoc(), name, op->getOperands(), pair);
  return LLVM::ExtractValueOp::create(b, again->getResult(0),
                                      ArrayRef<int64_t>{1});
}

/// Removes the flags too, or LLVM could conclude that the tests never fail.
static Value findBrokenFlags(Builder &b, PoisonFlow &flow, Operation *op) {
  Value result = op->getResult(0), mask;
  if (auto wraps = dyn_cast<LLVM::IntegerOverflowFlagsInterface>(op)) {
    if (wraps.hasNoSignedWrap())
      mask = findWrap(b, flow, op, /*isSigned=*/true);
    if (wraps.hasNoUnsignedWrap())
      mask = flow.join(mask, findWrap(b, flow, op, /*isSigned=*/false));
    wraps.setOverflowFlags(LLVM::IntegerOverflowFlags::none);
  } else if (auto exact = dyn_cast<LLVM::ExactFlagInterface>(op);
             exact && exact.getIsExact()) {
    Value y = op->getOperand(1);
    mask = findLoss(b, op,
                    isa<LLVM::SDivOp, LLVM::UDivOp>(op)
                        ? Value(LLVM::MulOp::create(b, result, y))
                        : Value(LLVM::ShlOp::create(b, result, y)));
    exact.setIsExact(false);
  } else if (auto bits = dyn_cast<LLVM::DisjointFlagInterface>(op);
             bits && bits.getIsDisjoint()) {
    Value shared = LLVM::AndOp::create(b, op->getOperand(0), op->getOperand(1));
    mask = compare(b, Predicate::ne, shared, APInt::getZero(getWidth(shared)));
    bits.setIsDisjoint(false);
  } else if (auto sign = dyn_cast<LLVM::NonNegFlagInterface>(op);
             sign && sign.getNonNeg()) {
    Value x = op->getOperand(0);
    mask = compare(b, Predicate::slt, x, APInt::getZero(getWidth(x)));
    sign.setNonNeg(false);
  }
  return mask;
}

static Value findOwnPoison(Builder &b, PoisonFlow &flow, Operation *op) {
  if (isa<LLVM::FPToSIOp, LLVM::FPToUIOp>(op))
    return findOutOfRange(b, op);
  if (auto abs = dyn_cast<LLVM::AbsOp>(op); abs && abs.getIsIntMinPoison())
    return compare(b, Predicate::eq, abs.getIn(),
                   APInt::getSignedMinValue(getWidth(abs.getIn())));
  auto leading = dyn_cast<LLVM::CountLeadingZerosOp>(op);
  auto trailing = dyn_cast<LLVM::CountTrailingZerosOp>(op);
  if ((leading && leading.getIsZeroPoison()) ||
      (trailing && trailing.getIsZeroPoison()))
    return compare(b, Predicate::eq, op->getOperand(0),
                   APInt::getZero(getWidth(op->getOperand(0))));
  Value mask;
  if (isa<LLVM::ShlOp, LLVM::LShrOp, LLVM::AShrOp>(op))
    mask = findWideShift(b, op);
  return flow.join(mask, findBrokenFlags(b, flow, op));
}

static Value findNonFinite(Builder &b, PoisonFlow &flow, Operation *op,
                           LLVM::FastmathFlags flags) {
  uint32_t classes = 0;
  if (bitEnumContainsAll(flags, LLVM::FastmathFlags::nnan))
    classes |= llvm::fcNan;
  if (bitEnumContainsAll(flags, LLVM::FastmathFlags::ninf))
    classes |= llvm::fcInf;
  Value result = op->getResult(0), mask;
  SmallVector<Value> values = {result};
  if (!isa<LLVM::SelectOp>(op))
    llvm::append_range(values, op->getOperands());
  for (Value value : values) {
    if (!classes || !isa<FloatType>(getElementTypeOrSelf(value)))
      continue;
    Value found = LLVM::IsFPClass::create(b, flow.getMaskType(value.getType()),
                                          value, classes);
    mask = flow.join(mask, flow.fit(found, result.getType()));
  }
  return mask;
}

static void fillStack(Builder &b, LLVM::AllocaOp alloca) {
  b.setInsertionPointAfter(alloca);
  Value count = alloca.getArraySize();
  if (!count.getType().isInteger(64))
    count = LLVM::ZExtOp::create(b, b.getI64Type(), count);
  Value bytes = b.get(b.multiply(count, b.getBytes(alloca.getElemType())));
  LLVM::MemsetOp::create(b, alloca, b.loadUnsetByte(), bytes,
                         /*isVolatile=*/false);
}

static LLVM::FastmathFlags takeFastmathFlags(Builder &b, Operation *op) {
  auto fast = dyn_cast<LLVM::FastmathFlagsInterface>(op);
  if (!fast)
    return LLVM::FastmathFlags::none;
  LLVM::FastmathFlagsAttr flags = fast.getFastmathAttr();
  op->setAttr(fast.getFastmathAttrName(),
              b.getAttr<LLVM::FastmathFlagsAttr>(LLVM::FastmathFlags::none));
  return flags ? flags.getValue() : LLVM::FastmathFlags::none;
}

static void check(Builder &b, PoisonFlow &flow, Operation *op) {
  b.startAt(op);
  LLVM::FastmathFlags flags = takeFastmathFlags(b, op);
  Value mask = flow.follow(op);
  if (auto alloca = dyn_cast<LLVM::AllocaOp>(op))
    return fillStack(b, alloca);
  if (auto assumption = dyn_cast<LLVM::AssumeOp>(op))
    return b.require(assumption.getCond(), "the assumption does not hold");
  if (op->getNumResults() != 1)
    return;
  Value result = op->getResult(0);
  if (!isNumber(result.getType()))
    return flow.setMask(result, mask);
  if (isa<LLVM::PoisonOp, LLVM::UndefOp>(op)) {
    Value unset = createUnset(b, result.getType());
    flow.setUnset(unset);
    result.replaceAllUsesWith(unset);
    return op->erase();
  }
  if (isa<LLVM::SDivOp, LLVM::SRemOp, LLVM::UDivOp, LLVM::URemOp>(op))
    checkDivision(b, op);

  SmallVector<OpOperand *> uses(llvm::make_pointer_range(result.getUses()));
  b.setInsertionPointAfter(op);
  Value own = findOwnPoison(b, flow, op);
  mask = flow.join(mask, own);
  mask = flow.join(mask, findNonFinite(b, flow, op, flags));
  // Upstream puts flags on all arithmetic of indices, and reorders it freely.
  if (own && (!isa<LLVM::AddOp, LLVM::SubOp, LLVM::MulOp>(op) ||
              getWidth(result) < 64)) {
    result = LLVM::SelectOp::create(b, own, createUnset(b, result.getType()),
                                    result);
    for (OpOperand *use : uses)
      use->set(result);
  }
  flow.setMask(result, mask);
}

LogicalResult checkArithmetic(ModuleOp module) {
  SmallVector<Operation *> ops;
  for (auto function : module.getOps<LLVM::LLVMFuncOp>())
    for (Block *block : getBlocksSortedByDominance(function.getBody()))
      llvm::append_range(ops, llvm::make_pointer_range(*block));
  Builder b(module);
  PoisonFlow flow(b, module);
  for (Operation *op : ops)
    check(b, flow, op);
  return success();
}

} // namespace mlird::plain
