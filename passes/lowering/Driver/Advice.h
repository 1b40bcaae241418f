//===- Advice.h - What to do about an unsupported op ------------*- C++ -*-===//

#ifndef MLIRD_PASSES_LOWERING_DRIVER_ADVICE_H
#define MLIRD_PASSES_LOWERING_DRIVER_ADVICE_H

#include "mlir/IR/DialectInterface.h"
#include "llvm/Support/Regex.h"

namespace mlird::lowering {

/// A dialect with this interface adds a step to the note at the first use of an
/// op that has no row.
class Advice : public mlir::DialectInterface::Base<Advice> {
public:
  explicit Advice(mlir::Dialect *dialect) : Base(dialect) {}

  /// Empty if there is nothing to say beyond the error code's own text.
  virtual llvm::StringRef adviseOn(mlir::Operation *op) const = 0;

  struct Kind {
    /// A regular expression that is searched for in a name.
    llvm::StringLiteral pattern;
    llvm::StringLiteral advice;
  };

protected:
  /// That of the first kind that matches.
  static llvm::StringRef findAdvice(llvm::ArrayRef<Kind> kinds,
                                    llvm::StringRef name) {
    for (const Kind &kind : kinds)
      if (llvm::Regex(kind.pattern).match(name))
        return kind.advice;
    return {};
  }
};

} // namespace mlird::lowering

#endif // MLIRD_PASSES_LOWERING_DRIVER_ADVICE_H
