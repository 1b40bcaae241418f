//===- ShownValues.h - Numbers for an assertion's message -------*- C++ -*-===//
//
// A cf.assert has no operands for its message, so they ride on its condition:
//
//   %never = arith.cmpi ult, %i, %c0 {mlird.shows = 0} : index
//   %holds = arith.ori %inRange, %never : i1
//   cf.assert %holds, "index ? is out of range"
//
// No unsigned number is below zero, so this means the same to any tool and
// costs nothing in optimized code. The attribute says which question mark %i
// stands for. If a pass folds the comparison, that mark stays in the message.
//
//===----------------------------------------------------------------------===//

#ifndef MLIRD_PASSES_LOWERING_CORE_SHOWNVALUES_H
#define MLIRD_PASSES_LOWERING_CORE_SHOWNVALUES_H

#include "mlir/IR/Builders.h"

namespace mlird::lowering {

/// The most numbers that one message shows at run time.
inline constexpr size_t maxShownValues = 6;

struct ShownValue {
  /// The question mark that it replaces, counted from 0.
  int64_t mark;
  /// Of type `index`.
  mlir::Value value;
};

struct ShowingCondition {
  /// Takes apart what `build` has made. Any other condition shows nothing.
  static ShowingCondition match(mlir::Value condition);

  /// A value that equals `condition`. `zero` is an `index` of 0.
  mlir::Value build(mlir::ImplicitLocOpBuilder &b, mlir::Value zero) const;

  mlir::Value condition;
  llvm::SmallVector<ShownValue, maxShownValues> shown;
};

} // namespace mlird::lowering

#endif // MLIRD_PASSES_LOWERING_CORE_SHOWNVALUES_H
