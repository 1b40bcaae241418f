//===- Scalar.cpp - Numbers known now or at run time ----------------------===//

#include "passes/lowering/Core/Scalar.h"

#include "passes/lowering/Core/ComplexParts.h"
#include "passes/lowering/Core/ScalarTable.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/Matchers.h"
#include "llvm/Support/CheckedArithmetic.h"

#include <functional>

using namespace mlir;
using namespace mlir::arith;

namespace mlird::lowering {

Scalar::Scalar(Emitter &emitter, Value value, Type type) {
  APInt constant;
  if (type.isIndex() && matchPattern(value, m_ConstantInt(&constant))) {
    content = constant.getSExtValue();
    return;
  }
  content = value;
  this->type = normalizeType(type);
  this->emitter = &emitter;
}

Value Scalar::getValue() const {
  const Value *value = std::get_if<Value>(&content);
  return value ? *value : Value();
}

std::optional<int64_t> Scalar::getConstant() const {
  if (const int64_t *literal = std::get_if<int64_t>(&content))
    return *literal;
  APInt constant;
  if (!type || !matchPattern(getValue(), m_ConstantInt(&constant)))
    return std::nullopt;
  if (getKind() == NumberKind::Signed)
    return constant.trySExtValue();
  if (!constant.isIntN(63))
    return std::nullopt;
  return constant.getZExtValue();
}

std::optional<double> Scalar::getFloatLiteral() const {
  if (const double *literal = std::get_if<double>(&content))
    return *literal;
  return std::nullopt;
}

static ScalarRow::Column columnFor(const ScalarRow &row, NumberKind kind) {
  switch (kind) {
  case NumberKind::Float:
    return row.real;
  case NumberKind::Signed:
    return row.sint;
  case NumberKind::Unsigned:
    return row.uint;
  case NumberKind::Bool:
    return row.boolean;
  case NumberKind::Complex:
    return row.complex;
  case NumberKind::None:
    return nullptr;
  }
}

static Scalar evaluateLiterals(ArrayRef<Scalar> operands,
                               const ScalarRow &row) {
  std::optional<int64_t> x = operands.front().getConstant();
  std::optional<int64_t> y = operands.back().getConstant();
  std::optional<int64_t> result;
  if (x && y && row.literal)
    result = row.literal(*x, *y);
  return result ? Scalar(*result) : Scalar();
}

Scalar evaluate(ArrayRef<Scalar> operands, const ScalarRow &row) {
  const Scalar *typed = llvm::find_if(
      operands, [](const Scalar &operand) { return operand.getEmitter(); });
  if (typed == operands.end())
    return evaluateLiterals(operands, row);

  Emitter &b = *typed->getEmitter();
  Type type = typed->getType();
  ScalarRow::Column column = columnFor(row, typed->getKind());
  if (!column)
    b.fail("'{0}' is not supported for {1}", row.name, type);
  SmallVector<Value> values;
  for (const Scalar &operand : operands)
    values.push_back(b.materialize(operand, type));
  if (b.hasFailed())
    return {};
  Value result = column(b, values);
  bool keepsType = result.getType() == values.front().getType();
  return Scalar(b, result, keepsType ? type : result.getType());
}

template <typename Function>
static std::optional<int64_t> compute(int64_t x, int64_t y) {
  return Function()(x, y);
}

template <auto Function>
static std::optional<int64_t> computeQuotient(int64_t x, int64_t y) {
  if (y == 0 || llvm::divideSignedWouldOverflow(x, y))
    return std::nullopt;
  return Function(x, y);
}

Scalar operator+(Scalar x, Scalar y) {
  return evaluate({x, y},
                  {"add", use<AddFOp>, use<AddIOp>, use<AddIOp>, use<OrIOp>,
                   use<complex::AddOp>, llvm::checkedAdd<int64_t>});
}

/// Not complex.sub, since a later pass would apply the [complex-folders].
static Value subtractParts(Emitter &b, ValueRange operands) {
  Type type = operands[0].getType();
  Scalar x(b, operands[0], type), y(b, operands[1], type);
  return makeComplex(realPart(x) - realPart(y),
                     imaginaryPart(x) - imaginaryPart(y))
      .getValue();
}

Scalar operator-(Scalar x, Scalar y) {
  return evaluate({x, y}, {"subtract", use<SubFOp>, use<SubIOp>, use<SubIOp>,
                           nullptr, subtractParts, llvm::checkedSub<int64_t>});
}

Scalar operator*(Scalar x, Scalar y) {
  return evaluate({x, y}, {"multiply", use<MulFOp>, use<MulIOp>, use<MulIOp>,
                           use<AndIOp>, use<complex::MulOp>,
                           llvm::checkedMul<int64_t>});
}

Scalar operator/(Scalar x, Scalar y) {
  return evaluate({x, y},
                  {"divide", use<DivFOp>, use<DivSIOp>, use<DivUIOp>, nullptr,
                   use<complex::DivOp>, computeQuotient<std::divides<>{}>});
}

Scalar operator%(Scalar x, Scalar y) {
  return evaluate({x, y},
                  {"remainder", use<RemFOp>, use<RemSIOp>, use<RemUIOp>,
                   nullptr, nullptr, computeQuotient<std::modulus<>{}>});
}

Scalar operator-(Scalar x) {
  if (x.getKind() != NumberKind::Float && x.getKind() != NumberKind::Complex)
    return 0 - x;
  return evaluate(
      x,
      {.name = "negate", .real = use<NegFOp>, .complex = use<complex::NegOp>});
}

Scalar ceilDiv(Scalar x, Scalar y) {
  return evaluate(
      {x, y},
      {.name = "divide",
       .sint = use<CeilDivSIOp>,
       .uint = use<CeilDivUIOp>,
       .literal = computeQuotient<llvm::divideCeilSigned<int64_t, int64_t>>});
}

template <typename Precedes>
static std::optional<int64_t> pick(int64_t x, int64_t y) {
  return Precedes()(x, y) ? x : y;
}

Scalar max(Scalar x, Scalar y) {
  return evaluate({x, y}, {"max", use<MaximumFOp>, use<MaxSIOp>, use<MaxUIOp>,
                           use<OrIOp>, nullptr, pick<std::greater<>>});
}

Scalar min(Scalar x, Scalar y) {
  return evaluate({x, y}, {"min", use<MinimumFOp>, use<MinSIOp>, use<MinUIOp>,
                           use<AndIOp>, nullptr, pick<std::less<>>});
}

Scalar clamp(Scalar x, Scalar low, Scalar high) {
  return min(max(x, low), high);
}

template <typename Op, typename Function>
static Scalar bitwise(const char *name, Scalar x, Scalar y) {
  return evaluate({x, y}, {name, nullptr, use<Op>, use<Op>, use<Op>, nullptr,
                           compute<Function>});
}

Scalar operator&(Scalar x, Scalar y) {
  return bitwise<AndIOp, std::bit_and<>>("and", x, y);
}

Scalar operator|(Scalar x, Scalar y) {
  return bitwise<OrIOp, std::bit_or<>>("or", x, y);
}

Scalar operator^(Scalar x, Scalar y) {
  return bitwise<XOrIOp, std::bit_xor<>>("xor", x, y);
}

Scalar operator!(Scalar x) {
  return evaluate({x, true}, {.name = "not",
                              .boolean = use<XOrIOp>,
                              .literal = compute<std::not_equal_to<>>});
}

/// Whether `value` is computed from tensor sizes so that it is not negative.
/// This folds the tests for negative positions and for -1 in a shape.
static bool isSize(Value value, int depth = 3) {
  Operation *op = value ? value.getDefiningOp() : nullptr;
  if (!op || !value.getType().isIndex())
    return false;
  if (std::optional<int64_t> constant = getConstantIntValue(value))
    return *constant >= 0;
  if (isa<tensor::DimOp>(op))
    return true;
  return depth > 0 && isa<AddIOp, MulIOp, DivSIOp, MaxSIOp, SelectOp>(op) &&
         llvm::all_of(op->getOperands().take_back(2), [&](Value operand) {
           return isSize(operand, depth - 1);
         });
}

template <CmpFPredicate Real, CmpIPredicate Signed, CmpIPredicate Unsigned,
          typename Function>
static Scalar compare(Scalar x, Scalar y, ScalarRow::Column complex = nullptr) {
  // Fold where the answer is the same for every size.
  if (std::optional<int64_t> bound = y.getConstant();
      bound && *bound <= 0 && Function()(0, *bound) == Function()(1, *bound) &&
      isSize(x.getValue()))
    return Function()(0, *bound);
  return evaluate({x, y}, {"compare", use<CmpFOp, Real>, use<CmpIOp, Signed>,
                           use<CmpIOp, Unsigned>, use<CmpIOp, Unsigned>,
                           complex, compute<Function>});
}

Scalar operator==(Scalar x, Scalar y) {
  return compare<CmpFPredicate::OEQ, CmpIPredicate::eq, CmpIPredicate::eq,
                 std::equal_to<>>(x, y, use<complex::EqualOp>);
}

Scalar operator!=(Scalar x, Scalar y) {
  return compare<CmpFPredicate::UNE, CmpIPredicate::ne, CmpIPredicate::ne,
                 std::not_equal_to<>>(x, y, use<complex::NotEqualOp>);
}

Scalar operator<(Scalar x, Scalar y) {
  return compare<CmpFPredicate::OLT, CmpIPredicate::slt, CmpIPredicate::ult,
                 std::less<>>(x, y);
}

Scalar operator>=(Scalar x, Scalar y) {
  return compare<CmpFPredicate::OGE, CmpIPredicate::sge, CmpIPredicate::uge,
                 std::greater_equal<>>(x, y);
}

Scalar operator>(Scalar x, Scalar y) { return y < x; }

Scalar operator<=(Scalar x, Scalar y) { return y >= x; }

Scalar select(Scalar condition, Scalar ifTrue, Scalar ifFalse) {
  const Scalar &typed = ifTrue.getType() ? ifTrue : ifFalse;
  Emitter *b = typed.getType() ? typed.getEmitter() : condition.getEmitter();
  if (!b) {
    std::optional<int64_t> known = condition.getConstant();
    return !known ? Scalar() : *known ? ifTrue : ifFalse;
  }
  Type type = typed.getType() ? typed.getType() : b->getIndexType();
  Value test = b->materialize(condition, b->getI1Type());
  Value first = b->materialize(ifTrue, type);
  Value second = b->materialize(ifFalse, type);
  if (b->hasFailed())
    return {};
  return Scalar(*b, b->emit<SelectOp>(test, first, second), type);
}

Dim product(ArrayRef<Dim> dims) {
  Dim result = 1;
  for (const Dim &dim : dims)
    result = result * dim;
  return result;
}

bool isSameShape(ArrayRef<Dim> x, ArrayRef<Dim> y) {
  return llvm::equal(x, y, std::mem_fn(&Dim::isSameAs));
}

std::string describe(ArrayRef<Dim> dims) {
  SmallVector<std::string> parts;
  for (const Dim &dim : dims) {
    std::optional<int64_t> size = dim.getConstant();
    parts.push_back(size ? std::to_string(*size) : "?");
  }
  return "[" + llvm::join(parts, ", ") + "]";
}

} // namespace mlird::lowering
