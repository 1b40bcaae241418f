//===- IntegerOps.cpp - The steps of ops on integers ----------------------===//

#include "passes/codegen/Evaluate/Program.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"

using namespace mlir;
using namespace mlir::arith;

namespace mlird::codegen {

static Register compare(Program &p, CmpIPredicate predicate, LaneWidth width,
                        Register x, Register y) {
  using enum CmpIPredicate;
  auto isAny = [&](auto... choices) { return ((predicate == choices) || ...); };
  Lane flip = isAny(slt, sle, sgt, sge) ? width.getSignBit() : 0;
  Lane ifLess = isAny(ne, slt, sle, ult, ule);
  Lane ifEqual = isAny(eq, sle, sge, ule, uge);
  Lane ifMore = isAny(ne, sgt, sge, ugt, uge);
  return p.map(
      [=](Lane a, Lane b) {
        return a == b ? ifEqual : (a ^ flip) < (b ^ flip) ? ifLess : ifMore;
      },
      x, y);
}

static IntegerOverflowFlags getOverflowFlags(Operation *op) {
  auto flagged = dyn_cast<ArithIntegerOverflowFlagsInterface>(op);
  return flagged && flagged.getOverflowAttr()
             ? flagged.getOverflowAttr().getValue()
             : IntegerOverflowFlags::none;
}

/// A sum, difference or product, which wraps unless `op` promises otherwise.
template <typename Function>
static Register addWrapping(Program &p, Operation *op, Function apply,
                            Register x, Register y) {
  LaneWidth w(op->getResult(0).getType());
  IntegerOverflowFlags flags = getOverflowFlags(op);
  if (bitEnumContainsAny(flags, IntegerOverflowFlags::nsw))
    p.require(
        [=](Lane a, Lane b) {
          __int128 exact = apply(__int128(w.toSigned(a)), w.toSigned(b));
          return exact == w.toSigned(w.wrap(exact));
        },
        x, y);
  if (bitEnumContainsAny(flags, IntegerOverflowFlags::nuw))
    p.require(
        [=](Lane a, Lane b) {
          auto exact = apply(static_cast<unsigned __int128>(a), b);
          return exact == w.wrap(exact);
        },
        x, y);
  return p.map([=](Lane a, Lane b) { return w.wrap(apply(a, b)); }, x, y);
}

static Register addDivision(Program &p, Operation *op, Register x, Register y) {
  LaneWidth w(op->getResult(0).getType());
  p.addCost(8);
  p.require([](Lane b) { return b != 0; }, y);
  if (isa<DivUIOp>(op))
    return p.map(std::divides(), x, y);
  if (isa<RemUIOp>(op))
    return p.map(std::modulus(), x, y);
  if (isa<CeilDivUIOp>(op))
    return p.map([](Lane a, Lane b) { return llvm::divideCeil(a, b); }, x, y);

  p.require([=](Lane a,
                Lane b) { return a != w.getSignBit() || w.toSigned(b) != -1; },
            x, y);
  auto onSigned = [&](auto apply) {
    return p.map(
        [=](Lane a, Lane b) {
          return w.wrap(apply(w.toSigned(a), w.toSigned(b)));
        },
        x, y);
  };
  if (isa<DivSIOp>(op))
    return onSigned(std::divides());
  if (isa<RemSIOp>(op))
    return onSigned(std::modulus());
  if (isa<FloorDivSIOp>(op))
    return onSigned(
        [](int64_t a, int64_t b) { return llvm::divideFloorSigned(a, b); });
  return onSigned(
      [](int64_t a, int64_t b) { return llvm::divideCeilSigned(a, b); });
}

static Register addShift(Program &p, Operation *op, Register x, Register y) {
  LaneWidth w(op->getResult(0).getType());
  p.require([=](Lane b) { return b < w.bits; }, y);
  if (isa<ShLIOp>(op))
    return p.map([=](Lane a, Lane b) { return w.wrap(a << b); }, x, y);
  if (isa<ShRUIOp>(op))
    return p.map([](Lane a, Lane b) { return a >> b; }, x, y);
  return p.map([=](Lane a, Lane b) { return w.wrap(w.toSigned(a) >> b); }, x,
               y);
}

static Register addBinary(Program &p, Operation *op, Register x, Register y) {
  LaneWidth w(op->getOperand(0).getType());
  if (auto comparison = dyn_cast<CmpIOp>(op))
    return compare(p, comparison.getPredicate(), w, x, y);
  if (isa<DivUIOp, DivSIOp, RemUIOp, RemSIOp, CeilDivUIOp, CeilDivSIOp,
          FloorDivSIOp>(op))
    return addDivision(p, op, x, y);
  if (isa<ShLIOp, ShRUIOp, ShRSIOp>(op))
    return addShift(p, op, x, y);
  if (isa<AndIOp>(op))
    return p.map(std::bit_and(), x, y);
  if (isa<OrIOp>(op))
    return p.map(std::bit_or(), x, y);
  if (isa<XOrIOp>(op))
    return p.map(std::bit_xor(), x, y);
  if (!isa<MinSIOp, MinUIOp, MaxSIOp, MaxUIOp>(op))
    return nullptr;
  // These bits turn each order into that of a minimum of unsigned numbers.
  Lane flip = (isa<MinSIOp, MaxSIOp>(op) ? w.getSignBit() : 0) ^
              (isa<MaxSIOp, MaxUIOp>(op) ? ~Lane(0) : 0);
  return p.map(
      [=](Lane a, Lane b) { return std::min(a ^ flip, b ^ flip) ^ flip; }, x,
      y);
}

static Register addUnary(Program &p, Operation *op, Register x) {
  LaneWidth from(op->getOperand(0).getType()), to(op->getResult(0).getType());
  if (isa<ExtUIOp>(op))
    return x;
  if (isa<TruncIOp, IndexCastUIOp>(op))
    return p.map([=](Lane a) { return to.wrap(a); }, x);
  if (isa<ExtSIOp, IndexCastOp>(op))
    return p.map([=](Lane a) { return to.wrap(from.toSigned(a)); }, x);
  if (isa<math::AbsIOp>(op))
    return p.map([=](Lane a) { return from.toSigned(a) < 0 ? to.wrap(-a) : a; },
                 x);
  if (isa<math::CtPopOp>(op))
    return p.map([](Lane a) { return llvm::popcount(a); }, x);
  if (isa<math::CountLeadingZerosOp>(op))
    return p.map([=](Lane a) { return from.bits - llvm::bit_width(a); }, x);
  return nullptr;
}

Register addIntegerOp(Program &p, Operation *op, ArrayRef<Register> operands) {
  if (isa<AddIOp>(op))
    return addWrapping(p, op, std::plus(), operands[0], operands[1]);
  if (isa<SubIOp>(op))
    return addWrapping(p, op, std::minus(), operands[0], operands[1]);
  if (isa<MulIOp>(op))
    return addWrapping(p, op, std::multiplies(), operands[0], operands[1]);
  // No step checks these promises.
  if (getOverflowFlags(op) != IntegerOverflowFlags::none ||
      op->getAttrOfType<UnitAttr>("isExact"))
    return nullptr;
  if (operands.size() == 1)
    return addUnary(p, op, operands[0]);
  return operands.size() == 2 ? addBinary(p, op, operands[0], operands[1])
                              : nullptr;
}

} // namespace mlird::codegen
