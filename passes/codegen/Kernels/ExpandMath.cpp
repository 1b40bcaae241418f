//===- ExpandMath.cpp - Math ops that need no call ------------------------===//

#include "passes/codegen/Kernels/ExpandMath.h"

#include "passes/codegen/Kernels/Approximations.h"
#include "passes/codegen/Kernels/Steps.h"
#include "passes/codegen/Target/Settings.h"
#include "passes/lowering/Core/ExactMath.h"

#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/Matchers.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/TypeSwitch.h"
#include "llvm/TargetParser/Triple.h"

#include <cmath>

using namespace mlir;
using enum mlir::arith::CmpFPredicate;

namespace mlird::codegen {

using Function = Formula (*)(Formula);

/// The value of every lane, if that is a constant.
static std::optional<double> getConstant(Value value) {
  if (auto broadcast = value.getDefiningOp<vector::BroadcastOp>())
    value = broadcast.getSource();
  APFloat number(0.0);
  if (!matchPattern(value, m_ConstantFloat(&number)))
    return std::nullopt;
  return number.convertToDouble();
}

static Formula square(Formula x) { return x * x; }
static Formula invert(Formula x) { return x.like(1) / x; }

/// Unlike a square root, this power is positive for -0 and -inf.
static Formula powerOfHalf(Formula x) {
  Formula root = x.apply<math::SqrtOp>().apply<math::AbsFOp>();
  return x.choose(OEQ, -INFINITY, INFINITY, root);
}

static Function findPower(Value exponent) {
  const std::pair<double, Function> powers[] = {
      {-2, [](Formula x) { return square(invert(x)); }},
      {-1, invert},
      {-0.5, [](Formula x) { return invert(powerOfHalf(x)); }},
      {0.5, powerOfHalf},
      {1, [](Formula x) { return x; }},
      {2, square},
      {3, [](Formula x) { return square(x) * x; }},
      {4, [](Formula x) { return square(square(x)); }}};
  std::optional<double> constant = getConstant(exponent);
  for (auto [number, function] : powers)
    if (constant == number)
      return function;
  return nullptr;
}

static Formula inverseRoot(Formula x) {
  return invert(x.apply<math::SqrtOp>());
}

/// What `op` computes of its first operand, or null.
static Function findFunction(Operation *op) {
  if (!isa_and_present<math::MathDialect>(op->getDialect()) ||
      op->hasAttr(lowering::exactAttribute))
    return nullptr;
  Type type = op->getResult(0).getType();
  if (auto vector = dyn_cast<VectorType>(type))
    type = vector.getElementType();
  if (!type.isF32() && !type.isF16() && !type.isBF16())
    return nullptr;
  return llvm::TypeSwitch<Operation *, Function>(op)
      .Case([](math::ExpOp) { return approximate::exp; })
      .Case([](math::Exp2Op) { return approximate::exp2; })
      .Case([](math::ExpM1Op) { return approximate::expm1; })
      .Case([](math::LogOp) { return approximate::log; })
      .Case([](math::Log2Op) { return approximate::log2; })
      .Case([](math::Log1pOp) { return approximate::log1p; })
      .Case([](math::TanhOp) { return approximate::tanh; })
      .Case([](math::ErfOp) { return approximate::erf; })
      .Case([](math::ErfcOp) { return approximate::erfc; })
      .Case([](math::RsqrtOp) { return inverseRoot; })
      .Case([](math::PowFOp power) { return findPower(power.getRhs()); })
      .Default(Function());
}

bool hasInlineForm(Operation *op) { return findFunction(op); }

static Value applyInF32(ImplicitLocOpBuilder &b, Function function, Value x) {
  Type type = x.getType(), wide = withElements(type, b.getF32Type());
  if (type == wide)
    return function({b, x}).getValue();
  Formula result = function({b, arith::ExtFOp::create(b, wide, x)});
  return arith::TruncFOp::create(b, type, result.getValue());
}

/// x86's maximum gives its second operand for a NaN and for two zeros, so LLVM
/// takes five or six instructions in a row for arith.maximumf. Taken in both
/// orders, the results differ only in those cases, and their bits tell which:
///
///   a = x > y ? x : y
///   b = y > x ? y : x
///   maximumf(x, y) = a & b, or all ones if x or y is NaN
///   minimumf(x, y) = a | b, with < for >
static Value compareBothWays(ImplicitLocOpBuilder &b, bool isMaximum, Value x,
                             Value y) {
  auto pick = [&](Value first, Value second) {
    Value wins = arith::CmpFOp::create(b, isMaximum ? OGT : OLT, first, second);
    return Formula(b, arith::SelectOp::create(b, wins, first, second))
        .bitcast();
  };
  Formula one = pick(x, y), other = pick(y, x);
  if (!isMaximum)
    return one.apply<arith::OrIOp>(other).bitcast().getValue();
  Value isNaN = arith::CmpFOp::create(b, UNO, x, y);
  Formula ones(b, arith::ExtSIOp::create(b, one.getValue().getType(), isNaN));
  return (one & other).apply<arith::OrIOp>(ones).bitcast().getValue();
}

/// A form of a maximum or minimum that is faster on x86, or null.
static Value shortenExtreme(ImplicitLocOpBuilder &b, Operation *op) {
  Value x = op->getOperand(0), y = op->getOperand(1);
  if (isa<TensorType>(x.getType()) || !getElementTypeOrSelf(x).isF32())
    return {};
  bool isMaximum = isa<arith::MaximumFOp>(op);
  if (getConstant(x))
    std::swap(x, y);
  if (std::optional<double> bound = getConstant(y)) {
    // LLVM has one instruction for the bounds other than that of a relu.
    if (!isMaximum || *bound != 0 || std::signbit(*bound))
      return {};
    Formula value(b, x);
    return value.choose(OLE, 0, 0, value).getValue();
  }
  // LLVM vectorizes a loop that reduces scalars only if it sees the op itself.
  return isa<VectorType>(x.getType()) ? compareBothWays(b, isMaximum, x, y)
                                      : Value();
}

LogicalResult expandMath(ModuleOp module) {
  FailureOr<Target> target = findTarget(module);
  if (failed(target))
    return failure();
  bool isX86 = llvm::Triple(target->triple).isX86();
  module.walk([&](Operation *op) {
    if (op == module)
      return;
    ImplicitLocOpBuilder b(op->getLoc(), op->getContext());
    b.setInsertionPoint(op);
    Value result;
    if (Function function = findFunction(op))
      result = applyInF32(b, function, op->getOperand(0));
    else if (isX86 && isa<arith::MaximumFOp, arith::MinimumFOp>(op))
      result = shortenExtreme(b, op);
    if (!result)
      return;
    op->getResult(0).replaceAllUsesWith(result);
    op->erase();
  });
  return success();
}

} // namespace mlird::codegen
