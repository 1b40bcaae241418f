//===- ElementwiseOperators.cpp - Arithmetic, logic and comparisons -------===//

#include "passes/lowering/Builders/Elementwise.h"
#include "passes/lowering/Builders/Shapes.h"
#include "passes/lowering/Core/BitFunctions.h"
#include "passes/lowering/Core/ComplexFunctions.h"
#include "passes/lowering/Core/MathFunctions.h"
#include "passes/lowering/Core/ScalarTable.h"
#include "passes/lowering/Core/SpecialFunctions.h"
#include "passes/stablehlo/IR/Dialect.h"
#include "passes/stablehlo/ToLinalg/Operands.h"
#include "passes/stablehlo/ToLinalg/Operators.h"

#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/Dialect/Math/IR/Math.h"

#include <cmath>

using namespace mlir;
using namespace mlird::lowering;

namespace mlird::stablehlo {

using Unary = Scalar (*)(Scalar);
using Binary = Scalar (*)(Scalar, Scalar);

/// A set of NumberKinds.
using Kinds = unsigned;

static constexpr Kinds only(NumberKind kind) {
  return 1U << static_cast<unsigned>(kind);
}

static constexpr Kinds reals = only(NumberKind::Float);
static constexpr Kinds inexact = reals | only(NumberKind::Complex);
static constexpr Kinds integers =
    only(NumberKind::Signed) | only(NumberKind::Unsigned);
static constexpr Kinds logical = integers | only(NumberKind::Bool);
static constexpr Kinds numbers = integers | inexact;
static constexpr Kinds anything = logical | inexact;

/// After this, the scalar functions cannot fail.
static void checkElements(Emitter &b, ArrayRef<Tensor> inputs, Kinds kinds) {
  Type type = inputs.front().getElementType();
  b.require((only(kindOf(type)) & kinds) != 0 && !type.isIndex(),
            "elements of {0} are not supported", type);
  for (const Tensor &x : inputs)
    b.require(x.getElementType() == type, "expected {0}, but got {1}", type,
              x.getElementType());
}

/// The type to compute in so as to meet the op's `result_accuracy`, which is
/// kept as text. Null if it asks for nothing.
static Type getAccurateType(Emitter &b, Node &node, Type type) {
  auto accuracy = node.getOptional<OpaqueAttr>("result_accuracy");
  if (!accuracy || accuracy.getAttrData().contains("DEFAULT"))
    return {};
  Type wide = b.getF64Type();
  if (isa<ComplexType>(type))
    wide = ComplexType::get(wide);
  if (type == wide && !accuracy.getAttrData().contains("HIGHEST"))
    b.fail(ErrorCode::UnsupportedAttribute,
           "a tolerance cannot be promised for {0}; ask for the mode HIGHEST",
           type);
  return wide;
}

static Lowering row(Kinds kinds, Unary function) {
  return [=](Emitter &b, Node &node) -> Tensors {
    Tensor x = node.input(0);
    checkElements(b, x, kinds);
    Type type = x.getElementType(), wide = getAccurateType(b, node, type);
    if (!wide)
      return unary(function)(b, node);
    return {elementwise(b, x, [&](ArrayRef<Scalar> element) {
      return convert(b, function(convert(b, element[0], wide)), type);
    })};
  };
}

static Lowering row(Kinds kinds, Binary function) {
  return [=](Emitter &b, Node &node) {
    Tensors inputs = getBinaryInputs(b, node);
    checkElements(b, inputs, kinds);
    return mapWidened(b, inputs,
                      [&](ArrayRef<Scalar> x) { return function(x[0], x[1]); });
  };
}

static bool isComplex(Scalar x) { return x.getKind() == NumberKind::Complex; }

template <Unary Real, Unary Complex>
static Scalar either(Scalar x) {
  return isComplex(x) ? Complex(x) : Real(x);
}

/// One upstream op, for whichever kinds the row admits.
template <typename Op>
static Scalar upstream(Scalar x) {
  return evaluate(x, {"", use<Op>, use<Op>, use<Op>, nullptr, use<Op>});
}

template <Unary Real, typename ComplexOp>
static Scalar analytic(Scalar x) {
  return isComplex(x) ? upstream<ComplexOp>(x) : Real(x);
}

template <Binary Real, typename ComplexOp>
static Scalar analyticOfTwo(Scalar x, Scalar y) {
  return isComplex(x)
             ? evaluate({x, y}, {.name = "", .complex = use<ComplexOp>})
             : Real(x, y);
}

/// `y`, or 1 where dividing by it could trap.
static Scalar getSafeDivisor(Scalar y) {
  Scalar traps = y == 0;
  if (y.getKind() == NumberKind::Signed)
    traps = traps | (y == -1);
  return select(traps, 1, y);
}

/// As in XLA, an integer over zero has all bits set, and an overflow wraps.
static Scalar divide(Scalar x, Scalar y) {
  if (!isInteger(x.getType()))
    return x / y;
  Scalar quotient = x / getSafeDivisor(y);
  if (y.getKind() == NumberKind::Signed)
    quotient = select(y == -1, -x, quotient);
  return select(y == 0, invertBits(y), quotient);
}

static Scalar remainderOf(Scalar x, Scalar y) {
  if (!isInteger(x.getType()))
    return x % y;
  return select(y == 0, x, x % getSafeDivisor(y));
}

/// The upper half of the product of twice the width.
static Scalar multiplyHigh(Scalar x, Scalar y) {
  Emitter &b = *x.getEmitter();
  Type type = x.getType(), word = b.getIntegerType(64, /*isSigned=*/false);
  unsigned width = getBitWidth(type);
  if (!b.require(width <= 32 || width == 64,
                 "elements of {0} are not supported", type))
    return {};
  Scalar p = convert(b, x, word), q = convert(b, y, word);
  if (width <= 32)
    return convert(b, shiftRightLogical(p * q, b.scalar(width, word)), type);

  auto low = [](Scalar z) { return z & UINT32_MAX; };
  auto high = [&](Scalar z) {
    return shiftRightLogical(z, b.scalar(32, word));
  };
  Scalar middle = high(p) * low(q) + high(low(p) * low(q));
  Scalar upper = convert(b,
                         high(p) * high(q) + high(middle) +
                             high(low(p) * high(q) + low(middle)),
                         type);
  // A negative factor was read as 2^64 more than it is.
  return upper - select(x < 0, y, 0) - select(y < 0, x, 0);
}

/// Complex numbers are ordered by their real parts first.
static Scalar isLess(Scalar x, Scalar y) {
  if (!isComplex(x))
    return x < y;
  return select(realPart(x) == realPart(y), imaginaryPart(x) < imaginaryPart(y),
                realPart(x) < realPart(y));
}

static Scalar maximum(Scalar x, Scalar y) {
  return isComplex(x) ? select(isLess(y, x), x, y) : max(x, y);
}

static Scalar minimum(Scalar x, Scalar y) {
  return isComplex(x) ? select(isLess(x, y), x, y) : min(x, y);
}

static Scalar invert(Scalar x) {
  return x.getKind() == NumberKind::Bool ? !x : invertBits(x);
}

static Scalar compare(ComparisonDirection direction, Scalar x, Scalar y) {
  switch (direction) {
  case ComparisonDirection::EQ:
    return x == y;
  case ComparisonDirection::NE:
    return x != y;
  case ComparisonDirection::LT:
    return isLess(x, y);
  case ComparisonDirection::GT:
    return isLess(y, x);
  case ComparisonDirection::LE:
    return isComplex(x) ? isLess(x, y) | (x == y) : x <= y;
  case ComparisonDirection::GE:
    return compare(ComparisonDirection::LE, y, x);
  }
}

static Kinds getComparedKinds(ComparisonType type) {
  switch (type) {
  case ComparisonType::NOTYPE:
    return anything;
  case ComparisonType::FLOAT:
    return inexact;
  case ComparisonType::TOTALORDER:
    return reals;
  case ComparisonType::SIGNED:
    return only(NumberKind::Signed);
  case ComparisonType::UNSIGNED:
    return only(NumberKind::Unsigned) | only(NumberKind::Bool);
  }
}

static Tensors compareInputs(Emitter &b, Node &node,
                             ComparisonDirection direction,
                             ComparisonType type) {
  Tensors inputs = getBinaryInputs(b, node);
  checkElements(b, inputs, anything);
  Type element = inputs.front().getElementType();
  b.require((only(kindOf(element)) & getComparedKinds(type)) != 0,
            "'compare_type' does not fit elements of {0}", element);
  Unary key = type == ComparisonType::TOTALORDER ? getTotalOrderKey : widen;
  return {elementwise(b, inputs, [&](ArrayRef<Scalar> x) {
    return compare(direction, key(x[0]), key(x[1]));
  })};
}

static Tensors lowerCompare(Emitter &b, Node &node) {
  auto direction = node.get<ComparisonDirectionAttr>("comparison_direction");
  auto type = node.getOptional<ComparisonTypeAttr>("compare_type");
  if (!direction)
    return {};
  return compareInputs(b, node, direction.getValue(),
                       type ? type.getValue() : ComparisonType::NOTYPE);
}

/// chlo's enumerations are kept as text, as `#chlo<comparison_direction LT>`.
static StringRef getCase(OpaqueAttr value) {
  return value.getAttrData().trim().rsplit(' ').second;
}

static Tensors lowerBroadcastCompare(Emitter &b, Node &node) {
  auto directionText = node.get<OpaqueAttr>("comparison_direction");
  auto typeText = node.getOptional<OpaqueAttr>("compare_type");
  if (!directionText)
    return {};
  auto direction = symbolizeComparisonDirection(getCase(directionText));
  auto type = symbolizeComparisonType(typeText ? getCase(typeText) : "NOTYPE");
  if (!direction || !type)
    return {b.fail("'comparison_direction' or 'compare_type' has an unknown "
                   "value")};
  return compareInputs(b, node, *direction, *type);
}

/// Three inputs of one shape, but those in `mayBeScalar` may have rank 0.
static Tensors getTernaryInputs(Emitter &b, Node &node,
                                ArrayRef<unsigned> mayBeScalar) {
  Tensors inputs = {node.input(0), node.input(1), node.input(2)};
  Shape shape = inputs[1].getShape();
  for (auto [index, x] : llvm::enumerate(inputs))
    if (x.getRank() > 0 || !llvm::is_contained(mayBeScalar, index))
      x = requireShape(b, x, shape);
  return inputs;
}

static Tensors selectElements(Emitter &b, ArrayRef<Tensor> inputs) {
  return {elementwise(
      b, inputs, [](ArrayRef<Scalar> x) { return select(x[0], x[1], x[2]); })};
}

static Tensors lowerSelect(Emitter &b, Node &node) {
  return selectElements(b, getTernaryInputs(b, node, 0));
}

static Tensors lowerBroadcastSelect(Emitter &b, Node &node) {
  return selectElements(b, {node.input(0), node.input(1), node.input(2)});
}

static Tensors lowerClamp(Emitter &b, Node &node) {
  Tensors inputs = getTernaryInputs(b, node, {0, 2});
  checkElements(b, inputs, anything);
  return mapWidened(b, inputs, [](ArrayRef<Scalar> x) {
    return minimum(maximum(x[1], x[0]), x[2]);
  });
}

// clang-format off
/// Each of these is an op of StableHLO, and one of chlo that broadcasts.
static void addBinaries(FrontEnd &frontEnd) {
  const Operator rows[] = {
      {"add",                    row(anything, [](Scalar x, Scalar y) { return x + y; })},
      {"and",                    row(logical, [](Scalar x, Scalar y) { return x & y; })},
      {"atan2",                  row(inexact, analyticOfTwo<lowering::atan2, complex::Atan2Op>)},
      {"complex",                row(reals, makeComplex)},
      {"divide",                 row(numbers, divide)},
      {"maximum",                row(anything, maximum)},
      {"minimum",                row(anything, minimum)},
      {"multiply",               row(anything, [](Scalar x, Scalar y) { return x * y; })},
      {"or",                     row(logical, [](Scalar x, Scalar y) { return x | y; })},
      {"power",                  row(numbers, analyticOfTwo<power, complex::PowOp>)},
      {"remainder",              row(integers | reals, remainderOf)},
      {"shift_left",             row(integers, shiftLeftBy)},
      {"shift_right_arithmetic", row(integers, shiftRightArithmetic)},
      {"shift_right_logical",    row(integers, shiftRightLogical)},
      {"subtract",               row(numbers, [](Scalar x, Scalar y) { return x - y; })},
      {"xor",                    row(logical, [](Scalar x, Scalar y) { return x ^ y; })},
  };
  for (const auto &[name, lower, purity] : rows)
    for (StringRef prefix : {"stablehlo.", "chlo.broadcast_"})
      frontEnd.addOperators({{(prefix + name).str(), lower, purity}});
}

static void addArithmetic(FrontEnd &frontEnd) {
  frontEnd.addOperators({
      {"chlo.broadcast_compare",           lowerBroadcastCompare},
      {"chlo.broadcast_select",            lowerBroadcastSelect},
      {"chlo.conj",                        row(inexact, conjugate)},
      {"chlo.is_inf",                      row(reals, isInfinite)},
      {"chlo.is_neg_inf",                  row(reals, [](Scalar x) { return x == -INFINITY; })},
      {"chlo.is_pos_inf",                  row(reals, [](Scalar x) { return x == INFINITY; })},
      {"chlo.mulhi",                       row(integers, multiplyHigh)},
      {"chlo.square",                      row(numbers, [](Scalar x) { return x * x; })},
      {"stablehlo.abs",                    row(numbers, lowering::abs)},
      {"stablehlo.ceil",                   row(reals, lowering::ceil)},
      {"stablehlo.clamp",                  lowerClamp},
      {"stablehlo.compare",                lowerCompare},
      {"stablehlo.count_leading_zeros",    row(integers, upstream<math::CountLeadingZerosOp>)},
      {"stablehlo.floor",                  row(reals, lowering::floor)},
      {"stablehlo.imag",                   row(inexact, imaginaryPart)},
      {"stablehlo.is_finite",              row(reals, isFinite)},
      {"stablehlo.negate",                 row(numbers, [](Scalar x) { return -x; })},
      {"stablehlo.not",                    row(logical, invert)},
      {"stablehlo.popcnt",                 row(integers, upstream<math::CtPopOp>)},
      {"stablehlo.real",                   row(inexact, realPart)},
      {"stablehlo.round_nearest_afz",      row(reals, upstream<math::RoundOp>)},
      {"stablehlo.round_nearest_even",     row(reals, roundToEven)},
      {"stablehlo.select",                 lowerSelect},
      {"stablehlo.sign",                   row(numbers, analytic<sign, complex::SignOp>)},
  });
}

static void addTranscendentals(FrontEnd &frontEnd) {
  frontEnd.addOperators({
      {"chlo.acos",                       row(inexact, either<lowering::acos, complexAcos>)},
      {"chlo.acosh",                      row(inexact, either<lowering::acosh, complexAcosh>)},
      {"chlo.asin",                       row(inexact, either<lowering::asin, complexAsin>)},
      {"chlo.asinh",                      row(inexact, either<lowering::asinh, complexAsinh>)},
      {"chlo.atan",                       row(inexact, either<lowering::atan, complexAtan>)},
      {"chlo.atanh",                      row(inexact, either<lowering::atanh, complexAtanh>)},
      {"chlo.bessel_i1e",                 row(reals, scaledBesselI1)},
      {"chlo.broadcast_polygamma",        row(reals, polygamma)},
      {"chlo.broadcast_zeta",             row(reals, zeta)},
      {"chlo.cosh",                       row(inexact, either<lowering::cosh, complexCosh>)},
      {"chlo.digamma",                    row(reals, digamma)},
      {"chlo.erf",                        row(reals, lowering::erf)},
      {"chlo.erf_inv",                    row(reals, inverseErf)},
      {"chlo.erfc",                       row(reals, lowering::erfc)},
      {"chlo.lgamma",                     row(reals, logGamma)},
      {"chlo.polygamma",                  row(reals, polygamma)},
      {"chlo.sinh",                       row(inexact, either<lowering::sinh, complexSinh>)},
      {"chlo.tan",                        row(inexact, analytic<lowering::tan, complex::TanOp>)},
      {"chlo.zeta",                       row(reals, zeta)},
      {"stablehlo.cbrt",                  row(inexact, either<upstream<math::CbrtOp>, complexCbrt>)},
      {"stablehlo.cosine",                row(inexact, lowering::cos)},
      {"stablehlo.exponential",           row(inexact, lowering::exp)},
      {"stablehlo.exponential_minus_one", row(inexact, analytic<lowering::expm1, complex::Expm1Op>)},
      {"stablehlo.log",                   row(inexact, lowering::log)},
      {"stablehlo.log_plus_one",          row(inexact, either<lowering::log1p, complexLog1p>)},
      {"stablehlo.logistic",              row(inexact, sigmoid)},
      {"stablehlo.rsqrt",                 row(inexact, analytic<upstream<math::RsqrtOp>, complex::RsqrtOp>)},
      {"stablehlo.sine",                  row(inexact, lowering::sin)},
      {"stablehlo.sqrt",                  row(inexact, lowering::sqrt)},
      {"stablehlo.tan",                   row(inexact, analytic<lowering::tan, complex::TanOp>)},
      {"stablehlo.tanh",                  row(inexact, lowering::tanh)},
  });
}
// clang-format on

void addElementwiseOperators(FrontEnd &frontEnd) {
  addBinaries(frontEnd);
  addArithmetic(frontEnd);
  addTranscendentals(frontEnd);
}

} // namespace mlird::stablehlo
