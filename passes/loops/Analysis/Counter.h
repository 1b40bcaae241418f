//===- Counter.h - Integers that advance by a step --------------*- C++ -*-===//

#ifndef MLIRD_PASSES_LOOPS_ANALYSIS_COUNTER_H
#define MLIRD_PASSES_LOOPS_ANALYSIS_COUNTER_H

#include "llvm/ADT/APInt.h"
#include "llvm/IR/ConstantRange.h"

#include <optional>

namespace mlird::loops {

/// An integer of at most 64 bits that advances by a step, and wraps around.
struct Counter {
  llvm::APInt start;
  llvm::APInt step;

  /// The value on entry to an iteration. The first is 0.
  llvm::APInt at(uint64_t iteration) const { return start + step * iteration; }

  /// The first iteration at which the value is outside `range`, if there is
  /// one. Takes time logarithmic in the answer.
  std::optional<uint64_t> findExit(const llvm::ConstantRange &range) const;
};

} // namespace mlird::loops

#endif // MLIRD_PASSES_LOOPS_ANALYSIS_COUNTER_H
