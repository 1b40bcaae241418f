//===- Arithmetic.cpp - Makes undefined behavior show ---------------------===//

// This works on the LLVM dialect, where the ops of arith, index and affine have
// become the same few. What is undefined fails a check. What is only poison
// gets a value made of the unset byte, so it does no harm unless it is used:
//
//   %y = llvm.shl %x, %n : i32   =>   %y = %n < 32 ? %x << %n : unset

#include "passes/plain/Builder.h"
#include "passes/plain/Steps.h"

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

/// `type` is that of `number`, or a vector of it.
static Value createConstant(Builder &b, Type type, Attribute number) {
  auto vector = dyn_cast<VectorType>(type);
  return LLVM::ConstantOp::create(
      b, type, vector ? DenseElementsAttr::get(vector, number) : number);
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
  auto vector = dyn_cast<VectorType>(type);
  if (!vector)
    return value;
  Value zeros = LLVM::ZeroOp::create(b, type);
  value = LLVM::InsertElementOp::create(b, zeros, value, b.get(b.word(0)));
  return LLVM::ShuffleVectorOp::create(
      b, value, zeros, SmallVector<int32_t>(vector.getNumElements()));
}

static void poisonUnless(Builder &b, Value isDefined, Operation *op) {
  Value result = op->getResult(0);
  b.setInsertionPointAfter(op);
  auto choice = LLVM::SelectOp::create(b, isDefined, result,
                                       createUnset(b, result.getType()));
  result.replaceAllUsesExcept(choice, choice);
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

static void checkShift(Builder &b, Operation *op) {
  Value amount = op->getOperand(1);
  unsigned width = getWidth(amount);
  if (APInt known;
      matchPattern(amount, m_ConstantInt(&known)) && known.ult(width))
    return;
  poisonUnless(b, compare(b, Predicate::ule, amount, APInt(width, width - 1)),
               op);
}

/// The float must lie strictly between the integers just outside the range.
static void checkConversion(Builder &b, Operation *op) {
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
  Value isHighEnough =
      test(LLVM::FCmpPredicate::ogt, below, llvm::RoundingMode::TowardNegative);
  Value isLowEnough =
      test(LLVM::FCmpPredicate::olt, above, llvm::RoundingMode::TowardPositive);
  poisonUnless(b, b.both(isHighEnough, isLowEnough), op);
}

/// Repeats an op that promises not to wrap in twice as many bits. Those on 64
/// bits are mostly addresses, which would make every loop slow.
template <typename Extension>
static void checkWrap(Builder &b, Operation *op) {
  Value result = op->getResult(0);
  Type wide = b.getIntegerType(2 * getWidth(result));
  if (auto vector = dyn_cast<VectorType>(result.getType()))
    wide = vector.clone(wide);
  b.setInsertionPointAfter(op);
  Value x = Extension::create(b, wide, op->getOperand(0));
  Value y = Extension::create(b, wide, op->getOperand(1));
  Value exact =
      b.create(b.getLoc(), op->getName().getIdentifier(), {x, y}, wide)
          ->getResult(0);
  Value back = Extension::create(
      b, wide, LLVM::TruncOp::create(b, result.getType(), exact));
  Value fits = LLVM::ICmpOp::create(b, Predicate::eq, exact, back);
  auto choice =
      LLVM::SelectOp::create(b, fits, result, createUnset(b, result.getType()));
  result.replaceAllUsesExcept(choice, choice);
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

static void check(Builder &b, Operation *op) {
  b.startAt(op);
  if (auto fast = dyn_cast<LLVM::FastmathFlagsInterface>(op))
    op->setAttr(fast.getFastmathAttrName(),
                b.getAttr<LLVM::FastmathFlagsAttr>(LLVM::FastmathFlags::none));
  if (auto alloca = dyn_cast<LLVM::AllocaOp>(op))
    return fillStack(b, alloca);
  if (op->getNumResults() != 1 || !isNumber(op->getResult(0).getType()))
    return;
  if (isa<LLVM::SDivOp, LLVM::SRemOp, LLVM::UDivOp, LLVM::URemOp>(op))
    return checkDivision(b, op);
  if (isa<LLVM::ShlOp, LLVM::LShrOp, LLVM::AShrOp>(op))
    return checkShift(b, op);
  if (isa<LLVM::FPToSIOp, LLVM::FPToUIOp>(op))
    return checkConversion(b, op);
  if (isa<LLVM::PoisonOp, LLVM::UndefOp>(op)) {
    op->getResult(0).replaceAllUsesWith(
        createUnset(b, op->getResult(0).getType()));
    return op->erase();
  }
  if (!isa<LLVM::AddOp, LLVM::SubOp, LLVM::MulOp>(op) ||
      getWidth(op->getResult(0)) >= 64)
    return;
  auto flags = cast<LLVM::IntegerOverflowFlagsInterface>(op);
  if (flags.hasNoSignedWrap())
    checkWrap<LLVM::SExtOp>(b, op);
  if (flags.hasNoUnsignedWrap())
    checkWrap<LLVM::ZExtOp>(b, op);
}

LogicalResult checkArithmetic(ModuleOp module) {
  SmallVector<Operation *> ops;
  for (auto function : module.getOps<LLVM::LLVMFuncOp>())
    for (Operation &op : function.getBody().getOps())
      ops.push_back(&op);
  Builder b(module);
  for (Operation *op : ops)
    check(b, op);
  return success();
}

} // namespace mlird::plain
