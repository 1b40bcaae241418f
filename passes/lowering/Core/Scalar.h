//===- Scalar.h - Numbers known now or at run time --------------*- C++ -*-===//

#ifndef MLIRD_PASSES_LOWERING_CORE_SCALAR_H
#define MLIRD_PASSES_LOWERING_CORE_SCALAR_H

#include "passes/lowering/Core/ElementType.h"

#include "mlir/IR/Value.h"

#include <concepts>
#include <optional>
#include <variant>

namespace mlird::lowering {

class Emitter;

/// An element, a size or a condition. Arithmetic on it emits the op that fits
/// its type, or folds, so one expression serves static and dynamic sizes and
/// every element type: `select(x < 0, x * 0.1, x)`.
///
/// A literal has no type and takes that of the operand it meets. Other
/// operands must agree; nothing converts by itself.
class Scalar {
public:
  /// The result of a failed computation. Using it is an error.
  Scalar() = default;
  template <std::integral T>
  Scalar(T literal) : content(static_cast<int64_t>(literal)) {}
  Scalar(double literal) : content(literal) {}
  /// `value`, read as the source type `type`. A constant of type `index`
  /// becomes a literal.
  Scalar(Emitter &emitter, mlir::Value value, mlir::Type type);

  /// These three are null for a literal.
  mlir::Value getValue() const;
  mlir::Type getType() const { return type; }
  Emitter *getEmitter() const { return emitter; }

  NumberKind getKind() const { return kindOf(type); }

  /// The value of an integer or bool that is known now.
  std::optional<int64_t> getConstant() const;
  std::optional<double> getFloatLiteral() const;

  /// Whether this is known now to equal the other. False does not say that
  /// they differ.
  bool is(int64_t constant) const { return getConstant() == constant; }
  bool isSameAs(const Scalar &other) const { return content == other.content; }

private:
  std::variant<std::monostate, int64_t, double, mlir::Value> content;
  mlir::Type type;
  Emitter *emitter = nullptr;
};

/// A size or a position: an integer literal, or a value of type `index`.
using Dim = Scalar;
using Shape = llvm::SmallVector<Dim, 4>;
using Scalars = llvm::SmallVector<Scalar, 4>;

/// Integers wrap, and divide toward zero as in C; a division by zero is
/// undefined. On bool, + and max are "or", and * and min are "and".
Scalar operator+(Scalar x, Scalar y);
Scalar operator-(Scalar x, Scalar y);
Scalar operator*(Scalar x, Scalar y);
Scalar operator/(Scalar x, Scalar y);
Scalar operator%(Scalar x, Scalar y);
Scalar operator-(Scalar x);
Scalar ceilDiv(Scalar x, Scalar y);

/// NaN in either operand gives NaN.
Scalar max(Scalar x, Scalar y);
Scalar min(Scalar x, Scalar y);
Scalar clamp(Scalar x, Scalar low, Scalar high);

/// Bitwise on integers, logical on bool.
Scalar operator&(Scalar x, Scalar y);
Scalar operator|(Scalar x, Scalar y);
Scalar operator^(Scalar x, Scalar y);
/// Logical only.
Scalar operator!(Scalar x);

/// With a NaN, only != holds.
Scalar operator==(Scalar x, Scalar y);
Scalar operator!=(Scalar x, Scalar y);
Scalar operator<(Scalar x, Scalar y);
Scalar operator<=(Scalar x, Scalar y);
Scalar operator>(Scalar x, Scalar y);
Scalar operator>=(Scalar x, Scalar y);

/// Both sides are computed. Two integer literals give a Dim.
Scalar select(Scalar condition, Scalar ifTrue, Scalar ifFalse);

Dim product(llvm::ArrayRef<Dim> dims);

/// Whether every size is known now to equal its counterpart.
bool isSameShape(llvm::ArrayRef<Dim> x, llvm::ArrayRef<Dim> y);

/// "[2, ?, 3]", for messages.
std::string describe(llvm::ArrayRef<Dim> dims);

} // namespace mlird::lowering

#endif // MLIRD_PASSES_LOWERING_CORE_SCALAR_H
