//===- FloatOps.cpp - The steps of ops on floats --------------------------===//

// An op widens its operands to f64, and rounds the result to its type. For the
// basic operations that gives the same bits as rounding once, since f64 has
// more than twice the digits. An op that gives a NaN fails, as CPUs differ in
// which one.

#include "passes/codegen/Evaluate/Program.h"

#include "passes/lowering/Core/ExactMath.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "llvm/ADT/StringSwitch.h"

#include <bit>
#include <cmath>

using namespace mlir;
using namespace mlir::arith;

namespace mlird::codegen {

using Unary = double (*)(double);
using Binary = double (*)(double, double);

/// What a call of libm costs, in simple steps.
constexpr int64_t callCost = 24;

static double asDouble(Lane bits) { return std::bit_cast<double>(bits); }
static float asFloat(Lane bits) { return std::bit_cast<float>(uint32_t(bits)); }
static Lane toBits(double value) { return std::bit_cast<Lane>(value); }
static Lane toBits(float value) { return std::bit_cast<uint32_t>(value); }

static Lane widenHalf(Lane bits) {
  Lane size = bits & 0x7FFF;
  double value = size < 0x400    ? double(int32_t(size)) * 0x1p-24
                 : size < 0x7C00 ? asDouble((size << 42) + (Lane(1008) << 52))
                                 : asDouble(size << 42 | Lane(0x7FF) << 52);
  return toBits(value) | (bits >> 15) << 63;
}

/// Rounds a number to the nearest even one of a format of 16 bits.
template <int FractionBits>
static Lane roundTo16Bits(Lane bits) {
  constexpr int dropped = 52 - FractionBits;
  constexpr Lane bias = (1 << (14 - FractionBits)) - 1;
  constexpr Lane infinity = (2 * bias + 1) << FractionBits;
  constexpr Lane leastNormal = (1024 - bias) << 52;
  Lane sign = bits >> 63 << 15, size = bits << 1 >> 1;
  if (size < leastNormal) {
    // Its last place is the least subnormal, so the sum does the rounding.
    constexpr Lane power = leastNormal + (Lane(dropped) << 52);
    return sign | (toBits(asDouble(size) + asDouble(power)) - power);
  }
  size += (Lane(1) << (dropped - 1)) - 1 + (size >> dropped & 1);
  return sign | std::min((size >> dropped) - ((1023 - bias) << FractionBits),
                         infinity);
}

static Register widen(Program &p, Type type, Register x) {
  if (type.isF32())
    return p.map([](Lane a) { return toBits(double(asFloat(a))); }, x);
  if (type.isBF16())
    return p.map([](Lane a) { return toBits(double(asFloat(a << 16))); }, x);
  return type.isF16() ? p.map([](Lane a) { return widenHalf(a); }, x) : x;
}

static Register narrow(Program &p, Type type, Register x) {
  p.require([](Lane a) { return !std::isnan(asDouble(a)); }, x);
  if (type.isF32())
    return p.map([](Lane a) { return toBits(float(asDouble(a))); }, x);
  if (type.isBF16())
    return p.map([](Lane a) { return roundTo16Bits<7>(a); }, x);
  return type.isF16() ? p.map([](Lane a) { return roundTo16Bits<10>(a); }, x)
                      : x;
}

/// Applies a function of doubles to widened registers.
template <typename Function, typename... Registers>
static Register compute(Program &p, Function apply, Registers... operands) {
  return p.map([=](auto... a) { return toBits(apply(asDouble(a)...)); },
               operands...);
}

static Register compare(Program &p, CmpFPredicate predicate, Register x,
                        Register y) {
  using enum CmpFPredicate;
  auto isAny = [&](auto... choices) { return ((predicate == choices) || ...); };
  bool ifOrdered = isAny(AlwaysTrue, ORD);
  Lane ifLess = ifOrdered || isAny(OLT, OLE, ONE, ULT, ULE, UNE);
  Lane ifEqual = ifOrdered || isAny(OEQ, OLE, OGE, UEQ, ULE, UGE);
  Lane ifMore = ifOrdered || isAny(OGT, OGE, ONE, UGT, UGE, UNE);
  Lane ifNaN = isAny(AlwaysTrue, UNO, UEQ, UNE, ULT, ULE, UGT, UGE);
  return p.map(
      [=](Lane first, Lane second) {
        double a = asDouble(first), b = asDouble(second);
        return a < b ? ifLess : a > b ? ifMore : a == b ? ifEqual : ifNaN;
      },
      x, y);
}

static Register addExtremum(Program &p, Operation *op, Register x, Register y) {
  p.require([](Lane a,
               Lane b) { return !std::isunordered(asDouble(a), asDouble(b)); },
            x, y);
  // These two may give either zero.
  if (isa<MaxNumFOp, MinNumFOp>(op))
    p.require(
        [](Lane a, Lane b) { return a == b || asDouble(a) != asDouble(b); }, x,
        y);
  bool isMaximum = isa<MaximumFOp, MaxNumFOp>(op);
  return p.map(
      [=](Lane a, Lane b) {
        if (asDouble(a) == asDouble(b))
          return isMaximum ? a & b : a | b;
        return (asDouble(a) > asDouble(b)) == isMaximum ? a : b;
      },
      x, y);
}

/// The result is widened, like the operands.
static Register addBinary(Program &p, Operation *op, Register x, Register y) {
  if (isa<AddFOp>(op))
    return compute(p, std::plus(), x, y);
  if (isa<SubFOp>(op))
    return compute(p, std::minus(), x, y);
  if (isa<MulFOp>(op))
    return compute(p, std::multiplies(), x, y);
  if (isa<DivFOp>(op))
    return compute(p, std::divides(), x, y);
  if (isa<MaximumFOp, MinimumFOp, MaxNumFOp, MinNumFOp>(op))
    return addExtremum(p, op, x, y);
  p.addCost(callCost);
  if (isa<RemFOp>(op))
    return compute<Binary>(p, ::fmod, x, y);
  if (isa<math::PowFOp>(op) && !op->getResult(0).getType().isF64())
    return compute<Binary>(p, ::pow, x, y);
  return nullptr;
}

/// The functions of which every libm gives the same result.
static Unary findExactFunction(Operation *op) {
  return llvm::StringSwitch<Unary>(op->getName().getStringRef())
      .Case("math.sqrt", ::sqrt)
      .Case("math.floor", ::floor)
      .Case("math.ceil", ::ceil)
      .Case("math.trunc", ::trunc)
      .Case("math.round", ::round)
      .Case("math.roundeven", ::rint)
      .Default(nullptr);
}

/// Libraries differ in the last bit of these, which a narrower type drops.
static Unary findRoundedFunction(Operation *op) {
  return llvm::StringSwitch<Unary>(op->getName().getStringRef())
      .Case("math.exp", ::exp)
      .Case("math.exp2", ::exp2)
      .Case("math.expm1", ::expm1)
      .Case("math.log", ::log)
      .Case("math.log2", ::log2)
      .Case("math.log1p", ::log1p)
      .Case("math.sin", ::sin)
      .Case("math.cos", ::cos)
      .Case("math.tanh", ::tanh)
      .Case("math.erf", ::erf)
      .Default(nullptr);
}

template <float (*Function)(float)>
static double inF32(double x) {
  return Function(float(x));
}

/// These do not always round to the nearest f32, and an op that is marked as
/// exact must give what its call would.
static Unary findCalledFunction(Operation *op) {
  if (!op->hasAttr(lowering::exactAttribute) ||
      !op->getResult(0).getType().isF32())
    return nullptr;
  return llvm::StringSwitch<Unary>(op->getName().getStringRef())
      .Case("math.log", inF32<::logf>)
      .Case("math.sin", inF32<::sinf>)
      .Case("math.cos", inF32<::cosf>)
      .Default(nullptr);
}

/// The result is widened, like the operand.
static Register addUnary(Program &p, Operation *op, Register x) {
  bool isWide = op->getResult(0).getType().isF64();
  if (auto truncation = dyn_cast<TruncFOp>(op))
    return truncation.getRoundingmode() ? nullptr : x;
  if (isa<ExtFOp>(op))
    return x;
  if (isa<math::RsqrtOp>(op))
    return compute(
        p,
        [=](double a) -> double {
          return isWide ? 1 / std::sqrt(a) : 1 / std::sqrt(float(a));
        },
        x);
  if (Unary function = findExactFunction(op))
    return compute(p, function, x);
  Unary function = findCalledFunction(op);
  if (!function && !isWide)
    function = findRoundedFunction(op);
  p.addCost(callCost);
  return function ? compute(p, function, x) : nullptr;
}

/// The result is widened. All types but f64 are reached by way of f32.
static Register addFromInteger(Program &p, Operation *op, Register x) {
  LaneWidth w(op->getOperand(0).getType());
  auto convert = [&](auto read) {
    if (op->getResult(0).getType().isF64())
      return p.map([=](Lane a) { return toBits(double(read(a))); }, x);
    return p.map([=](Lane a) { return toBits(double(float(read(a)))); }, x);
  };
  if (isa<UIToFPOp>(op))
    return convert([](Lane a) { return a; });
  return convert([=](Lane a) { return w.toSigned(a); });
}

static Register addToInteger(Program &p, Operation *op, Register x) {
  LaneWidth w(op->getResult(0).getType());
  bool isSigned = isa<FPToSIOp>(op);
  double end = double(w.getSignBit()) * (isSigned ? 1 : 2);
  double start = isSigned ? -end : 0;
  p.require(
      [=](Lane a) {
        return (asDouble(a) > start - 1 || asDouble(a) == start) &&
               asDouble(a) < end;
      },
      x);
  if (isSigned)
    return p.map([=](Lane a) { return w.wrap(int64_t(asDouble(a))); }, x);
  return p.map([](Lane a) { return Lane(asDouble(a)); }, x);
}

static bool isKnownType(Type type) {
  return type.isIntOrIndex() || type.isF16() || type.isBF16() || type.isF32() ||
         type.isF64();
}

Register addFloatOp(Program &p, Operation *op, ArrayRef<Register> operands) {
  Type type = op->getResult(0).getType();
  if (!isKnownType(type) || !llvm::all_of(op->getOperandTypes(), isKnownType))
    return nullptr;
  Lane sign = LaneWidth(type).getSignBit();
  if (isa<NegFOp>(op))
    return p.map([=](Lane a) { return a ^ sign; }, operands[0]);
  if (isa<math::AbsFOp>(op))
    return p.map([=](Lane a) { return a & ~sign; }, operands[0]);
  if (isa<math::CopySignOp>(op))
    return p.map([=](Lane a, Lane b) { return (a & ~sign) | (b & sign); },
                 operands[0], operands[1]);
  if (isa<SIToFPOp, UIToFPOp>(op))
    return narrow(p, type, addFromInteger(p, op, operands[0]));

  SmallVector<Register, 3> wide;
  for (auto [operandType, x] : llvm::zip(op->getOperandTypes(), operands))
    wide.push_back(widen(p, operandType, x));
  if (auto comparison = dyn_cast<CmpFOp>(op))
    return compare(p, comparison.getPredicate(), wide[0], wide[1]);
  if (isa<FPToSIOp, FPToUIOp>(op))
    return addToInteger(p, op, wide[0]);
  Register result = wide.size() == 1   ? addUnary(p, op, wide[0])
                    : wide.size() == 2 ? addBinary(p, op, wide[0], wide[1])
                                       : nullptr;
  return result ? narrow(p, type, result) : nullptr;
}

} // namespace mlird::codegen
