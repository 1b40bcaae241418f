//===- LoopWalker.h - Runs a loop on its integers alone ---------*- C++ -*-===//

#ifndef MLIRD_PASSES_STABLEHLO_ANALYSIS_LOOPWALKER_H
#define MLIRD_PASSES_STABLEHLO_ANALYSIS_LOOPWALKER_H

#include "passes/loops/Analysis/Program.h"
#include "passes/stablehlo/Analysis/Boxes.h"

namespace mlird::stablehlo {

/// The visits to one slice op, by one chain of calls.
struct SliceTrace {
  mlir::Operation *op;
  mlir::Location location;
  llvm::SmallVector<Box, 0> boxes = {};
  bool isAlwaysKnown = true;
};

/// What became of the tensor that a piece of the state started as.
struct BufferTrace {
  /// The updates that are known to lie between it and the loop's result.
  llvm::SmallVector<Box, 0> writes;
  bool isRead = false;
};

struct LoopTrace {
  llvm::SmallVector<SliceTrace> slices;
  /// One for each piece of the state.
  llvm::SmallVector<BufferTrace> buffers;
};

/// Runs `loop` on the scalar integers that are known, and follows the tensors
/// of its state through updates, calls, branches and nested loops. Each op that
/// it visits comes off `opsLeft`.
///
/// It gives nothing if it cannot reach the loop's end. Without `wantsAll` it
/// traces no slices, and also gives nothing once every buffer is read or gone.
std::optional<LoopTrace> traceLoop(const loops::Loop &loop,
                                   loops::Program &program, int64_t &opsLeft,
                                   bool wantsAll);

} // namespace mlird::stablehlo

#endif // MLIRD_PASSES_STABLEHLO_ANALYSIS_LOOPWALKER_H
