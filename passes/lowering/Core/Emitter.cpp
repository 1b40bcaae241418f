//===- Emitter.cpp - Emits the body of one function -----------------------===//

#include "passes/lowering/Core/Emitter.h"

#include "passes/workarounds/Workarounds.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"

using namespace mlir;

namespace mlird::lowering {

Emitter::Emitter(Operation *source, Block *entry)
    : ImplicitLocOpBuilder(source->getLoc(), source->getContext()),
      source(source), entry(entry) {
  setInsertionPointToEnd(entry);
}

void Emitter::setSource(Operation *op) {
  source = op;
  setLoc(op->getLoc());
}

Tensor Emitter::placeholder() {
  return Tensor(*this, Value(), getNoneType(), {});
}

void Emitter::check(Scalar condition, const std::string &message) {
  if (condition.is(false))
    fail("{0}", message);
  else if (Value holds = materialize(condition, getI1Type()))
    cf::AssertOp::create(
        *this, holds,
        (source->getName().getStringRef() + ": " + message).str());
}

Value Emitter::fold(Operation *op) {
  if (!workarounds::foldsExactly(op))
    return op->getResult(0);
  SmallVector<OpFoldResult, 1> folded;
  // A fold in place, as of `0 + x` to `x + 0`, may open the way for another.
  while (folded.empty())
    if (failed(op->fold(folded)))
      return op->getResult(0);
  Value result = dyn_cast<Value>(folded.front());
  if (!result) {
    auto value = cast<Attribute>(folded.front());
    if (!isa<IntegerAttr, FloatAttr>(value))
      return op->getResult(0);
    result = constant(cast<TypedAttr>(value));
  }
  op->erase();
  return result;
}

Value Emitter::constant(TypedAttr value) {
  Value &known = constants[value];
  if (!known) {
    InsertionGuard guard(*this);
    if (lastConstant)
      setInsertionPointAfter(lastConstant);
    else
      setInsertionPointToStart(entry);
    lastConstant = arith::ConstantOp::create(*this, value);
    known = lastConstant->getResult(0);
  }
  return known;
}

static bool fits(int64_t value, Type type) {
  if (type.isIndex())
    return true;
  unsigned width = type.getIntOrFloatBitWidth();
  return kindOf(type) == NumberKind::Signed
             ? llvm::isIntN(width, value)
             : value >= 0 && llvm::isUIntN(width, value);
}

Value Emitter::materializeLiteral(Scalar literal, Type type) {
  std::optional<int64_t> integer = literal.getConstant();
  std::optional<double> real = literal.getFloatLiteral();
  if (!integer && !real) {
    fail("a size overflows or is divided by zero");
    return {};
  }
  double number = real ? *real : static_cast<double>(*integer);
  NumberKind kind = kindOf(type);
  if (kind == NumberKind::Float)
    return constant(getFloatAttr(type, number));
  if (kind == NumberKind::Complex) {
    Type part = cast<ComplexType>(type).getElementType();
    return complex::CreateOp::create(*this, type,
                                     constant(getFloatAttr(part, number)),
                                     constant(getFloatAttr(part, 0)));
  }
  if (kind != NumberKind::None && integer && fits(*integer, type))
    return constant(getIntegerAttr(lowerType(type), *integer));
  fail("{0} is not a value of {1}", number, type);
  return {};
}

Value Emitter::materialize(Scalar x, Type type) {
  if (error)
    return {};
  if (!x.getType())
    return materializeLiteral(x, type);
  if (x.getType() == normalizeType(type))
    return x.getValue();
  fail("expected {0}, but got {1}", type, x.getType());
  return {};
}

Scalar Emitter::scalar(Scalar x, Type type) {
  Value value = materialize(x, type);
  return value ? Scalar(*this, value, type) : Scalar();
}

SmallVector<OpFoldResult> Emitter::mixed(ArrayRef<Dim> dims) {
  return llvm::map_to_vector(dims, [&](const Dim &dim) -> OpFoldResult {
    if (std::optional<int64_t> size = dim.getConstant())
      return getIndexAttr(*size);
    if (Value value = materialize(dim, getIndexType()))
      return value;
    return getIndexAttr(0);
  });
}

} // namespace mlird::lowering
