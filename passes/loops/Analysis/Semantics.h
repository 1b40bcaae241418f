//===- Semantics.h - What a dialect tells the analysis ----------*- C++ -*-===//

#ifndef MLIRD_PASSES_LOOPS_ANALYSIS_SEMANTICS_H
#define MLIRD_PASSES_LOOPS_ANALYSIS_SEMANTICS_H

#include "passes/loops/Analysis/Term.h"

#include "mlir/IR/Operation.h"

namespace mlird::loops {

/// The half-open range of a loop such as scf.for.
struct Range {
  mlir::Value variable, lower, upper, step;
  bool isSigned;
};

/// The parts of a loop of any dialect:
///
///   state = inits
///   while (test(state) gives condition and forwarded; condition)
///     state = yields of body(arguments = forwarded)
///   results = forwarded
///
/// A loop with a `range` has no test, and its state is its arguments.
struct Loop {
  mlir::Operation *op = nullptr;
  mlir::ValueRange inits, state, forwarded, arguments, yields;
  mlir::Block *test = nullptr;
  mlir::Value condition;
  std::optional<Range> range;
  mlir::Block *body = nullptr;
};

/// What making a copy of an op takes, from least to most.
enum class Copying { Free, NeedsRenaming, Forbidden };

/// The loops and the integer arithmetic of a dialect. Holds no state.
class Semantics {
public:
  virtual ~Semantics() = default;

  /// Nothing for other ops, and for a loop that is still being built.
  virtual std::optional<Loop> matchLoop(mlir::Operation *op) const = 0;

  /// The one result of `op`, a scalar. Operands that are not are unknown.
  virtual Term evaluate(mlir::Operation *op,
                        llvm::ArrayRef<Term> operands) const = 0;

  /// Whether each result of `op` is the operand at its position.
  virtual bool handsOnOperands(mlir::Operation *) const { return false; }

  /// About `op` itself, not its regions or callees.
  virtual Copying getCopying(mlir::Operation *) const { return Copying::Free; }
};

} // namespace mlird::loops

#endif // MLIRD_PASSES_LOOPS_ANALYSIS_SEMANTICS_H
