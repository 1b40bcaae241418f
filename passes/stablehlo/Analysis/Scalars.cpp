//===- Scalars.cpp - Evaluates scalar integer ops -------------------------===//

#include "passes/stablehlo/Analysis/Scalars.h"

#include "passes/stablehlo/IR/Ops.h"

#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using llvm::CmpInst;
using mlird::loops::Term;

namespace mlird::stablehlo {

bool holdsSignedIntegers(Type type) {
  Type element = getElementTypeOrSelf(type);
  return !element.isUnsignedInteger() && !element.isInteger(1);
}

static Term evaluateCompare(CompareOp op, const Term &lhs, const Term &rhs) {
  Type type = op.getLhs().getType();
  bool isSigned = holdsSignedIntegers(type);
  ComparisonType stated = op.getCompareType().value_or(ComparisonType::NOTYPE);
  if (type != op.getRhs().getType() ||
      (stated != ComparisonType::NOTYPE &&
       stated !=
           (isSigned ? ComparisonType::SIGNED : ComparisonType::UNSIGNED)))
    return {};
  switch (op.getComparisonDirection()) {
  case ComparisonDirection::EQ:
    return lhs.compare(CmpInst::ICMP_EQ, rhs);
  case ComparisonDirection::NE:
    return lhs.compare(CmpInst::ICMP_NE, rhs);
  case ComparisonDirection::GE:
    return lhs.compare(isSigned ? CmpInst::ICMP_SGE : CmpInst::ICMP_UGE, rhs);
  case ComparisonDirection::GT:
    return lhs.compare(isSigned ? CmpInst::ICMP_SGT : CmpInst::ICMP_UGT, rhs);
  case ComparisonDirection::LE:
    return lhs.compare(isSigned ? CmpInst::ICMP_SLE : CmpInst::ICMP_ULE, rhs);
  case ComparisonDirection::LT:
    return lhs.compare(isSigned ? CmpInst::ICMP_SLT : CmpInst::ICMP_ULT, rhs);
  }
  return {};
}

static Term evaluateConvert(Operation *op, const Term &x, unsigned width) {
  Type from = op->getOperand(0).getType();
  std::optional<unsigned> fromWidth = loops::getScalarWidth(from);
  if (!fromWidth)
    return {};
  if (width == 1 && *fromWidth > 1)
    return x.compare(CmpInst::ICMP_NE, APInt(*fromWidth, 0));
  return x.resize(width, holdsSignedIntegers(from));
}

static Term evaluateDimensionSize(GetDimensionSizeOp op, unsigned width) {
  auto type = dyn_cast<RankedTensorType>(op.getOperand().getType());
  uint64_t dimension = op.getDimension();
  if (!type || dimension >= type.getShape().size() ||
      type.isDynamicDim(dimension) ||
      !llvm::isIntN(width, type.getDimSize(dimension)))
    return {};
  return APInt(width, type.getDimSize(dimension));
}

static Term evaluateUnary(Operation *op, const Term &x, unsigned width,
                          bool isSigned) {
  if (isa<NotOp>(op))
    return width == 1 ? x.logicalNot()
                      : x.negate().add(APInt::getAllOnes(width));
  if (isa<NegOp>(op) && width > 1)
    return x.negate();
  const APInt *a = x.getConstant();
  if (!a || !isSigned)
    return {};
  if (isa<AbsOp>(op))
    return a->abs();
  if (isa<SignOp>(op))
    return a->isNegative() ? APInt::getAllOnes(width)
                           : APInt(width, !a->isZero());
  return {};
}

static Term evaluateConstants(Operation *op, const APInt &a, const APInt &b,
                              bool isSigned) {
  if (isa<AndOp>(op))
    return a & b;
  if (isa<OrOp>(op))
    return a | b;
  if (isa<XorOp>(op))
    return a ^ b;
  if (isa<MinOp, MaxOp>(op))
    return (isSigned ? a.slt(b) : a.ult(b)) == isa<MinOp>(op) ? a : b;
  if (isa<ShiftLeftOp>(op))
    return a.shl(b);
  if (isa<ShiftRightLogicalOp>(op))
    return a.lshr(b);
  if (isa<ShiftRightArithmeticOp>(op))
    return a.ashr(b);
  if (b.isZero() || (isSigned && a.isMinSignedValue() && b.isAllOnes()))
    return {};
  if (isa<DivOp>(op))
    return isSigned ? a.sdiv(b) : a.udiv(b);
  if (isa<RemOp>(op))
    return isSigned ? a.srem(b) : a.urem(b);
  return {};
}

static Term evaluateBinary(Operation *op, const Term &x, const Term &y,
                           unsigned width, bool isSigned) {
  // On truth values, add is `or` and multiply is `and`.
  if (width == 1 && isa<AndOp, MulOp>(op))
    return x.logicalAnd(y);
  if (width == 1 && isa<OrOp, AddOp>(op))
    return x.logicalNot().logicalAnd(y.logicalNot()).logicalNot();
  if (isa<AddOp>(op))
    return x.add(y);
  if (isa<SubtractOp>(op) && width > 1)
    return x.subtract(y);
  if (isa<MulOp>(op))
    return x.multiply(y);
  if (!x.getConstant() || !y.getConstant())
    return {};
  return evaluateConstants(op, *x.getConstant(), *y.getConstant(), isSigned);
}

Term evaluateScalarOp(Operation *op, ArrayRef<Term> x) {
  if (op->getNumResults() != 1)
    return {};
  Type type = op->getResult(0).getType();
  std::optional<unsigned> width = loops::getScalarWidth(type);
  if (!width)
    return {};
  if (std::optional<APInt> constant = loops::matchScalar(op->getResult(0)))
    return *constant;
  if (auto compare = dyn_cast<CompareOp>(op))
    return *width == 1 ? evaluateCompare(compare, x[0], x[1]) : Term();
  if (auto size = dyn_cast<GetDimensionSizeOp>(op))
    return evaluateDimensionSize(size, *width);
  if (isa<ConvertOp>(op))
    return evaluateConvert(op, x[0], *width);

  bool isSelect = isa<SelectOp>(op), isSigned = holdsSignedIntegers(type);
  for (Value operand : op->getOperands().drop_front(isSelect))
    if (getElementTypeOrSelf(operand) != getElementTypeOrSelf(type))
      return {};
  if (isSelect)
    return x[0].select(x[1], x[2]);
  if (isa<ReshapeOp, BroadcastInDimOp>(op))
    return x[0];
  if (isa<ClampOp>(op)) {
    CmpInst::Predicate less = isSigned ? CmpInst::ICMP_SLT : CmpInst::ICMP_ULT;
    Term raised = x[1].compare(less, x[0]).select(x[0], x[1]);
    return raised.compare(less, x[2]).select(raised, x[2]);
  }
  if (x.size() == 1)
    return evaluateUnary(op, x[0], *width, isSigned);
  if (x.size() == 2)
    return evaluateBinary(op, x[0], x[1], *width, isSigned);
  return {};
}

} // namespace mlird::stablehlo
