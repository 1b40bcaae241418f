//===- LoopBuilder.h - What a dialect builds for unrolling ------*- C++ -*-===//

#ifndef MLIRD_PASSES_LOOPS_TRANSFORMS_LOOPBUILDER_H
#define MLIRD_PASSES_LOOPS_TRANSFORMS_LOOPBUILDER_H

#include "passes/loops/Analysis/Counter.h"

#include "mlir/IR/Builders.h"

namespace mlird::loops {

using Values = llvm::SmallVector<mlir::Value>;

/// Builds one iteration from its number and the state, and gives the next
/// state. The number is a constant outside a loop.
using BodyBuilder = llvm::function_ref<Values(
    mlir::OpBuilder &, mlir::Value iteration, mlir::ValueRange state)>;

/// The values of a loop that was built or unrolled.
struct Unrolled {
  Values results;
  /// The loop that holds copies, or null if they all stand in line.
  mlir::Operation *loop = nullptr;
};

/// Builds and folds the ops of one dialect. For one thread.
class LoopBuilder {
public:
  virtual ~LoopBuilder() = default;

  /// A scalar type that holds the numbers from 0 to `trips`.
  virtual mlir::Type getIterationType(mlir::Builder &builder,
                                      uint64_t trips) const = 0;

  virtual mlir::Value createConstant(mlir::OpBuilder &builder,
                                     mlir::Location location, mlir::Type type,
                                     const llvm::APInt &value) const = 0;

  /// The value of `counter`, of `type`, at `iteration`.
  virtual mlir::Value createCounter(mlir::OpBuilder &builder,
                                    mlir::Location location, mlir::Type type,
                                    const Counter &counter,
                                    mlir::Value iteration) const = 0;

  /// A loop over 0, step, ... that stops at `end`, a multiple of `step`.
  virtual Unrolled createLoop(mlir::OpBuilder &builder, mlir::Location location,
                              mlir::Type iterationType, uint64_t end,
                              uint64_t step, mlir::ValueRange inits,
                              BodyBuilder body) const = 0;

  /// What to use for the results of `op`, which has no regions. Empty if there
  /// is nothing simpler.
  virtual Values fold(mlir::OpBuilder &builder, mlir::Operation *op) const = 0;

  /// The block whose terminator gives the results of `op`, if that is a branch
  /// and its first operand is `choice`. Else null.
  virtual mlir::Block *getTakenBranch(mlir::Operation *op,
                                      const llvm::APInt &choice) const = 0;

  /// Whether copies take in the functions that they call.
  virtual bool inlinesCalls() const { return false; }

  /// Gives the copy of an op that needs renaming a name of its own.
  virtual void rename(mlir::Operation *) {}

  /// Runs `body` `trips` times: a loop of `factor` copies, then the remainder
  /// in line. The factor is at least 1.
  Unrolled createUnrolledLoop(mlir::OpBuilder &builder, mlir::Location location,
                              uint64_t trips, uint64_t factor,
                              mlir::ValueRange inits, BodyBuilder body) const;
};

} // namespace mlird::loops

#endif // MLIRD_PASSES_LOOPS_TRANSFORMS_LOOPBUILDER_H
