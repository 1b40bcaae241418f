//===- TripCount.h - How often a loop runs ----------------------*- C++ -*-===//

#ifndef MLIRD_PASSES_LOOPS_ANALYSIS_TRIPCOUNT_H
#define MLIRD_PASSES_LOOPS_ANALYSIS_TRIPCOUNT_H

#include "passes/loops/Analysis/Program.h"

namespace mlird::loops {

/// What is proven about a loop. Anything may be missing; nothing is a guess.
struct LoopFacts {
  /// How often the body runs. It fits an int64_t.
  std::optional<uint64_t> trips;
  /// The condition is never false.
  bool isEndless = false;
  /// For each piece of the state, its values if it is a counter. A constant
  /// that the loop hands on is a counter with a step of 0.
  llvm::SmallVector<std::optional<Counter>> counters;
  /// For each piece of the state, whether every iteration hands it on as it is.
  llvm::SmallVector<bool> isInvariant;
  /// The piece of the state that ends the loop. A range has none, nor need a
  /// loop of no trips.
  std::optional<unsigned> counterIndex;
  /// The values of a range's variable.
  std::optional<Counter> induction;
};

/// Looks through calls, converts, invariant state and earlier loops. The work
/// for one loop is bounded.
LoopFacts analyzeLoop(const Loop &loop, Program &program);

/// The scalar that `value` always is, found in the same way.
std::optional<llvm::APInt> evaluateConstant(mlir::Value value,
                                            Program &program);

} // namespace mlird::loops

#endif // MLIRD_PASSES_LOOPS_ANALYSIS_TRIPCOUNT_H
