//===- Term.h - What is known of a scalar integer ---------------*- C++ -*-===//

#ifndef MLIRD_PASSES_LOOPS_ANALYSIS_TERM_H
#define MLIRD_PASSES_LOOPS_ANALYSIS_TERM_H

#include "passes/loops/Analysis/Counter.h"

#include "mlir/IR/Value.h"
#include "llvm/IR/InstrTypes.h"

#include <variant>

namespace mlird::loops {

/// The bits of an index, of an integer of at most 64 bits, or of a tensor that
/// holds one such. Nothing for any other type.
std::optional<unsigned> getScalarWidth(mlir::Type type);

/// The scalar that `value` is, if a constant op defines it.
std::optional<llvm::APInt> matchScalar(mlir::Value value);

/// A piece of a loop's state. `context` tells apart the calls that reach it.
struct Variable {
  mlir::Value value;
  const void *context;
  bool operator==(const Variable &) const = default;
};

/// scale * variable + offset, in the width of `scale`, which is at most the
/// variable's. With `wideOffset`, that is zero-extended and added to it.
struct Linear {
  Variable variable;
  llvm::APInt scale, offset;
  std::optional<llvm::APInt> wideOffset;

  /// The values before extension, when the variable is `counter`.
  Counter apply(const Counter &counter) const;
  llvm::APInt apply(const llvm::APInt &value) const;
};

/// True when `operand`, which is never extended, is in `range`.
struct Comparison {
  Linear operand;
  llvm::ConstantRange range;
};

/// True when all of the comparisons are.
using Conjunction = llvm::SmallVector<Comparison, 0>;

/// A scalar as a function of a loop's state, or unknown. Arithmetic wraps, and
/// gives unknown when the result has none of these forms. The operands of one
/// operation have the same width.
class Term {
public:
  Term() = default;
  Term(llvm::APInt constant) : form(std::move(constant)) {}
  Term(Linear linear) : form(std::move(linear)) {}
  Term(Conjunction conjunction) : form(std::move(conjunction)) {}

  const llvm::APInt *getConstant() const { return std::get_if<1>(&form); }
  const Linear *getLinear() const { return std::get_if<2>(&form); }
  const Conjunction *getConjunction() const { return std::get_if<3>(&form); }

  Term add(const Term &other) const;
  Term subtract(const Term &other) const { return add(other.negate()); }
  Term multiply(const Term &other) const;
  Term negate() const;
  /// Truncates, or extends as `isSigned` says.
  Term resize(unsigned width, bool isSigned) const;
  Term compare(llvm::CmpInst::Predicate predicate, const Term &other) const;
  Term select(const Term &onTrue, const Term &onFalse) const;
  /// These two are for truth values, and give unknown for anything wider.
  Term logicalAnd(const Term &other) const;
  Term logicalNot() const;

private:
  std::variant<std::monostate, llvm::APInt, Linear, Conjunction> form;
};

} // namespace mlird::loops

#endif // MLIRD_PASSES_LOOPS_ANALYSIS_TERM_H
