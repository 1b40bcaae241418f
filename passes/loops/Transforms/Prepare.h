//===- Prepare.h - Simplifies the loop that holds copies --------*- C++ -*-===//

#ifndef MLIRD_PASSES_LOOPS_TRANSFORMS_PREPARE_H
#define MLIRD_PASSES_LOOPS_TRANSFORMS_PREPARE_H

#include "passes/loops/Analysis/TripCount.h"

namespace mlird::loops {

/// The pieces of the state that a loop over the same body must carry. For each
/// other piece, its initial value serves in every iteration: it never changes,
/// or is a counter that nothing else in the body reads.
llvm::SmallVector<unsigned> findCarriedState(const Loop &loop,
                                             const LoopFacts &facts);

/// Gives each region of `op` its own copies of the constants that it uses.
void sinkConstants(mlir::Operation *op);

} // namespace mlird::loops

#endif // MLIRD_PASSES_LOOPS_TRANSFORMS_PREPARE_H
