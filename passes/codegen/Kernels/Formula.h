//===- Formula.h - Arithmetic on scalars and vectors alike ------*- C++ -*-===//

#ifndef MLIRD_PASSES_CODEGEN_KERNELS_FORMULA_H
#define MLIRD_PASSES_CODEGEN_KERNELS_FORMULA_H

#include "mlir/Dialect/Arith/IR/Arith.h"

namespace mlird::codegen {

/// An f32 or an i32, or a vector of them. Each operator emits one op, in which
/// a literal takes the type of the other operand.
class Formula {
public:
  Formula(mlir::ImplicitLocOpBuilder &b, mlir::Value value)
      : b(&b), value(value) {}

  mlir::Value getValue() const { return value; }

  /// A constant of this type.
  Formula like(double number) const;
  /// The same bits as the other of the two types.
  Formula bitcast() const;
  /// An integer as a float.
  Formula toFloat() const;

  /// An op of this and `rest`, which has the type of this.
  template <typename Op, typename... Rest>
  Formula apply(Rest... rest) const {
    return {*b, Op::create(*b, value, lift(rest).value...)};
  }

  // clang-format off
  Formula operator+(auto y) const { return either<mlir::arith::AddFOp, mlir::arith::AddIOp>(y); }
  Formula operator-(auto y) const { return either<mlir::arith::SubFOp, mlir::arith::SubIOp>(y); }
  Formula operator*(auto y) const { return apply<mlir::arith::MulFOp>(y); }
  Formula operator/(auto y) const { return apply<mlir::arith::DivFOp>(y); }
  Formula operator-() const       { return apply<mlir::arith::NegFOp>(); }
  Formula operator&(auto y) const { return apply<mlir::arith::AndIOp>(y); }
  Formula operator<<(int y) const { return apply<mlir::arith::ShLIOp>(y); }
  Formula operator>>(int y) const { return apply<mlir::arith::ShRSIOp>(y); }
  // clang-format on

  /// `this * y + z`, with one rounding where the CPU has the instruction.
  Formula mulAdd(auto y, auto z) const {
    Formula factor = lift(y);
    return fuse(factor, lift(z));
  }

  /// `this predicate bound ? ifTrue : ifFalse`, for floats.
  Formula choose(mlir::arith::CmpFPredicate predicate, double bound,
                 auto ifTrue, auto ifFalse) const {
    Formula limit = like(bound), first = lift(ifTrue);
    return select(predicate, limit, first, lift(ifFalse));
  }

  /// These keep a NaN, and are one instruction on x86.
  Formula atMost(double bound) const;
  Formula atLeast(double bound) const;

  /// The sum of `coefficients[k] * this^k`.
  Formula polynomial(llvm::ArrayRef<float> coefficients) const;

private:
  bool isFloat() const;
  Formula lift(Formula x) const { return x; }
  Formula lift(double number) const { return like(number); }
  Formula fuse(Formula y, Formula z) const;
  Formula select(mlir::arith::CmpFPredicate predicate, Formula bound,
                 Formula ifTrue, Formula ifFalse) const;

  template <typename FloatOp, typename IntegerOp>
  Formula either(auto y) const {
    return isFloat() ? apply<FloatOp>(y) : apply<IntegerOp>(y);
  }

  mlir::ImplicitLocOpBuilder *b;
  mlir::Value value;
};

/// `type`, a scalar or a vector, with other elements.
mlir::Type withElements(mlir::Type type, mlir::Type element);

} // namespace mlird::codegen

#endif // MLIRD_PASSES_CODEGEN_KERNELS_FORMULA_H
