//===- ScalarFunctions.cpp - Mathematics and casts on scalars -------------===//

#include "passes/lowering/Core/ScalarFunctions.h"

#include "passes/lowering/Core/ComplexParts.h"
#include "passes/lowering/Core/MathFunctions.h"
#include "passes/lowering/Core/ScalarTable.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/Dialect/Math/IR/Math.h"

#include <cmath>

using namespace mlir;

namespace mlird::lowering {

static Value unchanged(Emitter &, ValueRange operands) { return operands[0]; }

template <typename Op>
static constexpr ScalarRow onReals(const char *name) {
  return {.name = name, .real = use<Op>};
}

template <typename Op, typename ComplexOp>
static constexpr ScalarRow analytic(const char *name) {
  return {.name = name, .real = use<Op>, .complex = use<ComplexOp>};
}

template <typename Op>
static constexpr ScalarRow rounding(const char *name) {
  return {name, use<Op>, unchanged, unchanged};
}

Scalar abs(Scalar x) {
  if (!x.getType())
    return max(x, -x);
  return evaluate(x, {"abs", use<math::AbsFOp>, use<math::AbsIOp>, unchanged,
                      unchanged, use<complex::AbsOp>});
}

// clang-format off
Scalar ceil(Scalar x)        { return evaluate(x, rounding<math::CeilOp>("ceil")); }
Scalar floor(Scalar x)       { return evaluate(x, rounding<math::FloorOp>("floor")); }
Scalar roundToEven(Scalar x) { return evaluate(x, rounding<math::RoundEvenOp>("round")); }
Scalar sqrt(Scalar x)        { return evaluate(x, analytic<math::SqrtOp, complex::SqrtOp>("sqrt")); }
Scalar exp(Scalar x)         { return evaluate(x, analytic<math::ExpOp, complex::ExpOp>("exp")); }
Scalar sin(Scalar x)         { return evaluate(x, analytic<math::SinOp, complex::SinOp>("sin")); }
Scalar cos(Scalar x)         { return evaluate(x, analytic<math::CosOp, complex::CosOp>("cos")); }
Scalar tanh(Scalar x)        { return evaluate(x, analytic<math::TanhOp, complex::TanhOp>("tanh")); }
Scalar erf(Scalar x)         { return evaluate(x, onReals<math::ErfOp>("erf")); }
// clang-format on

/// Not complex.log, since a later pass would apply the [complex-folders].
Scalar log(Scalar x) {
  if (x.getKind() == NumberKind::Complex)
    return makeComplex(log(abs(x)), atan2(imaginaryPart(x), realPart(x)));
  return evaluate(x, onReals<math::LogOp>("log"));
}

Scalar isNaN(Scalar x) { return x != x; }

Scalar isFinite(Scalar x) {
  if (x.getKind() != NumberKind::Float)
    return x == x;
  return abs(widen(x)) < INFINITY;
}

static unsigned widthOf(Type type) {
  return type.isIndex() ? IndexType::kInternalStorageBitWidth
                        : type.getIntOrFloatBitWidth();
}

static Scalar extreme(Emitter &b, Type type, bool low) {
  NumberKind kind = kindOf(type);
  if (kind == NumberKind::Float) {
    const llvm::fltSemantics &format =
        cast<FloatType>(type).getFloatSemantics();
    APFloat value = APFloat::semanticsHasInf(format)
                        ? APFloat::getInf(format, low)
                        : APFloat::getLargest(format, low);
    return Scalar(b, b.constant(FloatAttr::get(type, value)), type);
  }
  if (kind == NumberKind::Complex || kind == NumberKind::None) {
    b.fail("values of {0} have no order", type);
    return {};
  }
  bool isUnsigned = kind != NumberKind::Signed;
  APInt value = low ? APSInt::getMinValue(widthOf(type), isUnsigned)
                    : APSInt::getMaxValue(widthOf(type), isUnsigned);
  return Scalar(b, b.constant(IntegerAttr::get(lowerType(type), value)), type);
}

Scalar lowest(Emitter &b, Type type) { return extreme(b, type, /*low=*/true); }

Scalar highest(Emitter &b, Type type) {
  return extreme(b, type, /*low=*/false);
}

template <typename Op>
static Scalar castWith(Emitter &b, Scalar x, Type type) {
  return Scalar(b, b.emit<Op>(lowerType(type), x.getValue()), type);
}

static Scalar integerToInteger(Emitter &b, Scalar x, Type type) {
  bool isSigned = x.getKind() == NumberKind::Signed;
  if (type.isIndex()) {
    // A size that went through a shape tensor is still the same size.
    auto cast = x.getValue().getDefiningOp<arith::IndexCastOp>();
    if (cast && isSigned && widthOf(x.getType()) >= 32)
      return Scalar(b, cast.getIn(), type);
    return isSigned ? castWith<arith::IndexCastOp>(b, x, type)
                    : castWith<arith::IndexCastUIOp>(b, x, type);
  }
  if (x.getType().isIndex())
    return castWith<arith::IndexCastOp>(b, x, type);
  if (widthOf(type) == widthOf(x.getType()))
    return Scalar(b, x.getValue(), type);
  if (widthOf(type) < widthOf(x.getType()))
    return castWith<arith::TruncIOp>(b, x, type);
  return isSigned ? castWith<arith::ExtSIOp>(b, x, type)
                  : castWith<arith::ExtUIOp>(b, x, type);
}

static Scalar floatToFloat(Emitter &b, Scalar x, Type type) {
  if (widthOf(type) > widthOf(x.getType()) && widthOf(type) >= 32)
    return castWith<arith::ExtFOp>(b, x, type);
  // Neither of two narrow formats holds the other, but f32 holds both.
  return castWith<arith::TruncFOp>(b, widen(x), type);
}

/// The plain conversion gives poison outside the integer's range.
static Scalar floatToInteger(Emitter &b, Scalar x, Type type) {
  x = widen(x);
  bool isSigned = kindOf(type) == NumberKind::Signed;
  double limit = std::ldexp(1.0, widthOf(type) - isSigned);
  Scalar result = isSigned ? castWith<arith::FPToSIOp>(b, x, type)
                           : castWith<arith::FPToUIOp>(b, x, type);
  result = select(x <= (isSigned ? -limit : 0.0), lowest(b, type), result);
  result = select(x >= limit, highest(b, type), result);
  return select(isNaN(x), 0, result);
}

static Scalar toComplex(Emitter &b, Scalar x, ComplexType type) {
  Scalar imaginary = 0.0;
  if (auto from = dyn_cast<ComplexType>(x.getType()))
    imaginary = castWith<complex::ImOp>(b, x, from.getElementType());
  Value re = convert(b, x, type.getElementType()).getValue();
  Value im = convert(b, imaginary, type.getElementType()).getValue();
  return Scalar(b, b.emit<complex::CreateOp>(type, re, im), type);
}

Scalar convert(Emitter &b, Scalar x, Type type) {
  if (!x.getType())
    x = b.scalar(x,
                 x.getFloatLiteral() ? Type(b.getF64Type()) : b.getI64Type());
  if (b.hasFailed())
    return {};
  type = normalizeType(type);
  if (x.getType() == type)
    return x;

  NumberKind from = x.getKind(), to = kindOf(type);
  if (from == NumberKind::None || to == NumberKind::None) {
    b.fail("cannot convert {0} to {1}", x.getType(), type);
    return {};
  }
  if (to == NumberKind::Bool)
    return b.scalar(widen(x) != 0, type);
  if (to == NumberKind::Complex)
    return toComplex(b, x, cast<ComplexType>(type));
  if (auto complex = dyn_cast<ComplexType>(x.getType()))
    return convert(b, castWith<complex::ReOp>(b, x, complex.getElementType()),
                   type);
  if (from != NumberKind::Float && to != NumberKind::Float)
    return integerToInteger(b, x, type);
  if (from == to)
    return floatToFloat(b, x, type);
  if (type.isIndex() || x.getType().isIndex())
    return convert(b, convert(b, x, b.getI64Type()), type);
  if (from == NumberKind::Float)
    return floatToInteger(b, x, type);
  return from == NumberKind::Signed ? castWith<arith::SIToFPOp>(b, x, type)
                                    : castWith<arith::UIToFPOp>(b, x, type);
}

Scalar widen(Scalar x) {
  return x.getType() ? convert(*x.getEmitter(), x, widenType(x.getType())) : x;
}

} // namespace mlird::lowering
